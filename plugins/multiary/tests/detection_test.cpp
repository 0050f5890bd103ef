#include "symshape/testing.hpp"

namespace symshape::multiary_detection {
namespace {

using testing::OpCase;

TEST(RoiPool, HasAResultForEachBox) {
  OpCase("pd_op.roi_pool", {"float32[N, C, H, W]", "float32[R, K]", "int32[M]"})
      .attr("pooled_height", 2)
      .attr("pooled_width", 3)
      .gives({"float32[R, C, 2, 3]", "int64[R, C, 2, 3]"})
      .needs_only("K == 4 and M == N")
      .cross_check();
  OpCase("pd_op.roi_align", {"float32[N, C, H, W]", "float32[R, 4]"}).attr("pooled_height", 0).fails("positive");
  OpCase("pd_op.psroi_pool", {"float32[N, C, H, W]", "float32[R, 4]"})
      .attr("pooled_height", 2)
      .attr("pooled_width", 2)
      .attr("output_channels", 3)
      .gives("float32[R, 3, 2, 2]")
      .needs_only("C == 12");
}

TEST(BoxCoder, PairsTargetsWithPriors) {
  OpCase("pd_op.box_coder", {"float32[P, K]", "float32[V, 4]", "float32[T, L]"})
      .gives("float32[T, P, 4]")
      .needs_only("K == 4 and L == 4 and V == P");
  OpCase decode("pd_op.box_coder", {"float32[P, 4]", "none", "float32[A, B, 4]"});
  decode.attr("code_type", "decode_center_size").gives("float32[A, B, 4]").needs_only("B == P");
  decode.attr("axis", 1).needs_only("A == P");
}

TEST(MulticlassNms, BoundsItsCount) {
  OpCase("pd_op.multiclass_nms3", {"float32[N, M, K]", "float32[N, C, L]", "none"})
      .attr("nms_top_k", -1)
      .attr("keep_top_k", 7)
      .gives({"float32[k, K + 2]", "int32[k, 1]", "int32[N]"})
      .bounds("k", "0", "N * min(C * M, 7)")
      .needs_only("M == L and K in (4, 8, 16, 24, 32)");
  OpCase("pd_op.multiclass_nms3", {"float32[M, C, 4]", "float32[M, D]", "int32[N]"})
      .gives({"float32[k, 6]", "int32[k, 1]", "int32[N]"})
      .bounds("k", "0", "M * C")
      .needs_only("C == D");
}

TEST(GenerateProposals, GivesEachImageAtLeastOne) {
  OpCase("pd_op.generate_proposals", {"float32[N, 3, H, W]"})
      .attr("pre_nms_top_n", 50)
      .attr("post_nms_top_n", 20)
      .attr("nms_thresh", 0.5)
      .gives({"float32[k, 4]", "float32[k, 1]", "int32[N]"})
      .bounds("k", "N", "N * min(3*H*W, 20)");
}

TEST(CollectFpnProposals, KeepsTheBest) {
  OpCase("pd_op.collect_fpn_proposals",
         {"(float32[A, 4], float32[B, 4])", "(float32[A, 1], float32[B, 1])", "(int32[N], int32[N])"})
      .attr("post_nms_topn", 6)
      .gives({"float32[min(A + B, 6), 4]", "int32[N]"});
}

TEST(YoloBoxPost, CountsForEachImage) {
  const char* head = "float32[N, 14, H, W]";
  OpCase("pd_op.yolo_box_post", {head, head, head, "float32[N, 2]", "float32[N, 2]"})
      .gives({"float32[?, 6]", "int32[N]"});
}

}  // namespace
}  // namespace symshape::multiary_detection
