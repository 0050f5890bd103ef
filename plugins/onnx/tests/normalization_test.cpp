#include "symshape/testing.hpp"

namespace symshape::onnx_normalization {
namespace {

using testing::OpCase;

TEST(BatchNormalization, NeedsWeightsForEachChannel) {
  OpCase("ai.onnx.BatchNormalization", {"float16[N, C, L]", "float16[S]", "float16[S]", "float32[M]", "float32[M]"})
      .gives({"float16[N, C, L]", "float32[C]", "float32[C]"})
      .needs_only("S == C and M == C")
      .cross_check();
  const char* weight = "float32[S]";
  OpCase("ai.onnx.BatchNormalization", {"float32[N]", weight, weight, weight, weight}).needs_only("S == 1");
  const char* sample = "float32[C, M]";
  OpCase("ai.onnx.BatchNormalization", {"float32[N, C, L]", sample, sample, sample, sample})
      .version(7)
      .attr("spatial", 0)
      .needs_only("M == L");
}

TEST(InstanceNormalization, NeedsWeightsForEachChannel) {
  OpCase("ai.onnx.InstanceNormalization", {"float32[N, C, L]", "float32[S]", "float32[B]"})
      .gives("float32[N, C, L]")
      .needs_only("S == C and B == C");
}

TEST(GroupNormalization, ChangedItsWeightsInOpset21) {
  OpCase norm("ai.onnx.GroupNormalization", {"float32[N, C, L]", "float32[S]", "float32[S]"});
  norm.attr("num_groups", 2).gives("float32[N, C, L]").needs_only("C % 2 == 0 and S in (1, C)");
  norm.version(18).needs_only("C % 2 == 0 and S <= 2");
}

TEST(LayerNormalization, BroadcastsItsWeights) {
  OpCase("ai.onnx.LayerNormalization", {"float16[N, L, D]", "float16[S]"})
      .attr("axis", 1)
      .dim("L=0..")
      .gives({"float16[N, L, D]", "float32[N, 1, 1]", "float32[N, 1, 1]"})
      .needs_only("L > 0 and (S == 1 or S == D)")
      .cross_check();
  OpCase("ai.onnx.SimplifiedLayerNormalization", {"float16[N, D]", "float32[D]"})
      .gives({"float32[N, D]", "float32[N, 1]"});
}

TEST(SkipLayerNormalization, AlsoGivesTheSum) {
  OpCase("com.microsoft.SkipLayerNormalization", {"float16[N, L, D]", "float16[M, D]", "float16[G]"})
      .gives({"float16[N, L, D]", "float32[N, L, 1]", "float32[N, L, 1]", "float16[N, L, D]"})
      .needs_only("M == L and G == D")
      .cross_check();
  OpCase("com.microsoft.SkipSimplifiedLayerNormalization", {"float32[L, D]", "float32[1, L, D]", "float32[D]"})
      .fails("higher rank");
}

TEST(GroupNorm, HasChannelsLastByDefault) {
  OpCase("com.microsoft.SkipGroupNorm", {"float16[N, H, W, C]", "float32[G]", "float32[G]", "float16[M, C]"})
      .attr("groups", 2)
      .gives({"float16[N, H, W, C]", "float16[N, H, W, C]"})
      .needs_only("C % 2 == 0 and G == C and M == N");
}

TEST(NormsWithoutWeights, KeepTheShape) {
  for (const char* op : {"ai.onnx.LRN", "ai.onnx.LpNormalization", "ai.onnx.MeanVarianceNormalization"}) {
    OpCase(op, {"float32[N, C, H, W]"}).gives("float32[N, C, H, W]");
  }
  OpCase("ai.onnx.LpNormalization", {"float32[N]"}).attr("axis", 1).fails("out of range");
}

}  // namespace
}  // namespace symshape::onnx_normalization
