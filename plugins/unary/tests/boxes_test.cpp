#include "symshape/testing.hpp"

namespace symshape::unary_boxes {
namespace {

using testing::OpCase;

TEST(Nms, KeepsAtLeastOneBox) {
  OpCase("pd_op.nms", {"float32[M, K]"}).gives("int64[k]").bounds("k", "1", "M").needs_only("K == 4");
}

TEST(BipartiteMatch, MatchesEachColumn) {
  OpCase("pd_op.bipartite_match", {"float32[R, C]"}).gives({"int32[1, C]", "float32[1, C]"});
}

TEST(DistributeFpnProposals, SplitsByLevel) {
  OpCase split("pd_op.distribute_fpn_proposals", {"float32[R, 4]", "int32[N]"});
  split.attr("min_level", 2).attr("max_level", 3);
  split.gives({"(float32[a, 4], float32[b, 4])", "(int32[N], int32[N])", "int32[R, 1]"}).bounds("b", "0", "R");
  split.attr("max_level", 1).fails("max_level");
}

TEST(YoloBoxHead, KeepsTheShape) {
  OpCase("pd_op.yolo_box_head", {"float32[N, C, H, W]"}).gives("float32[N, C, H, W]");
}

}  // namespace
}  // namespace symshape::unary_boxes
