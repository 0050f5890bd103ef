#include "symshape/testing.hpp"

namespace symshape::multiary_linalg {
namespace {

using testing::OpCase;

TEST(Linear, BroadcastsItsBias) {
  OpCase linear("pd_op.linear_v2", {"float32[B, S, K]", "float32[I, O]", "float32[C]"});
  linear.gives("float32[B, S, O]").needs_only("K == I and (C == O or C == 1)").cross_check();
  linear.attr("transpose_weight", 1).gives("float32[B, S, I]");
}

TEST(FusedGemmEpilogue, Transposes) {
  OpCase("pd_op.fused_gemm_epilogue", {"float16[B, S, K]", "float16[O, I]", "float16[C]"})
      .attr("trans_y", 1)
      .gives({"float16[B, S, O]", "_"})
      .needs_only("K == I and C == O");
}

TEST(Addmm, BroadcastsItsInputOneWay) {
  OpCase("pd_op.addmm", {"float32[A, B]", "float32[M, K]", "float32[L, N]"})
      .gives("float32[M, N]")
      .needs_only("K == L and (A == M or A == 1) and (B == N or B == 1)")
      .cross_check();
  OpCase("pd_op.addmm_", {"float32[]", "float32[M, K]", "float32[K, N]"}).fails("rank at least 1");
}

TEST(Baddbmm, ReadsAMatrixInputAsBatchByColumns) {
  OpCase("pd_op.baddbmm", {"float32[A, C]", "float32[B, M, K]", "float32[B, L, N]"})
      .gives("float32[B, M, N]")
      .needs_only("K == L and (A == B or A == 1) and (C == N or C == 1)")
      .cross_check();
  OpCase("pd_op.baddbmm_", {"float32[B, 2, N]", "float32[B, 3, K]", "float32[B, K, N]"}).fails("must broadcast");
}

TEST(Bilinear, MatchesBothInputsWithItsWeight) {
  OpCase("pd_op.bilinear", {"float32[B, M]", "float32[C, N]", "float32[O, 2, 3]", "float32[1, P]"})
      .gives("float32[B, O]")
      .needs_only("B == C and M == 2 and N == 3 and P == O")
      .cross_check();
}

TEST(BatchFc, HasOneLayerForEachSlot) {
  OpCase("pd_op.batch_fc", {"float32[S, B, I]", "float32[2, 3, O]", "float32[T, P]"})
      .gives("float32[2, B, O]")
      .needs_only("S == 2 and I == 3 and T == 2 and P == O");
}

TEST(MultiDot, TakesVectorsAtItsEnds) {
  OpCase("pd_op.multi_dot", {"(float32[A], float32[B, C], float32[D, E])"})
      .gives("float32[E]")
      .needs_only("A == B and C == D")
      .cross_check();
  OpCase("pd_op.multi_dot", {"(float32[N], float32[N])"}).gives("float32[]");
  OpCase("pd_op.multi_dot", {"(float32[N, N])"}).fails("at least two");
  OpCase("pd_op.multi_dot", {"(float32[N, N], float32[N], float32[N, N])"}).fails("must have rank 2");
  OpCase("pd_op.multi_dot", {"(float32[N, N, N], float32[N, N])"}).fails("vectors or matrices");
}

TEST(Einsum, BroadcastsLabels) {
  OpCase("pd_op.einsum", {"(float32[M, K], float32[L, N])"})
      .attr("equation", "ij,jk->ki")
      .gives({"float32[N, M]", "(float32[...], float32[...])", "(float32[M, K], float32[L, N])"})
      .needs_only("broadcastable(K, L)");
}

TEST(Einsum, MayRepeatLabelsFreely) {
  OpCase("pd_op.einsum", {"(float32[M, N])"})
      .attr("equation", "ii->ii")
      .gives("float32[broadcast(M, N), broadcast(M, N)]")
      .needs_only("broadcastable(M, N)");
}

TEST(LuSolve, KeepsTheRightSidesShape) {
  OpCase("pd_op.lu_solve", {"float32[B, N, K]", "float32[B, N, N]", "int32[B, N]"}).gives("float32[B, N, K]");
  OpCase("pd_op.lu_solve", {"float32[N]", "float32[N, N]", "int32[N]"}).fails("must be matrices");
}

TEST(Fc, FlattensItsInput) {
  OpCase("pd_op.fc", {"float32[B, C, H]", "float32[K, N]", "float32[M]"})
      .gives("float32[B, N]")
      .needs_only("K == C*H and M == N")
      .cross_check();
  OpCase("pd_op.fc", {"float32[B, T, 8]", "float32[12, 9]"})
      .attr("in_num_col_dims", 2)
      .attr("padding_weights", 1)
      .gives("float32[B, T, 5]");
}

TEST(EmptyOperands, PutAnUnreliableKernelInDoubt) {
  OpCase("pd_op.baddbmm", {"float32[B, 2, 3]", "float32[B, 2, 4]", "float32[B, 4, 3]"})
      .in_doubt(false)
      .dim("B=0..")
      .gives("float32[B, 2, 3]")
      .in_doubt(true);
  OpCase("pd_op.baddbmm", {"float32[0, 2, 3]", "float32[0, 2, 4]", "float32[0, 4, 3]"}).gives("unknown").in_doubt(true);
}

}  // namespace
}  // namespace symshape::multiary_linalg
