#include "symshape/testing.hpp"

namespace symshape::binary_boxes {
namespace {

using testing::OpCase;

TEST(BoxClip, KeepsTheBoxes) {
  OpCase("pd_op.box_clip", {"float32[M, K]", "float32[N, I]"}).gives("float32[M, K]").needs_only("K == 4 and I == 3");
}

TEST(MatrixNms, BoundsItsCount) {
  OpCase("pd_op.matrix_nms", {"float32[B, M, K]", "float32[N, 3, L]"})
      .attr("nms_top_k", 4)
      .attr("keep_top_k", 10)
      .gives({"float32[k, 6]", "int32[k, 1]", "int32[N]"})
      .bounds("k", "0", "N * min(3 * min(M, 4), 10)")
      .needs_only("M == L and K == 4 and B >= N");
}

TEST(PriorBox, CountsDistinctRatios) {
  OpCase priors("pd_op.prior_box", {"float32[N, C, H, W]", "float32[N, 3, A, B]"});
  priors.attr("min_sizes", {2.0, 4.0}).attr("aspect_ratios", {1.0, 2.0, 0.5, 3.0}).attr("flip", true);
  priors.gives({"float32[H, W, 10, 4]", "float32[H, W, 10, 4]"});
  priors.attr("flip", false).attr("max_sizes", {5.0, 8.0}).gives({"float32[H, W, 10, 4]", "_"});
  priors.attr("max_sizes", {5.0}).fails("max_sizes");
}

TEST(YoloBox, HasABoxForEachAnchorAndCell) {
  OpCase yolo("pd_op.yolo_box", {"float32[N, C, H, W]", "int32[M, K]"});
  yolo.attr("anchors", {10, 13, 16, 30}).attr("class_num", 3);
  yolo.gives({"float32[N, 2*H*W, 4]", "float32[N, 2*H*W, 3]"})
      .needs_only("C == 16 and M == N and K == 2")
      .cross_check();
  yolo.attr("iou_aware", true).needs("C == 18");
  yolo.attr("anchors", {10, 13, 16}).fails("pairs");
}

}  // namespace
}  // namespace symshape::binary_boxes
