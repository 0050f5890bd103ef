#include "symshape/testing.hpp"

namespace symshape::control_flow_lists_test {
namespace {

using testing::GraphCase;
using testing::OpCase;

constexpr const char* kPair = "(float32[A, C], float32[B, D])";
constexpr const char* kRows = "n x float32[?, C]";

TEST(Array, IsMadeCopiedAndMeasured) {
  OpCase("pd_op.create_array", {}).attr("dtype", "int32").gives("()");
  for (const char* op : {"pd_op.assign_array", "pd_op.assign_array_", "pd_op.memcpy_d2h_multi_io",
                         "pd_op.create_array_like", "pd_op.tensor_to_array"}) {
    OpCase(op, kPair).gives(kPair);
    OpCase(op, kRows).gives(kRows);
  }
  OpCase("pd_op.create_array_like", "(int64[1] = {3})").gives("(int64[1] = {?})");
  OpCase("pd_op.array_length", kRows).gives("int64[1] = {n}");
  OpCase("pd_op.add_n_array", "((float32[A]), (float32[A], float32[A]))").gives("2 x float32[A]");
}

TEST(Array, IsReadInsideItsLength) {
  OpCase("pd_op.array_read", {kPair, "int64[1] = {1}"}).gives("float32[B, D]").cross_check();
  OpCase("pd_op.array_read", {kRows, "int64[1] = {2}"}).gives("float32[k, C]").needs_only("n >= 3");
  OpCase("pd_op.array_read", {kPair, "int64[1] = {-1}"}).fails("inside the array");
  OpCase("pd_op.slice_array_dense", {kPair, "int64[1] = {-1}"}).gives("float32[B, D]");
  OpCase("pd_op.slice_array_dense", {kPair, "int64[1] = {-9}"}).gives("float32[A, C]");
  OpCase("pd_op.slice_array", {kPair, "int64[1] = {1}", "int64[1] = {9}"}).gives("(float32[B, D])");
  OpCase("pd_op.slice_array", {kRows, "int64[1] = {1}", "int64[1] = {-1}"})
      .gives("n - 2 x float32[?, C]")
      .needs_only("n >= 3");
}

TEST(Array, GrowsAndShrinks) {
  OpCase("pd_op.array_write_", {"(float32[A])", "float32[B]", "int64[1] = {1}"})
      .gives("(float32[A], float32[B])")
      .cross_check();
  OpCase("pd_op.array_write_", {"(float32[A])", "float32[B]", "int64[1] = {0}"}).gives("(float32[B])");
  OpCase("pd_op.array_write_", {"n x float32[A, C]", "float32[B, C]", "int64[1] = {I}"})
      .gives("max(n, I + 1) x float32[?, C]");
  OpCase("pd_op.array_write_", {"()", "float32[B]", "int64[1] = {-1}"}).fails("must not be negative");
  OpCase("pd_op.array_pop", kPair).attr("index", -1).gives({"(float32[A, C])", "float32[B, D]"});
  OpCase("pd_op.array_pop", kRows)
      .attr("index", 1)
      .gives({"n - 1 x float32[?, C]", "float32[k, C]"})
      .needs_only("n >= 2");
}

GraphCase to_tensor(const char* array, int axis, bool stack) {
  return OpCase("pd_op.array_to_tensor", array).attr("axis", axis).attr("use_stack", stack);
}

TEST(Array, BecomesATensor) {
  to_tensor(kPair, 0, false).gives({"float32[2*A, C]", "int32[2]"}).needs_only("A == B and C == D").cross_check();
  to_tensor(kPair, 0, false)
      .attr("paddle_before_3", true)
      .gives({"float32[A + B, C]", "int32[2]"})
      .needs_only("C == D");
  to_tensor(kPair, 2, true).gives({"float32[A, C, 2]", "int32[2]"}).needs_only("A == B and C == D");
  to_tensor("n x float32[A, C]", -1, false).gives({"float32[A, n*C]", "int32[n]"});
  to_tensor(kRows, 0, false).gives({"float32[k, C]", "int32[n]"});
  to_tensor("()", 0, false).fails("must not be empty");
}

TEST(Array, FilledInALoopHasAnItemForEachTurn) {
  GraphCase()
      .op("pd_op.while", {"bool[] = {1}", "()"}, "filled")
      .region({}, "array")
      .op("pd_op.array_length", "array", "i")
      .op("pd_op.full_with_tensor", {"float32[1]", "(int64[1] = {B})"}, "row")
      .attr("dtype", "float32")
      .op("pd_op.array_write_", {"array", "row", "i"}, "longer")
      .op("pd_op.array_length", "longer", "length")
      .op("pd_op.less_than", {"length", "int64[1] = {N}"}, "again")
      .yields({"again", "longer"})
      .has("filled", "N x float32[B]");
}

TEST(Array, ASizeThatChangesFromTurnToTurnVaries) {
  GraphCase()
      .op("pd_op.while", {"bool[] = {1}", "()"}, "filled")
      .region({}, "array")
      .op("pd_op.array_length", "array", "i")
      .op("pd_op.full_with_tensor", {"float32[1]", "i"}, "row")
      .attr("dtype", "float32")
      .op("pd_op.array_write_", {"array", "row", "i"}, "longer")
      .yields({"bool[]", "longer"})
      .has("filled", "k x float32[?]");
}

TEST(Stack, CarriesValuesToALaterBlockOnTheSamePath) {
  GraphCase()
      .op("pd_op.greater_than", {"int64[] = {W}", "int64[] = {20}"}, "wide")
      .op("cf.stack_create", {}, {"stack", "inlet", "outlet"})
      .op("pd_op.if", "wide", "filled")
      .region()
      .op("cf.tuple_push", {"stack", "float32[W, 3]", "int64[] = {W}"}, "pushed")
      .yields("pushed")
      .region()
      .yields("stack")
      .op("cf.has_elements", "filled", "any")
      .op("pd_op.if", "wide", "y")
      .region()
      .op("cf.tuple_pop", "filled", {"a", "b", "rest"})
      .yields("a")
      .region()
      .yields("float32[1, 3]")
      .has("any", "bool[1] = {1 if W > 20 else 0}")
      .has("y", "float32[W if W > 20 else 1, 3]")
      .needs_nothing();
}

TEST(Stack, PopsWhatWasPushed) {
  OpCase("cf.tuple_pop", "((float32[A]), (float32[B]))").gives({"float32[B]", "((float32[A]))"});
  OpCase("cf.tuple_pop", "()").fails("must not be empty");
  OpCase("cf.tuple_pop", "((float32[A]))").outputs(3).fails("as many values as were pushed");
}

}  // namespace
}  // namespace symshape::control_flow_lists_test
