#include "symshape/testing.hpp"

namespace symshape::binary_sampling {
namespace {

using testing::OpCase;

TEST(Unpool, GivesTheRequestedSizes) {
  OpCase("pd_op.unpool", {"float32[N, C, H, W]", "int32[N, C, I, W]", "int64[2] = {A, B}"})
      .gives("float32[N, C, A, B]")
      .needs_only("H == I")
      .cross_check();
  OpCase unpool("pd_op.unpool3d", {"float32[N, C, D, H, W]", "int32[N, C, D, H, W]"});
  unpool.attr("output_size", {4, 5, 6}).gives("float32[N, C, 4, 5, 6]");
  unpool.attr("output_size", {4, 5}).fails("each spatial axis");
}

TEST(GridSample, TakesItsSizesFromTheGrid) {
  OpCase("pd_op.grid_sample", {"float32[N, C, H, W]", "float32[M, A, B, K]"})
      .gives("float32[N, C, A, B]")
      .needs_only("N == M and K == 2")
      .cross_check();
  OpCase("pd_op.grid_sample", {"float32[...]", "float32[N, 4, 5, 6, 3]"}).gives("float32[N, ?, 4, 5, 6]");
}

}  // namespace
}  // namespace symshape::binary_sampling
