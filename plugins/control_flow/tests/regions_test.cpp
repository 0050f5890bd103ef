#include "symshape/testing.hpp"

namespace symshape::control_flow_regions_test {
namespace {

using testing::GraphCase;
using testing::OpCase;
using testing::Texts;

// Has conditions on sizes for the ops that follow.
GraphCase with_conditions() {
  return GraphCase()
      .op("pd_op.greater_than", {"int64[] = {W}", "int64[] = {20}"}, "wide")
      .op("pd_op.less_than", {"int64[] = {W}", "int64[] = {1}"}, "never");
}

GraphCase choice(const char* condition, const char* if_true, const char* if_false) {
  return with_conditions().op("pd_op.if", condition).region().yields(if_true).region().yields(if_false);
}

TEST(If, PicksTheBranchOfADecidedCondition) {
  choice("bool[1] = {1}", "float32[N]", "float32[N, 2]").gives("float32[N]");
  choice("never", "float32[N]", "float32[N, 2]").gives("float32[N, 2]");
}

TEST(If, SelectsOnSizes) {
  choice("wide", "float32[N, W // 2]", "float32[N, W]").gives("float32[N, W // 2 if W > 20 else W]").needs_nothing();
  choice("wide", "int64[2] = {N, 1}", "int64[2] = {N, 2}").gives("int64[2] = {N, 1 if W > 20 else 2}");
  choice("wide", "(float32[N], float32[2])", "(float32[N], float32[3])")
      .gives("(float32[N], float32[2 if W > 20 else 3])");
  choice("wide", "(float32[N, 1], float32[N, 2])", "()").gives("2 if W > 20 else 0 x float32[N, ?]");
}

TEST(If, KnowsLessWhereBranchesDifferInKind) {
  choice("bool[]", "float32[N]", "float32[N, 1]").gives("float32[...]");
  choice("bool[]", "float32[N]", "(float32[N])").gives("unknown");
}

TEST(If, RejectsMalformedOps) {
  choice("bool[2]", "float32[]", "float32[]").fails("one element");
  OpCase("pd_op.if", {"bool[]"}).region().yields({}).region().yields("float32[]").fails("must yield 1 values, not 0");
}

// Each branch multiplies by a matrix with so many rows.
GraphCase products(const char* condition, const std::string& then_rows, const std::string& else_rows) {
  return with_conditions()
      .value("x", "float32[1, W, K]")
      .op("pd_op.if", {condition}, "y")
      .region()
      .op("pd_op.bmm", {"x", "float32[1, " + then_rows + ", 5]"}, "a")
      .yields("a")
      .region()
      .op("pd_op.bmm", {"x", "float32[1, " + else_rows + ", 7]"}, "b")
      .yields("b");
}

TEST(If, ABranchsConditionsHoldOnItsPath) {
  products("wide", "3", "4").needs_only("K == (3 if W > 20 else 4)");
  products("bool[]", "3", "4").needs("K == 3 or K == 4");
  products("bool[]", "3", "3").needs_only("K == 3");
}

TEST(If, ABranchThatCannotRunForbidsItsPath) {
  products("wide", "K + 1", "K").has("y", "float32[1, W, 7]").needs_only("W <= 20");
  products("bool[]", "K + 1", "K + 2").fails("bmm #");
}

// while (i < end) { i += step; rows = concat(rows, x) }
GraphCase counting(const char* starts, const std::string& end, int step = 1) {
  return with_conditions()
      .value("x", "float32[B, C]")
      .op("pd_op.while", {starts, "int64[] = {0}", "float32[M, C]"}, {"count", "grown"})
      .region({}, {"i", "rows"})
      .op("pd_op.increment", "i", "next")
      .attr("value", step)
      .op("builtin.combine", {"rows", "x"}, "pair")
      .op("pd_op.concat", {"pair", "int32[1] = {0}"}, "longer")
      .op("pd_op.less_than", {"next", "int64[] = {" + end + "}"}, "again")
      .yields({"again", "next", "longer"});
}

TEST(While, CountsItsTurnsFromItsCondition) {
  counting("bool[] = {1}", "N").has("count", "int64[] = {N}").has("grown", "float32[M + N*B, C]").needs_nothing();
  counting("bool[] = {1}", "N", 3).has("grown", "float32[M + (N + 2) // 3 * B, C]");
  counting("bool[] = {1}", "3").has("grown", "float32[M + 3*B, C]");
  counting("bool[] = {1}", "100000").has("grown", "float32[M + 100000*B, C]");
}

TEST(While, ReadsItsCounterFromARange) {
  GraphCase()
      .op("pd_op.arange", {"int64[1] = {0}", "int64[1] = {T}", "int64[1] = {1}"}, "range")
      .attr("dtype", "int64")
      .op("pd_op.while", {"bool[] = {1}", "int64[1] = {0}", "int64[] = {0}"}, {"count", "last"})
      .region({}, {"i", "item"})
      .op("pd_op.increment", "i", "next")
      .attr("value", 1)
      .op("pd_op.slice", {"range", "i", "next"}, "picked")
      .attr("axes", {0})
      .attr("decrease_axis", {0})
      .op("pd_op.less_than", {"next", "int64[] = {T}"}, "again")
      .yields({"again", "next", "picked"})
      .has("last", "int64[] = {T - 1}")
      .needs_nothing();
}

TEST(While, MayNeverStart) {
  counting("wide", "W - 20").has("grown", "float32[M + max(W - 20, 0)*B, C]");
  counting("wide", "N").has("grown", "float32[M + N*B if W > 20 else M, C]");
  counting("never", "N").has("grown", "float32[M, C]");
}

TEST(While, ALimitThatTheBodyComputesFromDataCountsNothing) {
  GraphCase()
      .op("pd_op.while", {"bool[] = {1}", "int64[] = {0}"}, "count")
      .region({}, "i")
      .op("pd_op.increment", "i", "next")
      .attr("value", 1)
      .op("pd_op.array_read", {"n x int64[]", "int64[1] = {0}"}, "limit")
      .op("pd_op.less_than", {"next", "limit"}, "again")
      .yields({"again", "next"})
      .has("count", "int64[] = {k}")
      .bounds("k", "1", "");
}

// Each turn replaces the carried value by the result of this op, in which it is called x.
GraphCase repeated(const char* initial, const char* op, const Texts& operands) {
  return GraphCase()
      .op("pd_op.while", {"bool[] = {1}", initial}, "y")
      .region({}, "x")
      .op(op, operands, "next")
      .yields({"bool[]", "next"});
}

TEST(While, OpensOnlyWhatItChanges) {
  repeated("float32[N, 4]", "pd_op.relu", "x").has("y", "float32[N, 4]");
  repeated("float32[1, 4]", "pd_op.add", {"x", "float32[N, 4]"}).has("y", "float32[N, 4]");
  repeated("float32[N, 4]", "pd_op.tile", {"x", "int64[2] = {2, 1}"}).has("y", "float32[k, 4]");
  repeated("float32[N, 4]", "pd_op.unsqueeze", {"x", "int64[1] = {0}"}).has("y", "float32[...]");
}

TEST(While, NeedsWhatItsSecondTurnNeedsOnlyIfThatRuns) {
  GraphCase()
      .op("pd_op.while", {"bool[] = {1}", "int64[] = {0}", "float32[1, 1, 3]"}, {"count", "y"})
      .region({}, {"i", "x"})
      .op("pd_op.increment", "i", "next")
      .attr("value", 1)
      .op("pd_op.bmm", {"x", "float32[1, 3, K]"}, "product")
      .op("pd_op.less_than", {"next", "int64[] = {N}"}, "again")
      .yields({"again", "next", "product"})
      .has("y", "float32[1, 1, K]")
      .needs_only("N == 1 or K == 3");
}

// With `grows`, no pass at any depth finds the shape unchanged.
GraphCase nested_loops(int depth, bool grows) {
  GraphCase graph;
  graph.value("x0", "float32[N, 4]");
  for (int level = 0; level < depth; ++level) {
    graph.op("pd_op.while", {"bool[]", "x" + std::to_string(level)}, "y" + std::to_string(level));
    graph.region({}, "x" + std::to_string(level + 1));
  }
  graph.op("pd_op.tile", {"x" + std::to_string(depth), grows ? "int64[2] = {2, 1}" : "int64[2] = {1, 1}"},
           "y" + std::to_string(depth));
  for (int level = depth; level > 0; --level) graph.yields({"bool[]", "y" + std::to_string(level)});
  return graph;
}

TEST(While, NestsDeeplyWithoutExponentialWork) {
  nested_loops(60, false).has("y0", "float32[N, 4]");
  nested_loops(2, true).has("y0", "float32[k, 4]");
  nested_loops(60, true).has("y0", "unknown");
}

TEST(While, RejectsMalformedOps) {
  OpCase("pd_op.while", {"bool[]", "float32[]"}).region({}, "x").yields("x").fails("must yield 2 values");
  OpCase("pd_op.while", {"bool[]"}).region().yields("bool[]").fails("one result for each carried value");
}

TEST(PyLayer, RunsItsForwardRegion) {
  OpCase("pd_op.pylayer", {})
      .region()
      .op("pd_op.bmm", {"float32[1, N, K]", "float32[1, 3, 5]"}, "y")
      .yields("y")
      .gives("float32[1, N, 5]")
      .needs_only("K == 3");
}

TEST(Select, FollowsTheMask) {
  OpCase("pd_op.select_input", {"int32[1] = {N - 1}", "float32[A]", "float32[B]"})
      .gives("float32[A if N == 1 else B]")
      .needs_only("N <= 2")
      .cross_check();
  OpCase("pd_op.select_output", {"int32[1] = {N}", "float32[A]"})
      .gives({"float32[A]", "float32[A]"})
      .needs_only("N == 1");
}

TEST(Assert, IsACondition) { with_conditions().op("pd_op.assert", {"wide", "()"}).outputs(0).needs_only("W > 20"); }

}  // namespace
}  // namespace symshape::control_flow_regions_test
