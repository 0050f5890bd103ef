#include "symshape/testing.hpp"

namespace symshape::unary_local_norms {
namespace {

using testing::OpCase;

TEST(Lrn, NeedsAnOddWidth) {
  OpCase lrn("pd_op.lrn", {"float32[N, C, H, W]"});
  lrn.gives({"float32[N, C, H, W]", "float32[N, C, H, W]"});
  lrn.attr("n", 4).fails("odd");
}

TEST(L2Normalize, AlsoGivesTheLengths) {
  OpCase("pd_op.norm", {"float32[N, C, L]"}).attr("axis", -2).gives({"float32[N, C, L]", "float32[N, 1, L]"});
}

}  // namespace
}  // namespace symshape::unary_local_norms
