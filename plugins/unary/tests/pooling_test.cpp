#include "symshape/testing.hpp"

namespace symshape::unary_pooling {
namespace {

using testing::GraphCase;
using testing::OpCase;

TEST(Pool, KeepsOneWindowOfAnInputThatIsALittleShort) {
  OpCase("pd_op.pool2d", {"float32[N, C, H, W]", "int64[2] = {2, 3}"})
      .attr("strides", {2, 1})
      .gives("float32[N, C, max(H // 2, 1), W - 2]")
      .needs_only("W >= 2")
      .cross_check();
}

TEST(Pool, NeverDropsTheLastWindowInCeilMode) {
  OpCase pool("pd_op.pool2d", {"float32[N, H, W, C]", "int64[2] = {1, 3}"});
  pool.attr("strides", {3, 2}).attr("paddings", {0, 1}).attr("ceil_mode", true).attr("data_format", "NHWC");
  pool.gives("float32[N, (H + 4) // 3, W // 2 + 1, C]").cross_check();
  pool.attr("padding_algorithm", "SAME").gives("float32[N, (H + 4) // 3, (W + 1) // 2, C]");
}

TEST(Pool, MayBeGlobalOrAdaptive) {
  OpCase pool("pd_op.pool2d", {"float32[N, C, H, W]", "int64[2] = {A, 7}"});
  pool.attr("adaptive", true).gives("float32[N, C, A, 7]").needs_nothing();
  pool.attr("global_pooling", true).gives("float32[N, C, H, W]");
  pool.attr("adaptive", false).gives("float32[N, C, 1, 1]");
}

TEST(Pool, ReadsItsWindowFromAnAttribute) {
  OpCase("pd_op.max_pool3d_with_index", {"float32[N, C, D, H, W]"})
      .attr("kernel_size", {1, 3, 3})
      .attr("strides", {1, 2, 2})
      .attr("paddings", {0, 1, 1})
      .gives({"float32[N, C, D, (H + 1) // 2, (W + 1) // 2]", "int32[N, C, D, (H + 1) // 2, (W + 1) // 2]"});
  OpCase("pd_op.lp_pool2d", {"float32[N, C, H, W]"}).attr("kernel_size", {2}).fails("each spatial axis");
}

TEST(FractionalMaxPool, NeedsRoomForItsWindows) {
  OpCase("pd_op.fractional_max_pool2d", {"float32[N, C, H, W]"})
      .attr("output_size", {3, 2})
      .attr("kernel_size", {2, 2})
      .gives({"float32[N, C, 3, 2]", "int32[N, C, 3, 2]"})
      .needs_only("H >= 4 and W >= 3")
      .cross_check();
}

TEST(Unfold, NeedsOneWindow) {
  OpCase("pd_op.unfold", {"float32[N, C, H, W]"})
      .attr("kernel_sizes", {5, 2})
      .attr("strides", {2, 1})
      .attr("paddings", {0, 1, 0, 0})
      .gives("float32[N, 10*C, max((H - 3) // 2, 1) * W]")
      .needs_only("H >= 4")
      .cross_check();
}

TEST(Fold, NeedsAColumnForEachPlace) {
  OpCase("pd_op.fold", {"float32[N, K, L]"})
      .attr("output_sizes", {4, 5})
      .attr("kernel_sizes", {2, 2})
      .gives("float32[N, K // 4, 4, 5]")
      .needs_only("K % 4 == 0 and L == 12")
      .cross_check();
}

TEST(Im2Sequence, HasARowForEachPlace) {
  OpCase("pd_op.im2sequence", {"float32[N, C, H, W]", "none"})
      .attr("kernels", {2, 1})
      .gives("float32[N * (H - 1) * W, 2*C]");
  OpCase("pd_op.im2sequence", {"float32[N, C, H, W]", "float32[N, 2]"})
      .attr("kernels", {2, 1})
      .gives("float32[?, 2*C]");
}

TEST(Maxout, DividesTheChannels) {
  OpCase maxout("pd_op.maxout", {"float32[N, H, W, C]"});
  maxout.attr("groups", 2).attr("axis", -1).gives("float32[N, H, W, C // 2]").needs_only("C % 2 == 0");
  maxout.attr("axis", 2).fails("axis must be");
  maxout.attr("groups", 1).fails("two groups");
}

TEST(Pool, ThatLeavesNothingIsInDoubtAndThatReadsNothingIsRefused) {
  GraphCase halved = GraphCase()
                         .op("pd_op.pool2d", {"float32[1, 3, H, 8]", "int64[2] = {2, 2}"}, "half")
                         .attr("strides", {3, 3})
                         .dim("H=0..");
  halved.op("pd_op.pool2d", {"half", "int64[2] = {2, 2}"}, "less").in_doubt(true);
  halved.op("pd_op.pool2d", {"less", "int64[2] = {1, 1}"}).attr("adaptive", 1).needs_only("H >= 5").in_doubt(false);
}

}  // namespace
}  // namespace symshape::unary_pooling
