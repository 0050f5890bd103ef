#include "symshape/testing.hpp"

namespace symshape::onnx_positions {
namespace {

using testing::OpCase;

TEST(RotaryEmbedding, LooksPositionsUp) {
  OpCase rotary("ai.onnx.RotaryEmbedding", {"float32[B, H, S, D]", "float32[M, 2]", "float32[N, 2]", "int64[C, T]"});
  rotary.gives("float32[B, H, S, D]")
      .needs_only("D // 2 == 2 and M == N and S <= M and C == B and T == S")
      .cross_check();
  rotary.attr("rotary_embedding_dim", 4).needs_only("D >= 4 and M == N and S <= M and C == B and T == S");
}

TEST(RotaryEmbedding, MayHaveARowForEachToken) {
  OpCase("ai.onnx.RotaryEmbedding", {"float32[B, S, 16]", "float32[C, T, W]", "float32[C, T, W]"})
      .attr("num_heads", 2)
      .gives("float32[B, S, 16]")
      .needs_only("C == B and T == S and W == 4");
}

TEST(FusedRotaryEmbedding, MayTakeTheHeadSizeFromItsTables) {
  OpCase rotary("com.microsoft.RotaryEmbedding", {"float32[B, S, E]", "int64[P]", "float32[M, 2]", "float32[M, 2]"});
  rotary.gives("float32[B, S, E]").needs_only("E % 4 == 0 and S <= M and P == 1").cross_check();
  rotary.attr("num_heads", 2).attr("is_packed_batching", 1).needs_only("E in (8, 10) and P == 1");
}

TEST(FusedRotaryEmbedding, ChecksAPositionForEachToken) {
  OpCase("com.microsoft.RotaryEmbedding", {"float32[B, H, S, 8]", "int64[C, T]", "float32[S, W]", "float32[S, W]"})
      .attr("rotary_embedding_dim", 4)
      .needs_only("C == B and T == S and W in (2, 4)");
  OpCase("com.microsoft.MRotaryEmbedding", {"float32[B, H, S, D]", "int64[P, B, T]", "float32[S, 4]", "float32[S, 4]"})
      .gives("float32[B, H, S, 8]")
      .needs_only("P == 3 and T == S and D == 8");
}

TEST(RotaryEmbedding, NeedsARowForItsLastPosition) {
  const char *x = "float32[B, H, S, 8]", *table = "float32[64, 4]", *positions = "int64[B, S] from P to P + S - 1";
  OpCase("ai.onnx.RotaryEmbedding", {x, table, table, positions}).needs_only("P + S <= 64");
  OpCase("com.microsoft.RotaryEmbedding", {x, positions, table, table}).needs_only("P + S <= 64");
  OpCase("com.microsoft.RotaryEmbedding", {x, "int64[1] = {P - 2}", table, table}).needs_only("P >= 2 and P + S <= 66");
}

TEST(GemmaRotaryEmbedding, RotatesQueryAndKey) {
  OpCase("com.microsoft.GemmaRotaryEmbedding", {"float32[B, T, D]", "float16[B, H, S, D]"})
      .gives({"float16[B, H, S, D]", "float16[B, H, S, D]"})
      .needs_only("T == S");
}

TEST(EmbedLayerNormalization, LimitsTheSequenceToItsPositions) {
  OpCase("com.microsoft.EmbedLayerNormalization", {"int32[B, S]", "int32[C, S]", "float16[V, 4]", "float16[6, 4]",
                                                   "float16[2, H]", "float16[4]", "float16[G]", "int32[B, T]"})
      .gives({"float16[B, S, 4]", "int32[B]", "float16[B, S, 4]"})
      .needs_only("S <= 6 and C == B and T == S and H == 4 and G == 4")
      .cross_check();
}

TEST(EmbedLayerNormalization, MayBeGivenPositions) {
  OpCase("com.microsoft.EmbedLayerNormalization", {"int32[B, S]", "none", "float32[V, 4]", "float32[6, H]", "none",
                                                   "float32[4]", "float32[4]", "none", "int32[C, T]"})
      .needs_only("(C == B or C == 1) and T == S and H == 4");
}

TEST(QEmbedLayerNormalization, GivesFloats) {
  OpCase("com.microsoft.QEmbedLayerNormalization",
         {"int32[B, S]", "none", "uint8[V, 4]", "uint8[6, 4]", "none", "uint8[4]", "uint8[4]", "none", "float32[]"})
      .gives({"float32[B, S, 4]", "int32[B]"})
      .needs_only("S <= 6");
}

TEST(RelativePositionBias, IsSquare) {
  OpCase("com.microsoft.RelativePositionBias", {"float32[32, H]", "int64[] = {S}", "int64[] = {T}"})
      .gives("float32[1, H, S, S]")
      .needs_only("S == T");
  OpCase("com.microsoft.GatedRelativePositionBias", {"float32[B, S, 8]", "float32[8]", "float32[1, 2, T, S]"})
      .attr("num_heads", 2)
      .gives("float32[B, 2, S, S]")
      .needs_only("S == T");
  OpCase("com.microsoft.GatedRelativePositionBias",
         {"float32[T, 8]", "float32[8]", "float32[1, 2, S, S]", "float32[4, 2]", "float32[2]", "float32[1, 2, 1, 1]",
          "int32[B, S]"})
      .attr("num_heads", 2)
      .gives("float32[B, 2, S, S]");
}

}  // namespace
}  // namespace symshape::onnx_positions
