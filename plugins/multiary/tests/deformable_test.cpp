#include "symshape/testing.hpp"

namespace symshape::multiary_deformable {
namespace {

using testing::OpCase;

TEST(DeformableConv, NeedsOffsetsForEachPlace) {
  OpCase("pd_op.deformable_conv",
         {"float32[N, 2, H, 5]", "float32[N, P, A, 3]", "float32[4, 2, 3, 3]", "float32[N, Q, A, 3]"})
      .attr("im2col_step", 2)
      .gives("float32[N, 4, H - 2, 3]")
      .needs_only("A == H - 2 and P == 18 and Q == 9 and (N <= 2 or N % 2 == 0)")
      .cross_check();
}

}  // namespace
}  // namespace symshape::multiary_deformable
