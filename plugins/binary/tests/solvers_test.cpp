#include "symshape/testing.hpp"

namespace symshape::binary_solvers {
namespace {

using testing::OpCase;

TEST(CholeskySolve, TakesTheRightSideFirst) {
  OpCase("pd_op.cholesky_solve", {"float32[A, R, K]", "float32[B, M, N]"})
      .gives("float32[broadcast(A, B), M, K]")
      .needs_only("M == N and R == M and broadcastable(A, B)")
      .cross_check();
}

TEST(TriangularSolve, BroadcastsBatches) {
  OpCase("pd_op.triangular_solve", {"float32[B, M, N]", "float32[M, K]"})
      .gives("float32[B, M, K]")
      .needs_only("M == N")
      .cross_check();
}

TEST(Solve, TakesVectorsOrMatrices) {
  OpCase("pd_op.solve", {"float32[M, N]", "float32[R, K]"})
      .gives("float32[M, K]")
      .needs_only("M == N and R == M")
      .cross_check();
  OpCase("pd_op.solve", {"float32[B, N, N]", "float32[N]"}).gives("float32[B, N]");
  OpCase("pd_op.solve", {"float32[B, N, N]", "float32[B, N]"}).gives("float32[B, N]").needs_nothing();
  OpCase("pd_op.solve", {"float32[B, 3, 3]", "float32[3, 4]"}).gives("float32[B, 3, 4]");
}

TEST(Solve, LeavesTheRankOpenWhileBothArePossible) {
  OpCase("pd_op.solve", {"float32[B, 3, 3]", "float32[R, K]"})
      .gives("float32[...]")
      .needs_only("R == 3 or (R == B and K == 3)");
}

TEST(Lstsq, HasResidualsOnlyIfOverdetermined) {
  OpCase("pd_op.lstsq", {"float32[M, N]", "float32[R, K]", "float32[1]"})
      .attr("driver", "gelsd")
      .gives({"float32[N, K]", "float32[k]", "int32[]", "float32[min(M, N)]"})
      .bounds("k", "0", "K")
      .needs_only("M == R");
  OpCase tall("pd_op.lstsq", {"float32[B, 5, 3]", "float32[C, 5, K]", "float32[1]"});
  tall.dim("B=2..")
      .attr("driver", "gels")
      .gives({"float32[B, 3, K]", "float32[B, K]", "unknown", "unknown"})
      .needs_only("B == C");
  tall.attr("driver", "gelsy").gives({"_", "float32[0]", "int32[B]", "unknown"});
  tall.attr("driver", "gelsd").gives({"_", "float32[...]", "_", "float32[B, 3]"});
}

TEST(Lstsq, DropsTheBatchOfASingleSystem) {
  OpCase("pd_op.lstsq", {"float32[1, M, N]", "float32[1, M, K]", "float32[1]"}).gives("float32[N, K]");
  OpCase("pd_op.lstsq", {"float32[B, M, N]", "float32[B, M, K]", "float32[1]"}).gives("float32[...]");
}

TEST(LuUnpack, GivesWhatIsAskedFor) {
  OpCase unpack("pd_op.lu_unpack", {"float32[B, M, N]", "int32[B, P]"});
  unpack.gives({"float32[B, M, M]", "float32[B, M, min(M, N)]", "float32[B, min(M, N), N]"}).cross_check();
  unpack.attr("unpack_ludata", 0).gives({"float32[B, M, M]", "float32[...]", "float32[...]"});
}

}  // namespace
}  // namespace symshape::binary_solvers
