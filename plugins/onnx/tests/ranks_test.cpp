// Ranks that depend on a size.
#include "symshape/testing.hpp"

namespace symshape::onnx_ranks_test {
namespace {

using testing::GraphCase;

GraphCase squeezed() { return GraphCase().op("ai.onnx.Squeeze", "float32[N, 8, 1]", "x"); }

TEST(RankBySize, IsSettledByAnOpThatTakesOneRank) {
  squeezed()
      .op("ai.onnx.Transpose", "x", "y")
      .attr("perm", {1, 0})
      .has("y", "float32[8, N]")
      .has("x", "float32[N, 8]")
      .needs_only("N >= 2")
      .in_doubt(false);
}

TEST(RankBySize, EndsWhereBothCasesComeToOneRank) {
  squeezed()
      .op("ai.onnx.Relu", "x", "active")
      .op("ai.onnx.Reshape", {"active", "int64[2] = {-1, 4}"}, "y")
      .has("active", "float32[...]")
      .has("y", "float32[2*N, 4]")
      .needs_nothing()
      .in_doubt(false);
}

TEST(RankBySize, KeepsEachCasesConditionsAndShape) {
  squeezed()
      .op("ai.onnx.Shape", "x", "sizes")
      .op("ai.onnx.Gather", {"sizes", "int64[] = {0}"}, "first")
      .op("ai.onnx.Add", {"x", "float32[3, 8]"}, "y")
      .has("first", "int64[] = {8 if N == 1 else N}")
      .has("y", "float32[3, 8]")
      .needs_only("N == 1 or N == 3");
}

TEST(RankBySize, ComesFromABranch) {
  GraphCase()
      .value("x", "float32[B, 16, T]")
      .op("ai.onnx.Equal", {"int64[] = {T}", "int64[] = {1}"}, "is_one")
      .op("ai.onnx.If", "is_one", "maybe_squeezed")
      .region("then_branch")
      .op("ai.onnx.Squeeze", {"x", "int64[1] = {2}"}, "squeezed")
      .yields("squeezed")
      .region("else_branch")
      .yields("x")
      .op("ai.onnx.Transpose", "maybe_squeezed", "y")
      .attr("perm", {1, 0})
      .has("y", "float32[16, B]")
      .needs_only("T == 1");
}

}  // namespace
}  // namespace symshape::onnx_ranks_test
