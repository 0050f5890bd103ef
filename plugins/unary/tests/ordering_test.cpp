#include "symshape/testing.hpp"

namespace symshape::unary_ordering {
namespace {

using testing::OpCase;

TEST(Flip, ReversesElements) {
  OpCase("pd_op.flip", "float32[A, B]").attr("axis", {0, -1}).gives("float32[A, B]").cross_check();
  OpCase("pd_op.flip", "int64[3] = {A, B, C}").attr("axis", {0}).gives("int64[3] = {C, B, A}");
  OpCase("pd_op.flip", "float32[A]").attr("axis", {0, -1}).fails("named twice");
  OpCase("pd_op.reverse", {"int64[2] = {A, B}", "int64[1] = {0}"}).gives("int64[2] = {B, A}");
  OpCase("pd_op.reverse", {"float32[A]", "int64[0]"}).fails("an axis to reverse");
}

TEST(Roll, ShiftsElements) {
  OpCase("pd_op.roll", {"float32[A, B]", "int64[1] = {S}"}).attr("axis", {1}).gives("float32[A, B]").cross_check();
  OpCase("pd_op.roll", {"int64[2, 2] = {A, B, C, D}", "int64[1] = {1}"}).gives("int64[2, 2] = {D, A, B, C}");
  OpCase("pd_op.roll", {"float32[A, B]", "int64[2] = {1, 1}"}).fails("one shift for each axis");
}

TEST(Sorting, GivesValuesAndIndices) {
  OpCase("pd_op.argsort", "int64[2] = {A, B}").gives({"int64[2] = {min(A, B), max(A, B)}", "int64[2]"});
  OpCase("pd_op.argsort", "float32[A]").attr("axis", 1).outputs(2).fails("out of range");
  OpCase("pd_op.topk", {"float32[A, B]", "int32[] = {K}"})
      .attr("axis", 0)
      .gives({"float32[K, B]", "int64[K, B]"})
      .needs_only("K <= A")
      .cross_check();
  OpCase("pd_op.topk", {"float32[]", "int32[] = {1}"}).gives({"float32[]", "int64[]"});
}

TEST(Nonzero, IsBoundedAndFoldsConstants) {
  OpCase("pd_op.nonzero", "bool[M, N]").gives("int64[k, 2]").bounds("k", "0", "M*N");
  OpCase("pd_op.nonzero", "bool[2, 2] = {0, 1, 1, 1}").gives("int64[3, 2] = {0, 1, 1, 0, 1, 1}");
  OpCase("pd_op.nonzero", "bool[]").fails("must not be a scalar");
}

TEST(Unique, SharesOneCount) {
  OpCase("pd_op.unique", "float32[A, B]")
      .attr("return_index", 1)
      .attr("return_inverse", 1)
      .attr("return_counts", 1)
      .gives({"float32[k]", "int64[k]", "int64[A*B]", "int64[k]"})
      .bounds("k", "1", "A*B");
  OpCase("pd_op.unique_consecutive", "int64[A, B]")
      .attr("axis", {1})
      .attr("dtype", "int32")
      .attr("return_inverse", 1)
      .attr("return_counts", 1)
      .gives({"int64[A, k]", "int32[B]", "int32[k]"})
      .bounds("k", "1", "B");
}

TEST(Ordering, FollowsTheElementsOfAShape) {
  OpCase("pd_op.argsort", "int64[3] = {2, 0, 1}").gives({"int64[3] = {0, 1, 2}", "int64[3] = {1, 2, 0}"});
  OpCase("pd_op.argsort", "int64[2] = {H, W}").gives({"int64[2] = {min(H, W), max(H, W)}", "int64[2] = {?, ?}"});
  OpCase("pd_op.argmax", {"int64[2] = {H, W}", "int64[1] = {0}"}).gives("int64[] = {0 if H >= W else 1}");
  OpCase("pd_op.one_hot", {"int64[1] = {1}", "int64[] = {3}"}).gives("float32[1, 3] = {0, 1, 0}");
}

}  // namespace
}  // namespace symshape::unary_ordering
