#include "symshape/testing.hpp"

namespace symshape::multiary_elementwise {
namespace {

using testing::OpCase;

TEST(Where, NeedsEqualShapes) {
  OpCase("pd_op.where", {"bool[A]", "float32[B]", "float32[C]"}).gives("float32[A]").needs_only("A == B and B == C");
  OpCase("pd_op.where", {"bool[2] = {0, min(N // 3, 1)}", "int64[2] = {1}", "int64[2] = {M, K}"})
      .gives("int64[2] = {M, 1 if N > 2 else K}")
      .cross_check();
}

TEST(MaskedFill, BroadcastsBothWays) {
  OpCase("pd_op.masked_fill", {"float32[C]", "bool[N, 1]", "float32[K]"})
      .gives("float32[N, C]")
      .needs_only("K == C or K == 1");
  OpCase("pd_op.masked_fill", {"int64[2] = {N, M}", "bool[2] = {1, 0}", "int64[] = {7}"}).gives("int64[2] = {7, M}");
}

TEST(Lerp, BroadcastsAllThree) {
  OpCase("pd_op.lerp", {"float32[3]", "float32[K]", "float32[N, 1]"}).gives("float32[N, 3]").needs_only("K in (1, 3)");
}

TEST(AddN, NeedsEqualShapes) {
  OpCase("pd_op.add_n", {"(float32[A, 2], float32[B, 2])"}).gives("float32[A, 2]").needs_only("A == B").cross_check();
  OpCase("pd_op.add_n", {"(int64[2] = {N, 1}, int64[2] = {M, 2})"}).gives("int64[2] = {N + M, 3}");
  OpCase("pd_op.add_n", {"(float32[0], float32[], float32[N])"}).gives("float32[N]");
  OpCase("pd_op.add_n", {"()"}).fails("at least one");
}

TEST(PartialSum, CutsTheSameColumnsFromEach) {
  OpCase sum("pd_op.partial_sum", {"(float32[N, C], float32[M, C])"});
  sum.attr("start_index", 2).gives("float32[N, C - 2]").needs_only("M == N and C > 2");
  sum.attr("length", 3).gives("float32[N, 3]").needs_only("M == N and C >= 5");
}

TEST(Where, IsInDoubtWhereAnEmptyOperandDisagrees) {
  OpCase where("pd_op.where", {"bool[N]", "float32[N]", "float32[M]"});
  where.needs_only("N == M").in_doubt(false);
  where.dim("*=0..").needs_only("N == M or N == 0 or M == 0").in_doubt(true);
}

}  // namespace
}  // namespace symshape::multiary_elementwise
