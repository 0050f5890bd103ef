#include "symshape/testing.hpp"

namespace symshape::unary_diagonals {
namespace {

using testing::OpCase;

TEST(Diag, BuildsOrReadsADiagonal) {
  OpCase("pd_op.diag", "float32[A]").attr("offset", -2).gives("float32[A + 2, A + 2]").cross_check();
  OpCase("pd_op.diag", "float32[A, B]").attr("offset", 2).gives("float32[max(min(A, B - 2), 0)]");
  OpCase("pd_op.diag", "float32[A, B, C]").fails("rank 2 at most");
  OpCase("pd_op.diag_embed", "float32[A, B]")
      .attr("offset", 1)
      .attr("dim1", 2)
      .attr("dim2", 0)
      .gives("float32[B + 1, A, B + 1]")
      .cross_check();
}

TEST(Diagonal, ReplacesTwoAxes) {
  OpCase("pd_op.diagonal", "float32[A, B, C]")
      .attr("offset", -1)
      .attr("axis1", -1)
      .attr("axis2", 0)
      .gives("float32[B, min(C - 1, A)]")
      .cross_check();
  OpCase("pd_op.diagonal", "float32[A, B]").attr("axis2", 0).fails("named twice");
  OpCase("pd_op.trace", "float32[A, B, C]").gives("float32[C]").cross_check();
  OpCase("pd_op.fill_diagonal_", "float32[A, B]").gives("float32[A, B]");
}

}  // namespace
}  // namespace symshape::unary_diagonals
