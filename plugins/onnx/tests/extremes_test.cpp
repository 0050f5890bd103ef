// The least and greatest of a tensor's elements, from the ops that make positions to those that look them up.
#include "symshape/testing.hpp"

namespace symshape::onnx_extremes_test {
namespace {

using testing::GraphCase;
using testing::OpCase;

constexpr const char* kPositions = "int64[S] from P to P + S - 1";

TEST(OnnxExtremes, ComeFromARange) {
  const auto range = [](const char* start, const char* limit, const char* step) {
    return OpCase("ai.onnx.Range", {start, limit, step});
  };
  range("int64[] = {P}", "int64[] = {P + S}", "int64[] = {1}").gives(kPositions).cross_check();
  range("int32[] = {1}", "int32[] = {N + 1}", "int32[] = {3}")
      .gives("int32[_] from 1 to 1 + (N - 1) // 3 * 3")
      .cross_check();
  range("int64[] = {N}", "int64[] = {0}", "int64[] = {-2}").gives("int64[_] from 2 - N % 2 to N").cross_check();
  range("int64[] = {0}", "int64[] = {N}", "int64[] = {M - 5}").cross_check();
}

TEST(OnnxExtremes, ComeFromTheRunningSumOfAFill) {
  OpCase sum("ai.onnx.CumSum", {"int64[B, S] = {2}", "int64[] = {-1}"});
  sum.gives("int64[B, S] from 2 to 2*S").cross_check();
  sum.attr("exclusive", 1).attr("reverse", 1).gives("int64[B, S] from 0 to 2*S - 2").cross_check();
  OpCase("ai.onnx.CumSum", {kPositions, "int64[] = {0}"}).gives("int64[S] from ? to ?");
  OpCase("ai.onnx.CumProd", {"int64[S] = {2}", "int64[] = {0}"}).gives("int64[S] from ? to ?");
}

TEST(OnnxExtremes, ComeFromASliceOfEvenlySpacedConstants) {
  const auto slice = [](const char* table, const char* start, const char* end, const char* step) {
    return OpCase("ai.onnx.Slice", {table, start, end, "int64[1] = {1}", step});
  };
  const char *even = "int64[1, 4] = {2, 5, 8, 11}", *zero = "int64[1] = {0}", *one = "int64[1] = {1}";
  slice(even, zero, "int64[1] = {S}", one).gives("int64[1, _] from 2 to 3*min(S, 4) - 1").cross_check();
  slice(even, "int64[1] = {S}", zero, "int64[1] = {-1}").gives("int64[1, _] from 5 to 2 + 3*min(S, 3)").cross_check();
  slice("int64[1, 4] = {2, 5, 9, 11}", zero, "int64[1] = {S}", one).gives("int64[1, _] from ? to ?");
  slice("int64[2, 2] = {0, 1, 2, 3}", zero, "int64[1] = {S}", one).gives("int64[2, _] from ? to ?");
  slice("int64[1, N] from 0 to N - 1", zero, "int64[1] = {S}", one).gives("int64[1, _] from ? to ?");
}

TEST(OnnxExtremes, SurviveOpsThatKeepEveryElement) {
  const std::pair<const char*, const char*> ops[] = {{"ai.onnx.Identity", "none"},
                                                     {"ai.onnx.Unsqueeze", "int64[1] = {0}"},
                                                     {"ai.onnx.Squeeze", "int64[1] = {0}"},
                                                     {"ai.onnx.Reshape", "int64[1] = {-1}"},
                                                     {"ai.onnx.Flatten", "none"},
                                                     {"ai.onnx.Transpose", "none"},
                                                     {"ai.onnx.Expand", "int64[2] = {B, 1}"},
                                                     {"ai.onnx.Tile", "int64[2] = {B, 2}"},
                                                     {"ai.onnx.CastLike", "int32[]"}};
  for (const auto& [op, argument] : ops) {
    GraphCase()
        .op(op, {"int64[1, S] from 0 to S - 1", argument}, "moved")
        .op("ai.onnx.Gather", {"float32[512, 8]", "moved"})
        .needs_only("S <= 512");
  }
}

TEST(OnnxExtremes, AreLostWhereElementsMayWrap) {
  OpCase narrow("ai.onnx.CastLike", {"int64[S] from 0 to S - 1", "uint8[]"});
  narrow.gives("uint8[S] from ? to ?").dim("S=1..256").gives("uint8[S] from 0 to S - 1");
  OpCase("ai.onnx.Add", {"int8[S] from 0 to 100", "int8[] = {100}"}).gives("int8[S] from ? to ?");
}

TEST(OnnxExtremes, FollowArithmeticWithAFill) {
  OpCase("ai.onnx.Add", {"int64[B, 1] = {2}", kPositions}).gives("int64[B, S] from P + 2 to P + S + 1");
  OpCase("ai.onnx.Sub", {kPositions, "int64[S] = {P}"}).gives("int64[S] from 0 to S - 1");
  OpCase("ai.onnx.Sub", {"int64[] = {P}", kPositions}).gives("int64[S] from 1 - S to 0");
  OpCase("ai.onnx.Mul", {"int64[] = {-2}", kPositions}).gives("int64[S] from 2 - 2*P - 2*S to -2*P");
  OpCase("ai.onnx.Mul", {kPositions, "int64[] = {N - 5}"}).gives("int64[S] from ? to ?");
  OpCase("ai.onnx.Add", {kPositions, "int64[S]"}).gives("int64[S] from ? to ?");
}

TEST(OnnxExtremes, AddUpOnlyWhereEveryPairMeets) {
  OpCase("ai.onnx.Sub", {"int64[N, 1] from 0 to N - 1", kPositions}).gives("int64[N, S] from 1 - P - S to N - 1 - P");
  OpCase("ai.onnx.Sub", {kPositions, kPositions}).gives("int64[S] from ? to ?");
}

TEST(OnnxExtremes, MustLieOnTheAxisThatTheyIndex) {
  OpCase("ai.onnx.Gather", {"float32[512, 8]", kPositions}).needs_only("P + S <= 512").cross_check();
  OpCase("ai.onnx.Gather", {"float32[512, 8]", kPositions}).dim("S=0..").needs_only("S == 0 or P + S <= 512");
  OpCase("ai.onnx.Gather", {"float32[T]", "int64[S] from -S to -1"}).needs_only("S <= T");
  OpCase("ai.onnx.Gather", {"float32[B*T]", "int64[B, S] from 0 to (B - 1)*T + S - 1"}).needs_only("S <= T");
  OpCase("ai.onnx.GatherElements", {"float32[512]", kPositions}).needs_only("P + S <= 512");
  OpCase("ai.onnx.GatherND", {"float32[512, 8]", "int64[S, 1] from 0 to S - 1"}).needs_only("S <= 512");
  OpCase("ai.onnx.GatherND", {"float32[512, 8]", "int64[S, 2] from 0 to 100"}).needs_nothing();
}

TEST(OnnxExtremes, AreWhatReducingEveryElementGives) {
  OpCase("ai.onnx.ReduceMax", kPositions).gives("int64[1] = {P + S - 1}");
  OpCase("ai.onnx.ReduceMin", kPositions).attr("keepdims", 0).gives("int64[] = {P}");
  OpCase("ai.onnx.ReduceMax", kPositions).dim("S=0..").gives("int64[1] = {?}");
  OpCase("ai.onnx.ReduceMax", {"int64[2, S] from 0 to S", "int64[1] = {1}"}).gives("int64[2, 1] = {?}");
}

// The first turn's positions are known. Those of the second come from data, and must not inherit their extremes.
TEST(OnnxExtremes, DoNotOutliveATurnOfALoop) {
  GraphCase()
      .op("ai.onnx.Loop", {"int64[] = {2}", "none", "int64[N] = {1}", "int64[0]"}, {"ones", "greatest"})
      .region("body", {"i", "going", "terms", "earlier"})
      .op("ai.onnx.CumSum", {"terms", "int64[] = {0}"}, "sums")
      .op("ai.onnx.ReduceMax", "sums", "latest")
      .op("ai.onnx.Concat", {"earlier", "latest"}, "all")
      .attr("axis", 0)
      .yields({"going", "int64[N]", "all"})
      .has("greatest", "int64[2] = {_, ?}");
}

TEST(OnnxExtremes, LimitOnlyTheBranchThatLooksThemUp) {
  GraphCase()
      .value("positions", kPositions)
      .op("ai.onnx.Greater", {"int64[] = {N}", "int64[] = {3}"}, "many")
      .op("ai.onnx.If", "many")
      .region("then_branch")
      .op("ai.onnx.Gather", {"float32[16]", "positions"}, "rows")
      .yields("rows")
      .region("else_branch")
      .yields("float32[S]")
      .needs_only("N <= 3 or P + S <= 16");
}

}  // namespace
}  // namespace symshape::onnx_extremes_test
