#include "symshape/testing.hpp"

namespace symshape::binary_releases {
namespace {

using testing::OpCase;

TEST(Paddle2, RefusesNegativeIndices) {
  OpCase gather("pd_op.gather", {"float32[N, 3]", "int64[1] = {-1}"});
  gather.gives("float32[1, 3]").attr("paddle_before_3", 1).fails("index");
}

TEST(Paddle2, LeavesANegativeAxisOfGatherOpen) {
  OpCase("pd_op.gather", {"float32[N, 3]", "int64[1] = {0}", "int64[1] = {-1}"})
      .attr("paddle_before_3", 1)
      .gives("float32[...]")
      .in_doubt(true);
}

TEST(Paddle2, RefusesToConvolveAnEmptyBatch) {
  OpCase("pd_op.conv2d", {"float32[N, 3, 8, 8]", "float32[4, 3, 1, 1]"})
      .dim("N=0..")
      .attr("paddle_before_3", 1)
      .needs_only("N >= 1");
}

}  // namespace
}  // namespace symshape::binary_releases
