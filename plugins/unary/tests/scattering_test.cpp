#include "symshape/testing.hpp"

namespace symshape::unary_scattering {
namespace {

using testing::OpCase;

TEST(Scatter, NeedsARowForEachIndex) {
  OpCase("pd_op.scatter", {"float32[A, B]", "int64[N, K]", "float32[M, C]"})
      .gives("float32[A, B]")
      .needs_only("K == 1 and N <= M and B == C")
      .cross_check();
  OpCase("pd_op.scatter", {"float32[A, B]", "int64[] = {2}", "float32[B]"}).needs_only("A >= 3");
  OpCase("pd_op.scatter_", {"int64[3] = {A, B, C}", "int64[1] = {1}", "int64[1] = {7}"}).gives("int64[3] = {A, 7, C}");
}

TEST(ScatterNdAdd, NeedsASliceForEachTuple) {
  OpCase("pd_op.scatter_nd_add", {"float32[A, B]", "int64[N, 1]", "float32[M, C]"})
      .gives("float32[A, B]")
      .needs_only("N == M and B == C")
      .cross_check();
}

TEST(PutAlongAxis, KeepsTheShape) {
  OpCase("pd_op.put_along_axis", {"float32[A, B]", "int64[A, N] = {2}", "float32[A, N]"})
      .attr("axis", 1)
      .gives("float32[A, B]")
      .needs_only("B >= 3")
      .cross_check();
  OpCase("pd_op.put_along_axis", {"int64[2] = {A, B}", "int64[1] = {0}", "int64[1] = {C}"})
      .attr("axis", 0)
      .gives("int64[2] = {C, B}");
  OpCase("pd_op.index_elementwise_put", {"float32[A, B]", "(int64[N])"}).gives("float32[A, B]");
}

}  // namespace
}  // namespace symshape::unary_scattering
