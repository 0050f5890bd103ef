#include "symshape/testing.hpp"

namespace symshape::binary_selection {
namespace {

using testing::OpCase;

TEST(ExpandAs, WidensOnlyOnes) {
  OpCase("pd_op.expand_as", {"float32[A]", "int64[B, C]"})
      .gives("float32[B, C]")
      .needs_only("A == C or A == 1")
      .cross_check();
  OpCase("pd_op.expand_as", {"float32[1]", "none"}).attr("target_shape", {2, 3}).gives("float32[2, 3]");
}

TEST(MaskedSelect, IsBoundedByTheBroadcast) {
  OpCase("pd_op.masked_select", {"float32[A, 1]", "bool[B]"}).gives("float32[k]").bounds("k", "0", "A*B");
  OpCase("pd_op.masked_select", {"float32[A]", "bool[3]"}).needs_only("A == 1 or A == 3");
  OpCase("pd_op.masked_select", {"int64[3] = {A, B, C}", "bool[3] = {1, 0, 1}"}).gives("int64[2] = {A, C}");
}

TEST(RepeatInterleaveByTensor, SumsTheRepeats) {
  const auto repeat = [](const char* repeats) {
    return OpCase("pd_op.repeat_interleave_with_tensor_index", {"float32[A, B]", repeats}).attr("axis", 1);
  };
  repeat("int64[2] = {N, 3}").gives("float32[A, N + 3]").needs_only("B == 2").cross_check();
  repeat("int64[B] = {3}").gives("float32[A, 3*B]");
  repeat("int64[B]").gives("float32[A, ?]");
  repeat("int64[B]").attr("output_size", 7).gives("float32[A, 7]");
  repeat("int64[2] = {1, 3}").attr("output_size", 7).fails("sum of the repeats");
  repeat("int64[2] = {3, -1}").fails("must not be negative");
}

TEST(Searchsorted, HasTheValuesShape) {
  OpCase("pd_op.searchsorted", {"float32[S]", "float32[A, B]"})
      .attr("out_int32", 1)
      .gives("int32[A, B]")
      .needs_nothing();
  OpCase("pd_op.searchsorted", {"float32[C, S]", "float32[A, B]"})
      .gives("int64[A, B]")
      .needs_only("A == C")
      .cross_check();
}

TEST(Counting, GivesBins) {
  OpCase("pd_op.bincount", {"int64[N]", "none", "int32[] = {5}"}).gives("int64[k]").bounds("k", "5", "");
  OpCase("pd_op.bincount", {"int64[N]", "int32[M]", "int32[] = {0}"}).gives("float64[?]").needs_only("M == N");
  OpCase("pd_op.bincount", {"int64[1] = {3 - N}", "none", "int32[] = {0}"}).needs_only("N <= 3");
  OpCase("pd_op.histogram", "float32[A, B]").attr("bins", 7).gives("int64[7]").cross_check();
  OpCase("pd_op.histogram", {"float64[A]", "float64[B]"}).attr("bins", 7).gives("float32[7]").needs_only("A == B");
  OpCase("pd_op.histogram", "float32[A]").attr("bins", 0).fails("must be positive");
}

}  // namespace
}  // namespace symshape::binary_selection
