// Indices that a graph computes are proved in range, or are a condition, or are in doubt.
#include "symshape/testing.hpp"

namespace symshape::onnx_computed_indices_test {
namespace {

using testing::GraphCase;

constexpr const char* kZero = "int64[1] = {0}";
constexpr const char* kOne = "int64[1] = {1}";

// Has "rows", a column of P to P + S - 1, and "columns", a row of 0 to T - 1.
GraphCase positions() {
  GraphCase graph;
  graph.op("ai.onnx.Range", {"int64[] = {P}", "int64[] = {P + S}", "int64[] = {1}"}, "line")
      .op("ai.onnx.Unsqueeze", {"line", kOne}, "rows")
      .op("ai.onnx.Range", {"int64[] = {0}", "int64[] = {T}", "int64[] = {1}"}, "columns");
  return graph;
}

TEST(ComputedIndices, EachColumnOfTuplesHasItsOwnCondition) {
  positions()
      .op("ai.onnx.Expand", {"rows", "int64[2] = {S, T}"}, "all_rows")
      .op("ai.onnx.Expand", {"columns", "int64[2] = {S, T}"}, "all_columns")
      .op("ai.onnx.Unsqueeze", {"all_rows", "int64[1] = {-1}"}, "first")
      .op("ai.onnx.Unsqueeze", {"all_columns", "int64[1] = {-1}"}, "second")
      .op("ai.onnx.Concat", {"first", "second"}, "pairs")
      .attr("axis", -1)
      .op("ai.onnx.GatherND", {"bool[total, 16]", "pairs"})
      .needs_only("total >= P + S and T <= 16")
      .in_doubt(false);
}

TEST(ComputedIndices, ASliceOfARangeIsBoundedByWhatItTakes) {
  positions()
      .op("ai.onnx.Slice", {"columns", "int64[1] = {2}", "int64[1] = {-3}"}, "middle")
      .op("ai.onnx.Gather", {"float32[16]", "middle"})
      .needs_only("T <= 19")
      .in_doubt(false);
}

TEST(ComputedIndices, TheGreatestDistanceMustFitTheTable) {
  positions()
      .op("ai.onnx.Sub", {"rows", "columns"}, "offsets")
      .op("ai.onnx.Abs", "offsets", "distances")
      .op("ai.onnx.Gather", {"float32[16]", "distances"})
      .needs_only("P + S <= 16 and T - P <= 16")
      .in_doubt(false);
}

TEST(ComputedIndices, ClippedDataIsInRangeAndOtherDataIsInDoubt) {
  const auto shifted = [] { return GraphCase().op("ai.onnx.Add", {"int64[B, S]", "int64[] = {2}"}, "ids"); };
  shifted().op("ai.onnx.Gather", {"float32[16]", "ids"}).needs_nothing().in_doubt(true);
  shifted()
      .op("ai.onnx.Clip", {"ids", "int64[] = {0}", "int64[] = {15}"}, "clipped")
      .op("ai.onnx.Gather", {"float32[16]", "clipped"})
      .in_doubt(false);
}

TEST(ComputedIndices, ACountOfAMaskIsSafeOnlyWhileTheMaskIsShort) {
  const auto counted = [](const char* range) {
    return GraphCase()
        .op("ai.onnx.CastLike", {"bool[B, S]", "int64[]"}, "ones")
        .op("ai.onnx.CumSum", {"ones", "int64[] = {1}"}, "counts")
        .op("ai.onnx.Gather", {"float32[16]", "counts"})
        .dim(range);
  };
  counted("S=1..15").in_doubt(false);
  counted("S=1..16").needs_nothing().in_doubt(true);
}

TEST(ComputedIndices, EachRowOfNonZeroLiesOnItsOwnAxis) {
  const auto row_in = [](const char* table) {
    return GraphCase()
        .op("ai.onnx.NonZero", "bool[N, M]", "places")
        .op("ai.onnx.Gather", {"places", kZero}, "rows")
        .op("ai.onnx.Gather", {table, "rows"});
  };
  row_in("float32[N]").in_doubt(false);
  row_in("float32[M]").in_doubt(true);
}

// T5's buckets: a distance below 8 is its own, and the logarithm is used only from there on, where it is finite.
TEST(ComputedIndices, ASideOfAChoiceIsBoundedWhereItIsTaken) {
  const auto buckets = [](const char* limit) {
    return positions()
        .op("ai.onnx.Sub", {"rows", "columns"}, "offsets")
        .op("ai.onnx.Abs", "offsets", "distances")
        .op("ai.onnx.CastLike", {"distances", "float32[]"}, "reals")
        .op("ai.onnx.Div", {"reals", "float32[] = {8}"}, "ratios")
        .op("ai.onnx.Log", "ratios", "logarithms")
        .op("ai.onnx.CastLike", {"logarithms", "int64[]"}, "steps")
        .op("ai.onnx.Min", {"steps", "int64[] = {15}"}, "far")
        .op("ai.onnx.Less", {"distances", limit}, "is_near")
        .op("ai.onnx.Where", {"is_near", "distances", "far"}, "buckets")
        .op("ai.onnx.Gather", {"float32[16]", "buckets"});
  };
  buckets("int64[] = {8}").needs_nothing().in_doubt(false);
  buckets("int64[] = {0}").in_doubt(true);
}

TEST(ComputedIndices, OppositeTrendsMakeADoubtAndNoCondition) {
  positions()
      .op("ai.onnx.Sub", {"columns", "columns"}, "zeros")
      .op("ai.onnx.Gather", {"float32[16]", "zeros"})
      .needs_nothing()
      .in_doubt(true);
}

}  // namespace
}  // namespace symshape::onnx_computed_indices_test
