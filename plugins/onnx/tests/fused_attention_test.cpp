#include <array>
#include <utility>

#include "symshape/testing.hpp"

namespace symshape::onnx_fused_attention {
namespace {

using testing::OpCase;

TEST(FusedAttention, ProjectsItsInputAndExtendsItsPast) {
  OpCase("com.microsoft.Attention",
         {"float32[B, S, I]", "float32[5, 24]", "float32[W]", "none", "float32[2, C, 2, P, D]", "float32[1, 2, S, T]"})
      .attr("num_heads", 2)
      .gives({"float32[B, S, 8]", "float32[2, B, 2, P + S, 4]"})
      .needs_only("I == 5 and W == 24 and C == B and D == 4 and T == P + S")
      .cross_check();
}

TEST(FusedAttention, MayHaveWiderValues) {
  OpCase attention("com.microsoft.Attention", {"float32[B, S, 5]", "float32[5, W]"});
  attention.attr("num_heads", 2).gives("float32[B, S, W // 3]").needs_only("W % 6 == 0");
  attention.attr("qkv_hidden_sizes", {4, 4, 6}).gives("float32[B, S, 6]").needs_only("W == 14");
  attention.attr("qkv_hidden_sizes", {4, 6, 4}).fails("first two equal");
}

TEST(FusedAttention, TakesMasksOfFourRanks) {
  const std::pair<const char*, const char*> masks[] = {
      {"int32[M]", "M == B or M == 2 * B or M == 3 * B + 2"},
      {"int32[M, N]", "(M == B and N == S) or ((M == B or M == 1) and N == 1)"},
      {"int32[B, M, N]", "M == S and N == S"},
      {"int32[B, 1, M, N]", "M == N and M >= S"},
  };
  for (const auto& [mask, condition] : masks) {
    OpCase("com.microsoft.Attention", {"float32[B, S, 5]", "float32[5, 24]", "none", mask})
        .attr("num_heads", 2)
        .needs_only(condition);
  }
}

TEST(FusedAttention, MayShareABufferWithItsPast) {
  OpCase("com.microsoft.DecoderMaskedSelfAttention", {"float32[B, S, 5]", "float32[5, 24]", "float32[24]", "none",
                                                      "float32[2, B, 2, M, 4]", "none", "int32[1] = {P}"})
      .attr("num_heads", 2)
      .attr("past_present_share_buffer", 1)
      .gives({"float32[B, 1, 8]", "float32[2, B, 2, M, 4]"})
      .needs_only("S == 1 and P < M");
}

TEST(QAttention, GivesTheDtypeOfItsBias) {
  OpCase("com.microsoft.QAttention", {"uint8[B, S, 5]", "int8[5, 24]", "float32[24]", "float32[]", "float32[]",
                                      "int32[B, 1, T, T]", "none", "none", "float32[2, B, 2, P, 4]"})
      .attr("num_heads", 2)
      .gives({"float32[B, S, 8]", "float32[2, B, 2, P + S, 4]"})
      .needs_only("T >= P + S");
}

TEST(PackedAttention, WorksOnJoinedTokens) {
  OpCase("com.microsoft.PackedAttention", {"float16[T, 5]", "float16[5, 24]", "float16[24]", "int32[B, S]", "int32[C]"})
      .attr("num_heads", 2)
      .gives("float16[T, 8]")
      .needs_only("C == B + 1");
  OpCase("com.microsoft.PackedMultiHeadAttention",
         {"float16[T, 8]", "float16[U, 8]", "float16[V, 6]", "none", "int32[B, S]", "int32[B + 1]"})
      .attr("num_heads", 2)
      .gives("float16[T, 6]")
      .needs_only("U == T and V == T");
  OpCase("com.microsoft.PackedMultiHeadAttention",
         {"float16[T, H, P, D]", "none", "none", "none", "int32[B, S]", "int32[B + 1]"})
      .attr("num_heads", 2)
      .gives("float16[T, 2 * D]")
      .needs_only("H == 2 and P == 3");
}

TEST(LongformerAttention, NeedsWholeWindows) {
  OpCase("com.microsoft.LongformerAttention", {"float32[B, S, 8]", "float32[8, 24]", "float32[24]", "float32[B, M]",
                                               "float32[8, 24]", "float32[24]", "int32[G, S]"})
      .attr("num_heads", 2)
      .attr("window", 2)
      .gives("float32[B, S, 8]")
      .needs_only("S % 4 == 0 and M == S and G == B");
}

TEST(DecoderAttention, CachesWhatItsFlagsSay) {
  const std::array<const char*, 3> cases[] = {
      {"bool[] = {0}", "bool[] = {0}", "float32[B, 2, S, 4]"},
      {"bool[] = {1}", "bool[] = {0}", "float32[B, 2, T, 4]"},
      {"bool[] = {0}", "bool[] = {1}", "float32[B, 2, P + S, 4]"},
      {"bool[] = {1}", "bool[] = {1}", "float32[B, 2, P, 4]"},
  };
  for (const auto& [static_kv, use_past, cache] : cases) {
    OpCase("com.microsoft.DecoderAttention",
           {"float32[S, B, 8]", "float32[T, C, 8]", "float32[8, 8]", "float32[8, 16]", "float32[24]", "none",
            "float32[B, 2, P, 4]", "float32[B, 2, P, 4]", static_kv, use_past, "bool[] = {1}", "bool[] = {0}"})
        .attr("num_heads", 2)
        .gives({"float32[S, B, 8]", cache, cache})
        .needs_only("C == B");
  }
}

}  // namespace
}  // namespace symshape::onnx_fused_attention
