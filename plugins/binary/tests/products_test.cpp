#include "symshape/testing.hpp"

namespace symshape::binary_products {
namespace {

using testing::OpCase;

TEST(Bmm, MultipliesBatchesWithoutBroadcasting) {
  OpCase("pd_op.bmm", {"float32[B, M, K]", "float32[C, L, N]"})
      .gives("float32[B, M, N]")
      .needs_only("B == C and K == L")
      .cross_check();
  OpCase("pd_op.bmm", {"float32[1, M, K]", "float32[2, K, N]"}).fails("batch sizes must match");
  OpCase("pd_op.bmm", {"float32[B, M, 3]", "float32[B, 4, N]"}).fails("columns must match");
  OpCase("pd_op.bmm", {"float32[M, K]", "float32[B, K, N]"}).fails("must have rank 3");
  OpCase("pd_op.bmm", {"float32[B, M, K]", "float32[K, N]"}).fails("must have rank 3");
}

TEST(Matmul, ComparesNoBatchSizesOfAnEmptyOperand) {
  OpCase("pd_op.matmul", {"float32[2, 0, 3]", "float32[3, 3, 4]"}).gives("float32[3, 0, 4]");
  OpCase("pd_op.matmul", {"float32[0, 2, 3]", "float32[3, 3, 4]"}).gives("float32[0, 2, 4]");
  OpCase("pd_op.matmul", {"float32[2, 0, 3]", "float32[2, 5, 4]"}).fails("columns must match");
  OpCase("pd_op.matmul", {"float32[A, M, 3]", "float32[B, 3, 4]"})
      .dim("M=0..")
      .gives("float32[max(A, B), M, 4]")
      .needs_only("M == 0 or broadcastable(A, B)")
      .cross_check();
}

TEST(Cross, NeedsSize3OnItsAxis) {
  OpCase cross("pd_op.cross", {"float32[A, B]", "float32[C, D]"});
  cross.attr("axis", -1).gives("float32[A, 3]").needs_only("A == C and B == 3 and D == 3").cross_check();
  cross.attr("axis", 2).fails("out of range");
  OpCase("pd_op.cross", {"float32[N, 3]", "float32[3]"}).fails("must have rank 2");
  OpCase("pd_op.cross", {"float32[N, 4]", "float32[N, 4]"}).attr("axis", 1).fails("must be 3");
}

TEST(Cross, TakesAxis9ForAnyAxisOfSize3) {
  OpCase("pd_op.cross", {"float32[A, B]", "float32[A, B]"})
      .attr("axis", 9)
      .gives("float32[A, B]")
      .needs_only("A == 3 or B == 3");
  OpCase("pd_op.cross", {"float32[A, 3]", "float32[A, 3]"}).attr("axis", 9).needs_nothing();
  OpCase("pd_op.cross", {"float32[2, 4]", "float32[2, 4]"}).attr("axis", 9).fails("some size must be 3");
}

TEST(Matmul, BroadcastsBatches) {
  OpCase("pd_op.matmul", {"float32[A, B, M, K]", "float32[C, L, N]"})
      .gives("float32[A, broadcast(B, C), M, N]")
      .needs_only("K == L and broadcastable(B, C)")
      .cross_check();
  OpCase("pd_op.matmul", {"float32[]", "float32[N]"}).fails("scalar");
  OpCase("pd_op.matmul", {"float32[...]", "float32[K, N]"}).gives("float32[...]");
}

TEST(Matmul, TransposesMatricesButNotVectors) {
  OpCase("pd_op.matmul", {"float32[K, M]", "float32[N, K]"})
      .attr("transpose_x", 1)
      .attr("transpose_y", 1)
      .gives("float32[M, N]")
      .needs_nothing();
  OpCase("pd_op.matmul", {"float32[K]", "float32[B, L, N]"})
      .attr("transpose_x", 1)
      .gives("float32[B, N]")
      .needs_only("K == L");
  OpCase("pd_op.matmul", {"float32[B, M, K]", "float32[K]"}).attr("transpose_y", 1).gives("float32[B, M]");
}

TEST(Matmul, WidensItsDtype) {
  OpCase("pd_op.matmul", {"int8[K]", "int8[K]"}).gives("int32[]");
  OpCase("pd_op.matmul", {"float32[K]", "complex64[K]"}).gives("complex64[]");
  OpCase("pd_op.matmul", {"float64[K]", "complex64[K]"}).gives("complex128[]");
}

TEST(MatmulGrad, HasItsOperandsShapes) {
  OpCase("pd_op.matmul_grad", {"float64[B, M, K]", "float64[K, N]", "float64[B, M, N]"})
      .gives({"float64[B, M, K]", "float64[K, N]"});
}

TEST(MatmulWithFlatten, ContractsSeveralAxes) {
  OpCase product("pd_op.matmul_with_flatten", {"float32[B, H, W]", "float32[K, N]"});
  product.gives("float32[B, N]").needs_only("H * W == K").cross_check();
  product.attr("x_num_col_dims", 3).fails("both sides");
}

TEST(VectorProducts, NeedEqualLengths) {
  OpCase("pd_op.mv", {"float32[M, K]", "float32[L]"}).gives("float32[M]").needs_only("K == L");
  OpCase("pd_op.dot", {"float32[B, K]", "float32[C, L]"}).gives("float32[B]").needs_only("B == C and K == L");
  OpCase("pd_op.dot", {"float32[A, B, C]", "float32[A, B, C]"}).fails("rank 1 or 2");
}

TEST(Kron, MultipliesSizesFromTheRight) {
  OpCase("pd_op.kron", {"float32[K]", "float32[M, N]"}).gives("float32[M, K * N]").needs_nothing().cross_check();
}

}  // namespace
}  // namespace symshape::binary_products
