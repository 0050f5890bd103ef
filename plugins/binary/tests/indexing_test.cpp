#include "symshape/testing.hpp"

namespace symshape::binary_indexing {
namespace {

using testing::OpCase;

TEST(Gather, TakesAScalarAVectorOrAColumn) {
  OpCase("pd_op.gather", {"float32[A, B]", "int64[N, K]", "int32[1] = {-1}"})
      .gives("float32[A, N]")
      .needs_only("K == 1")
      .cross_check();
  OpCase("pd_op.gather", {"int64[2] = {A, B}", "int64[] = {-1}", "int32[1] = {0}"}).gives("int64[] = {B}");
  OpCase("pd_op.gather", {"float32[A, B]", "int64[2] = {0, 3}", "int32[1] = {0}"})
      .dim("B=0..")
      .needs_only("A >= 4 or B == 0");
}

TEST(Gather, IgnoresItsAxisWhenAnOperandIsEmpty) {
  OpCase("pd_op.gather", {"float32[A, B]", "int64[N]", "int32[1] = {1}"})
      .dim("N=0..")
      .gives("float32[0 if N == 0 else A, B if N == 0 else N]")
      .cross_check();
  OpCase("pd_op.gather", {"float32[3, 0, 5]", "int64[2]", "int32[1] = {-1}"}).gives("float32[2, 0, 5]");
}

TEST(IndexSelect, ReplacesAnAxis) {
  OpCase("pd_op.index_select", {"float32[A, B]", "int64[2] = {-3, 1}"})
      .attr("axis", 1)
      .gives("float32[A, 2]")
      .needs_only("B >= 3")
      .cross_check();
  OpCase("pd_op.index_select", {"float32[A]", "int64[]"}).fails("must not be a scalar");
  OpCase("pd_op.index_select_strided", "float32[A, B]")
      .attr("index", 0)
      .attr("axis", 1)
      .gives("float32[A]")
      .cross_check();
}

TEST(GatherNd, PicksByTuples) {
  OpCase("pd_op.gather_nd", {"float32[A, B, C]", "int64[M, N, 2]"}).gives("float32[M, N, C]").cross_check();
  OpCase("pd_op.gather_nd", {"float32[A, B]", "int64[N, K]"}).gives("float32[...]").needs_only("K <= 2");
}

TEST(TakeAlongAxis, HasTheIndicesShape) {
  OpCase("pd_op.take_along_axis", {"float32[A, B]", "int64[M, N] = {1}"})
      .attr("axis", 1)
      .gives("float32[M, N]")
      .needs_only("B >= 2")
      .cross_check();
  OpCase("pd_op.take_along_axis", {"float32[A, B]", "int64[M, N]"}).attr("axis", 0).dim("A=0..").needs_nothing();
  OpCase("pd_op.index_sample", {"float32[A, B]", "int64[M, N]"})
      .gives("float32[A, N]")
      .needs_only("A == M")
      .cross_check();
  OpCase("pd_op.index_sample", {"int64[1, 2] = {A, B}", "int64[1, 1] = {1}"}).gives("int64[1, 1] = {B}");
}

TEST(Embedding, AppendsTheWidth) {
  OpCase("pd_op.embedding", {"int64[B, S]", "float16[V, D]"}).gives("float16[B, S, D]").needs_nothing().cross_check();
  OpCase("pd_op.sparse_weight_embedding", {"int64[] = {S}", "float32[512, D]"}).needs_only("S < 512");
  OpCase("pd_op.embedding", {"int64[S]", "float32[V]"}).fails("must have rank 2");
}

TEST(IndexAdd, MatchesTheOtherAxes) {
  OpCase("pd_op.index_add", {"float32[A, B]", "int64[N]", "float32[C, N]"})
      .attr("axis", 1)
      .gives("float32[A, B]")
      .needs_only("A == C")
      .cross_check();
}

TEST(IndexPut, BroadcastsIndicesAndValue) {
  OpCase("pd_op.index_put", {"float32[A, B]", "(int64[M], int64[N])", "float32[]"})
      .gives("float32[A, B]")
      .needs_only("broadcastable(M, N)");
  OpCase("pd_op.index_put", {"float32[A, B]", "(int64[M])", "float32[M, C]"})
      .needs_only("C == B or C == 1")
      .cross_check();
  OpCase("pd_op.index_put", {"float32[A, B]", "(bool[A])", "float32[M, B]"}).needs_nothing();
}

TEST(FillDiagonalTensor, NeedsTheDiagonalsShape) {
  OpCase("pd_op.fill_diagonal_tensor", {"float32[A, B, C]", "float32[M, N]"})
      .gives("float32[A, B, C]")
      .needs_only("M == C and N == min(A, B)")
      .cross_check();
}

}  // namespace
}  // namespace symshape::binary_indexing
