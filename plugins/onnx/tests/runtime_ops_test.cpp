// The ops that only ONNX Runtime has, apart from its attention and quantized ones.
#include "symshape/testing.hpp"

namespace symshape::onnx_runtime_ops_test {
namespace {

using testing::OpCase;

TEST(BlockedLayout, PadsChannelsToTheBlockThatTheFiltersShow) {
  const OpCase reorder("com.microsoft.nchwc.ReorderInput", "float32[N, 20, H, W]");
  OpCase(reorder).gives("float32[N, c, H, W]").bounds("c", "24", "32").in_doubt(true);
  OpCase(reorder).attr("symshape.padded_channels", 24).gives("float32[N, 24, H, W]").in_doubt(false).cross_check();
  OpCase(reorder).attr("symshape.padded_channels", 40).fails("must pad to");
  OpCase("com.microsoft.nchwc.ReorderInput", "float32[N, H, W, 12]")
      .attr("channels_last", 1)
      .gives("float32[N, 16, H, W]");
  OpCase("com.microsoft.nchwc.ReorderOutput", "float32[N, C, H, W]")
      .attr("channels", 5)
      .attr("channels_last", 1)
      .gives("float32[N, H, W, 5]")
      .needs_only("C == 8 or C == 16");
}

TEST(BlockedLayout, HasThePlainOpsShapes) {
  OpCase("com.microsoft.nchwc.Conv", {"float32[N, 3, H, W]", "float32[8, 3, 3, 3]"})
      .gives("float32[N, 8, H - 2, W - 2]");
  OpCase("com.microsoft.nchwc.GlobalMaxPool", "float32[N, C, H, W]")
      .gives("float32[N, C, 1, 1]")
      .needs_only("C % 8 == 0");
  OpCase("com.microsoft.nchwc.Upsample", "float32[N, 8, H, W]")
      .attr("scales", {1, 1, 2, 3})
      .gives("float32[N, 8, 2*H, 3*W]")
      .cross_check();
}

TEST(Generation, GivesSequencesOfTheGreatestLength) {
  OpCase("com.microsoft.GreedySearch", {"int32[B, S]", "int32[1] = {L}"})
      .gives("int32[B, L]")
      .needs("L > S")
      .in_doubt(true);
  OpCase("com.microsoft.BeamSearch", {"int32[B, S]", "int32[1] = {20}", "none", "int32[1] = {4}", "int32[1] = {R}"})
      .gives("int32[B, R, 20]")
      .needs("S < 20 and R <= 4");
  OpCase("com.microsoft.DynamicTimeWarping", "float32[M, N]")
      .gives("int32[2, k]")
      .bounds("k", "max(M, N)", "M + N - 1");
}

TEST(Streams, AreGroupedOrFlat) {
  OpCase("com.microsoft.HyperConnectionPreMix", {"float32[T, C, H]", "float32[T, G]"})
      .gives("float32[T, H]")
      .needs_only("G == C")
      .cross_check();
  OpCase("com.microsoft.HyperConnectionPreMix", {"float32[T, W]", "float32[T, G]"})
      .attr("num_branches", 4)
      .gives("float32[T, W // 4]")
      .needs_only("W % 4 == 0 and (G == 4 or G == W)");
  OpCase("com.microsoft.NGramHashMapping", {"int64[B, S]", "int64[3]", "int64[V]"})
      .attr("max_ngram_size", 3)
      .attr("n_head_per_ngram", 2)
      .gives({"int64[B, S, 4]", "int64[B, 2]"})
      .needs_only("V == 4");
}

TEST(GatedDeltaNet, SplitsAPackedOperandByItsState) {
  OpCase("com.microsoft.GatedDeltaNet",
         {"float16[T, 64]", "none", "none", "none", "none", "none", "float32[B, 4, 8, 8]"})
      .gives({"float16[T, 4, 8]", "float32[B, 4, 8, 8]"})
      .needs_only("T % B == 0")
      .cross_check();
}

TEST(OldOps, CropAndSlice) {
  OpCase("ai.onnx.Crop", "float32[N, C, H, W]")
      .attr("border", {1, 2, 1, 0})
      .gives("float32[N, C, H - 2, W - 2]")
      .needs_only("H >= 2 and W >= 2")
      .cross_check();
  OpCase("ai.onnx.DynamicSlice", {"float32[N]", "int64[1] = {1}", "int64[1] = {N}"}).version(9).gives("float32[N - 1]");
}

TEST(Tokenizer, AddsAnAxisUnlessThereAreNoStrings) {
  OpCase("com.microsoft.Tokenizer", "string[N]").gives("string[N, ?]");
  OpCase("com.microsoft.Tokenizer", "string[0]").gives("string[0]");
  OpCase("com.microsoft.Tokenizer", "string[N]").dim("N=0..").gives("string[...]");
}

}  // namespace
}  // namespace symshape::onnx_runtime_ops_test
