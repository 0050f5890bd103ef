#include <array>

#include "symshape/testing.hpp"

namespace symshape::onnx_cached_attention {
namespace {

using testing::OpCase;

TEST(MultiHeadAttention, ExtendsItsCaches) {
  OpCase("com.microsoft.MultiHeadAttention",
         {"float32[B, S, 8]", "float32[B, T, 8]", "float32[B, T, V]", "float32[W]", "int32[B, M]",
          "float32[1, 1, R, M]", "float32[B, 2, P, 4]", "float32[B, 2, P, 4]"})
      .attr("num_heads", 2)
      .gives({"float32[B, S, 8]", "float32[B, 2, P + T, 4]", "float32[B, 2, P + T, 4]", "unknown[B, 2, S, P + T]"})
      .needs_only("V == 8 and W == 24 and M == P + T and R == S")
      .cross_check();
}

TEST(MultiHeadAttention, TakesEveryPacking) {
  const std::array<const char*, 4> cases[] = {
      {"float32[B, S, 8]", "float32[B, T, K]", "float32[B, T, 8]", "K == 8"},
      {"float32[B, S, 8]", "float32[B, H, T, 4]", "float32[B, 2, U, 4]", "H == 2 and U == T"},
      {"float32[B, S, 8]", "float32[B, T, H, P, 4]", "none", "H == 2 and P == 2"},
      {"float32[B, S, H, P, 4]", "none", "none", "H == 2 and P == 3"},
  };
  for (const auto& [query, key, value, condition] : cases) {
    OpCase("com.microsoft.MultiHeadAttention", {query, key, value})
        .attr("num_heads", 2)
        .gives("float32[B, S, 8]")
        .needs_only(condition);
  }
}

TEST(MultiHeadAttention, TakesMasksOfLengthsOrOfPairs) {
  const std::array<const char*, 2> masks[] = {{"int32[M]", "M == B or M == 3 * B + 2"},
                                              {"int32[B, M, N]", "M == S and N == T"}};
  for (const auto& [mask, condition] : masks) {
    OpCase("com.microsoft.MultiHeadAttention",
           {"float32[B, S, 8]", "float32[B, T, 8]", "float32[B, T, 6]", "none", mask})
        .attr("num_heads", 2)
        .gives("float32[B, S, 6]")
        .needs_only(condition);
  }
}

TEST(DecoderMaskedMultiHeadAttention, SharesItsCaches) {
  OpCase("com.microsoft.DecoderMaskedMultiHeadAttention",
         {"float32[B, S, 24]", "none", "none", "none", "none", "float32[B, 2, M, 4]", "float32[B, 2, M, 4]",
          "int32[1] = {P}"})
      .attr("num_heads", 2)
      .gives({"float32[B, 1, 8]", "float32[B, 2, M, 4]", "float32[B, 2, M, 4]", "unknown[B, 2, 1, P + 1]"})
      .needs_only("S == 1 and P < M");
}

TEST(GroupQueryAttention, GrowsItsCachesToTheTotalLength) {
  OpCase attention("com.microsoft.GroupQueryAttention", {"float32[B, S, 64]", "none", "none", "float32[B, 2, P, 8]",
                                                         "float32[B, 2, P, 8]", "int32[C]", "int32[] = {T}"});
  attention.attr("num_heads", 4).attr("kv_num_heads", 2);
  attention.gives({"float32[B, S, 32]", "float32[B, 2, max(P, T), 8]", "_", "float32[B, 4, S, T]"})
      .needs_only("S <= T and (T <= P or T == P + S) and (B == 1 or S == 1 or S == T) and C == B")
      .cross_check();
  attention.attr("sliding_window_cache", 1).gives({"_", "_", "float32[B, 2, P, 8]"}).needs_only("C == B");
}

TEST(GroupQueryAttention, ChecksItsHeadsAndRotaryTables) {
  OpCase("com.microsoft.GroupQueryAttention", {"float32[1, S, 64]", "float32[1, K, 32]", "float32[1, K, V]", "none",
                                               "none", "int32[1]", "int32[] = {S}", "float32[M, W]", "float32[M, 8]"})
      .attr("num_heads", 4)
      .attr("kv_num_heads", 2)
      .needs_only("K == S and V == 32 and M >= S and W == 8");
  OpCase("com.microsoft.GroupQueryAttention",
         {"float32[1, S, 12]", "none", "none", "none", "none", "int32[1]", "int32[]"})
      .attr("num_heads", 1)
      .attr("kv_num_heads", 1)
      .fails("multiple of 8");
}

TEST(GroupQueryAttention, PacksFourBitCaches) {
  OpCase("com.microsoft.GroupQueryAttention", {"float16[1, 1, 24]", "none", "none", "uint8[1, 1, P, 4]",
                                               "uint8[1, 1, P, 4]", "int32[1]", "int32[] = {P + 1}"})
      .attr("num_heads", 1)
      .attr("kv_num_heads", 1)
      .attr("kv_cache_bit_width", 4)
      .gives({"float16[1, 1, 8]", "uint8[1, 1, P + 1, 4]", "uint8[1, 1, P + 1, 4]"});
}

TEST(SparseAttention, UpdatesItsCachesInPlace) {
  OpCase("com.microsoft.SparseAttention",
         {"float32[B, S, 64]", "none", "none", "float32[C, 2, M, 8]", "float32[B, 2, M, 8]"})
      .attr("num_heads", 4)
      .attr("kv_num_heads", 2)
      .gives({"float32[B, S, 32]", "float32[B, 2, M, 8]", "float32[B, 2, M, 8]"})
      .needs_only("C == B");
}

TEST(PagedAttention, UpdatesItsCachesInPlace) {
  OpCase paged("com.microsoft.PagedAttention",
               {"float16[T, 64]", "none", "none", "float16[N, 16, 2, 8]", "float16[N, 16, 2, 8]"});
  paged.attr("num_heads", 4).attr("kv_num_heads", 2);
  paged.gives({"float16[T, 32]", "float16[N, 16, 2, 8]", "float16[N, 16, 2, 8]"});
  paged.attr("v_head_size", 6).gives("float16[T, 24]");
}

}  // namespace
}  // namespace symshape::onnx_cached_attention
