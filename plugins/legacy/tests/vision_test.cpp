#include "symshape/testing.hpp"

namespace symshape::legacy_vision {
namespace {

using testing::OpCase;

TEST(Anchors, CoverTheFeatureMap) {
  OpCase("pd_legacy.anchor_generator", {"float32[N, C, H, W]"})
      .attr("anchor_sizes", {32.0, 64.0})
      .attr("aspect_ratios", {0.5, 1.0, 2.0})
      .gives({"float32[H, W, 6, 4]", "float32[H, W, 6, 4]"});
  OpCase("pd_legacy.density_prior_box", {"float32[N, C, H, W]", "float32[N, 3, 64, 32]"})
      .attr("densities", {2, 1})
      .attr("fixed_sizes", {8.0, 16.0})
      .attr("fixed_ratios", {1.0, 2.0})
      .attr("flatten_to_2d", true)
      .gives("float32[10*H*W, 4]")
      .needs_only("H < 64 and W < 32");
}

TEST(MulticlassNms, GivesOneNumberWhereItKeepsNothing) {
  OpCase("pd_legacy.multiclass_nms", {"float32[1, 0, 4]", "float32[1, 3, 0]"}).gives("float32[1, 1]");
  OpCase("pd_legacy.multiclass_nms", {"float32[1, M, 4]", "float32[1, 3, L]"}).needs_only("M == L");
}

TEST(Vision, ComparesBoxesAndPoolsPyramids) {
  OpCase("pd_legacy.box_decoder_and_assign", {"float32[N, 4]", "float32[4]", "float32[M, K]", "float32[N, C]"})
      .gives({"float32[N, 4*C]", "float32[N, 4]"})
      .needs_only("M == N and K == 4*C");
  OpCase("pd_legacy.iou_similarity", {"float32[N, 4]", "float32[M, 4]"}).gives("float32[N, M]");
  OpCase("pd_legacy.polygon_box_transform", {"float32[N, C, H, W]"})
      .gives("float32[N, C, H, W]")
      .needs_only("C % 2 == 0");
  OpCase("pd_legacy.spp", {"float32[N, C, H, W]"}).attr("pyramid_height", 3).gives("float32[N, 21*C]");
}

}  // namespace
}  // namespace symshape::legacy_vision
