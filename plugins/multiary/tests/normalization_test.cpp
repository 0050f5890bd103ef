#include "symshape/testing.hpp"

namespace symshape::multiary_normalization {
namespace {

using testing::OpCase;

TEST(BatchNorm, HasStatisticsForEachChannel) {
  const char* statistic = "float32[C]";
  OpCase norm("pd_op.batch_norm_", {"float16[N, C, H, W]", "float32[M]", "float32[M]", "float32[S]", "none"});
  norm.gives({"float16[N, C, H, W]", statistic, statistic, statistic, statistic, "uint8[...]"}).needs_only("S == C");
  norm.attr("is_test", true).needs_only("S == C and M == C").cross_check();
  norm.attr("data_format", "NHWC").needs_only("S == W and M == W");
  OpCase("pd_op.batch_norm", {"float32[1, 2, 3, 4, 5, 6]", statistic, statistic}).fails("rank 2 to 5");
}

TEST(BatchNorm, FusedFormsHaveChannelsLast) {
  const char* weight = "float32[S]";
  OpCase("pd_op.fused_batch_norm_act", {"float16[N, H, W, C]", weight, weight, weight, weight})
      .gives({"float16[N, H, W, C]", "float32[C]"})
      .needs_only("S == C");
  OpCase("pd_op.fused_bn_add_activation",
         {"float16[N, H, W, C]", "float16[M, H, W, C]", weight, weight, weight, weight})
      .needs_only("S == C and M == N");
}

TEST(LayerNorm, FlattensItsWeights) {
  OpCase norm("pd_op.layer_norm", {"float32[N, S, 2, D]", "float32[A]", "float32[B]"});
  norm.attr("begin_norm_axis", 2).gives({"float32[N, S, 2, D]", "float32[N, S]", "float32[N, S]"});
  norm.needs_only("A == 2*D and B == 2*D").cross_check();
  norm.attr("begin_norm_axis", 4).fails("begin_norm_axis");
  OpCase("pd_op.layer_norm", {"float16[...]"}).gives({"float16[...]", "float32[...]", "float32[...]"});
}

TEST(GroupNorm, HasStatisticsForEachGroup) {
  OpCase("pd_op.group_norm", {"float32[N, C, L]", "float32[S]", "none"})
      .attr("groups", 2)
      .gives({"float32[N, C, L]", "float32[N, 2]", "float32[N, 2]"})
      .needs_only("C % 2 == 0 and S == C");
}

TEST(InstanceNorm, HasStatisticsForEachPlane) {
  OpCase("pd_op.instance_norm", {"float32[N, C, L]", "none", "float32[B]"})
      .gives({"float32[N, C, L]", "float32[N*C]", "float32[N*C]"})
      .needs_only("B == C");
}

TEST(RmsNorm, NormalizesTheLastAxes) {
  OpCase("pd_op.rms_norm", {"float16[N, D]", "float16[S]"})
      .attr("normalized_shape", {8})
      .gives({"float16[N, 8]", "float32[N]"})
      .needs_only("D == 8 and S == 8");
  OpCase fused("pd_op.fused_rms_norm_quant", {"float16[N, L, D]", "none", "none", "float16[S]"});
  fused.attr("begin_norm_axis", 2)
      .gives({"float16[N, L, D]", "float16[N, L, D]", "float32[N, L]"})
      .needs_only("S == D");
  fused.attr("quant_scale", 0.5).attr("quant_max_bound", 127.0).gives({"int8[N, L, D]", "_", "_"});
}

TEST(RmsNorm, IsTheFusedOpInFilesBeforePaddle33) {
  OpCase("pd_op.rms_norm", {"float32[N, L, D]", "float32[D]", "float32[N, L, D]", "float32[S]", "none"})
      .attr("begin_norm_axis", 2)
      .gives({"float32[N, L, D]", "float32[N, L, D]", "float32[N, L]"})
      .needs_only("S == D");
}

TEST(SpectralNorm, NeedsVectorsForItsMatrix) {
  OpCase("pd_op.spectral_norm", {"float32[A, B, 2]", "float32[U]", "float32[V]"})
      .attr("dim", 1)
      .gives("float32[A, B, 2]")
      .needs_only("U == B and V == 2*A");
}

TEST(AffineChannel, NeedsWeightsForEachChannel) {
  OpCase("pd_op.affine_channel", {"float32[N, H, W, C]", "float32[S]", "float32[B]"})
      .attr("data_layout", "NHWC")
      .gives("float32[N, H, W, C]")
      .needs_only("S == C and B == C");
}

TEST(FusedBiasResidualLayerNorm, FlattensItsStatistics) {
  OpCase("pd_op.fused_bias_residual_layernorm", {"float32[B, S, D]", "none", "float32[B, S, D]", "float32[W]"})
      .attr("begin_norm_axis", 2)
      .gives({"float32[B, S, D]", "float32[B, S, D]", "float32[B*S]", "float32[B*S]"})
      .needs_only("W == D")
      .cross_check()
      .attr("quant_scale", 1.0)
      .attr("quant_max_bound", 127.0)
      .gives({"int8[B, S, D]", "_", "_", "_"});
}

}  // namespace
}  // namespace symshape::multiary_normalization
