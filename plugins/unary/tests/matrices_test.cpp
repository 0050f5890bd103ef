#include "symshape/testing.hpp"

namespace symshape::unary_matrices {
namespace {

using testing::OpCase;

TEST(Cholesky, KeepsSquareMatrices) {
  for (const char* op : {"pd_op.cholesky", "pd_op.inverse", "pd_op.matrix_power"}) {
    OpCase(op, {"float64[B, M, N]"}).gives("float64[B, M, M]").needs_only("M == N").cross_check();
    OpCase(op, {"float32[2, 3]"}).fails("must be square");
    OpCase(op, {"float32[N]"}).fails("rank at least 2");
    OpCase(op, {"float32[...]"}).gives("float32[...]");
  }
}

TEST(Determinant, GivesOneNumberForEachMatrix) {
  OpCase("pd_op.det", {"float32[B, M, N]"}).gives("float32[B]").needs_only("M == N").cross_check();
  OpCase("pd_op.slogdet", {"float32[B, M, N]"}).gives("float32[2, B]").needs_only("M == N");
  OpCase("pd_op.slogdet_v2", {"complex64[B, M, N]"}).gives({"complex64[B]", "float32[B]"}).needs_only("M == N");
}

TEST(Eigenvalues, AreRealOnlyForHermitianMatrices) {
  OpCase("pd_op.eig", {"float64[B, M, N]"})
      .gives({"complex128[B, M]", "complex128[B, M, M]"})
      .needs_only("M == N")
      .cross_check();
  OpCase("pd_op.eigvals", {"float32[N, N]"}).gives("complex64[N]");
  for (const char* op : {"pd_op.eigh", "pd_op.eigvalsh"}) {
    OpCase(op, {"complex64[M, N]"}).gives({"float32[M]", "complex64[M, M]"}).needs_only("M == N");
  }
}

TEST(Svd, IsReducedOrFull) {
  OpCase svd("pd_op.svd", {"complex64[B, M, N]"});
  svd.gives({"complex64[B, M, min(M, N)]", "float32[B, min(M, N)]", "complex64[B, min(M, N), N]"}).cross_check();
  svd.attr("full_matrices", 1).gives({"complex64[B, M, M]", "_", "complex64[B, N, N]"}).needs_nothing();
  OpCase("pd_op.svd", {"complex64[...]"}).gives({"complex64[...]", "float32[...]", "complex64[...]"});
  OpCase("pd_op.svdvals", {"float32[M, N]"}).gives("float32[min(M, N)]");
  OpCase("pd_op.svdvals", {"float32[A, B, M, N]"}).gives("float32[A * B, min(M, N)]");
}

TEST(Qr, FollowsItsMode) {
  OpCase qr("pd_op.qr", {"float32[M, N]"});
  qr.attr("mode", "reduced").gives({"float32[M, min(M, N)]", "float32[min(M, N), N]"}).cross_check();
  qr.attr("mode", "complete").gives({"float32[M, M]", "float32[M, N]"});
  qr.attr("mode", "r").gives({"float32[0]", "float32[min(M, N), N]"});
  qr.attr("mode", "raw").fails("mode must be");
}

TEST(Lu, HasPivotsAndAStatusForEachMatrix) {
  OpCase("pd_op.lu", {"float32[B, M, N]"}).gives({"float32[B, M, N]", "int32[B, min(M, N)]", "int32[B]"}).cross_check();
  OpCase("pd_op.lu_", {"float32[N, N]"}).gives({"float32[N, N]", "int32[N]", "int32[]"});
}

TEST(MatrixRank, BroadcastsItsTolerances) {
  OpCase rank("pd_op.matrix_rank", {"float32[B, M, N]"});
  rank.gives("int64[B]").needs_nothing();
  rank.attr("hermitian", 1).needs_only("M == N");
  OpCase("pd_op.matrix_rank_tol", {"float32[B, M, N]", "float32[T]"})
      .gives("int64[broadcast(B, T)]")
      .needs_only("broadcastable(B, T)")
      .cross_check();
  OpCase("pd_op.matrix_rank_atol_rtol", {"float32[B, M, N]", "float32[T, 1]", "none"}).gives("int64[T, B]");
}

}  // namespace
}  // namespace symshape::unary_matrices
