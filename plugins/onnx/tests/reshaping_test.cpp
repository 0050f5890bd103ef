#include "symshape/testing.hpp"

namespace symshape::onnx_reshaping {
namespace {

using testing::OpCase;

OpCase onnx_reshape(const char* input, const char* target) { return OpCase("ai.onnx.Reshape", {input, target}); }

TEST(OnnxReshape, CopiesZerosAndInfersMinusOne) {
  onnx_reshape("float32[A, B, 2, 3]", "int64[3] = {A, B, -1}").gives("float32[A, B, 6]").needs_nothing().cross_check();
  onnx_reshape("float32[A, B, 2, 3]", "int64[3] = {0, -1, 6}").gives("float32[A, B, 6]").needs_nothing();
  onnx_reshape("float32[A, B]", "int64[3] = {0, 4, -1}").gives("float32[A, 4, B // 4]").needs_only("B % 4 == 0");
  onnx_reshape("float32[A, B]", "int64[2] = {C, -1}").gives("float32[C, A*B // C]").needs_only("A*B % C == 0");
  onnx_reshape("float32[N, 4096]", "int64[3] = {1, 64, 64}").gives("float32[1, 64, 64]").needs_only("N == 1");
  onnx_reshape("float32[N, 1]", "int64[0]").gives("float32[]").needs_only("N == 1");
  onnx_reshape("int64[4] = {A, B, 0, 7}", "int64[2] = {-1, 2}").gives("int64[2, 2] = {A, B, 0, 7}");
}

TEST(OnnxReshape, DecidesComputedEntriesBySize) {
  onnx_reshape("float32[A, B]", "int64[2] = {C - 1, -1}")
      .gives("float32[A if C == 1 else C - 1, B if C == 1 else A*B // (C - 1)]")
      .cross_check();
  onnx_reshape("float32[A, 6]", "int64[2] = {C - 2, 3}").gives("float32[2*A, 3]").needs_only("C == 1 or C == 2*A + 2");
  onnx_reshape("float32[4, 6]", "int64[2] = {A - 2, B - 2}")
      .gives("float32[_, _]")
      .needs("A > 1 or B > 1")
      .cross_check();
}

TEST(OnnxReshape, KeepsTheRankOfAnUnknownTarget) {
  onnx_reshape("float32[A, B]", "int64[3]").gives("float32[?, ?, ?]");
  onnx_reshape("float32[A, 6]", "int64[2] = {?, 3}").gives("float32[2*A, 3]");
  onnx_reshape("float32[...]", "int64[3] = {A, -1, 0}").gives("float32[A, ?, ?]");
  onnx_reshape("float32[A, B]", "int64[R]").gives("float32[...]");
}

TEST(OnnxReshape, HandlesEmptyTensors) {
  onnx_reshape("float32[A, 6]", "int64[2] = {0, -1}").dim("A=0..").needs_only("A >= 1");
  onnx_reshape("float32[A, 6]", "int64[2] = {-1, 3}").dim("A=0..").gives("float32[2*A, 3]").needs_nothing();
  onnx_reshape("float32[A, 6]", "int64[3] = {A, -1, 2}")
      .attr("allowzero", 1)
      .dim("A=0..")
      .gives("float32[A, 3, 2]")
      .needs_nothing();
  onnx_reshape("float32[2, 0]", "int64[2] = {0, -1}").attr("allowzero", 1).gives("float32[0, 2]");
  onnx_reshape("float32[0, 3, 4]", "int64[3] = {3, 4, 0}").attr("allowzero", 1).gives("float32[3, 4, 0]");
}

TEST(OnnxReshape, RejectsBadTargets) {
  onnx_reshape("float32[2, 3]", "int64[1] = {5}").fails("as many elements");
  onnx_reshape("float32[2, 3]", "int64[2] = {-1, 4}").fails("must divide");
  onnx_reshape("float32[2, 3]", "int64[2] = {-1, -1}").fails("must not be negative");
  onnx_reshape("float32[6]", "int64[2] = {6, 0}").fails("no size to copy");
  onnx_reshape("float32[6]", "int64[] = {6}").fails("must be a vector");
}

TEST(OnnxFlatten, MakesAMatrix) {
  OpCase("ai.onnx.Flatten", "float32[A, B, C]").gives("float32[A, B*C]").cross_check();
  OpCase("ai.onnx.Flatten", "float32[A, B, C]").attr("axis", -1).gives("float32[A*B, C]");
  OpCase("ai.onnx.Flatten", "float32[A, B]").attr("axis", 2).gives("float32[A*B, 1]");
  OpCase("ai.onnx.Flatten", "float32[...]").gives("float32[?, ?]");
  OpCase("ai.onnx.Flatten", "float32[A, B]").attr("axis", 3).fails("out of range");
}

TEST(OnnxSqueeze, NeedsOnesAndNeverGuessesTheRank) {
  OpCase("ai.onnx.Squeeze", {"float32[A, B]", "int64[1] = {-1}"})
      .gives("float32[A]")
      .needs_only("B == 1")
      .cross_check();
  OpCase("ai.onnx.Squeeze", "int64[1] = {N}").version(11).attr("axes", {0}).gives("int64[] = {N}");
  OpCase("ai.onnx.Squeeze", "float32[1, A + 1, 1]").gives("float32[A + 1]");
  OpCase("ai.onnx.Squeeze", "float32[1, A]").gives("float32[...]");
}

TEST(OnnxUnsqueeze, PlacesAxesInTheResult) {
  OpCase("ai.onnx.Unsqueeze", {"float32[A, B]", "int64[2] = {-1, 1}"}).gives("float32[A, 1, B, 1]").cross_check();
  OpCase("ai.onnx.Unsqueeze", "int64[] = {N}").version(11).attr("axes", {0}).gives("int64[1] = {N}");
  OpCase("ai.onnx.Unsqueeze", {"float32[A]", "int64[2] = {0, -3}"}).fails("named twice");
  OpCase("ai.onnx.Unsqueeze", {"float32[A]", "int64[2]"}).gives("float32[?, ?, ?]");
  OpCase("com.microsoft.ExpandDims", {"float32[A]", "int32[] = {-1}"}).gives("float32[A, 1]");
}

TEST(OnnxTranspose, PermutesSizesAndElements) {
  OpCase("ai.onnx.Transpose", "float32[A, B, C]").attr("perm", {1, 2, 0}).gives("float32[B, C, A]").cross_check();
  OpCase("ai.onnx.Transpose", "int64[2, 3] = {A, B, C, 1, 2, 3}").gives("int64[3, 2] = {A, 1, B, 2, C, 3}");
  OpCase("ai.onnx.Transpose", "float32[A, B]").attr("perm", {0, 0}).fails("named twice");
  OpCase("ai.onnx.Transpose", "float32[A, B]").attr("perm", {0}).fails("must have rank 1");
}

}  // namespace
}  // namespace symshape::onnx_reshaping
