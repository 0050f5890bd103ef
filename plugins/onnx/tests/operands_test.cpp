// How the rules read flags and small operands, and what they make of empty tensors. Each expectation is from a run of
// ONNX Runtime.
#include "symshape/testing.hpp"

namespace symshape::onnx_operands_test {
namespace {

using testing::OpCase;

TEST(OnnxFlags, MostCountOnlyOneAsTrue) {
  OpCase("ai.onnx.ReduceSum", {"float32[A, B]", "int64[1] = {1}"}).attr("keepdims", 2).gives("float32[A]");
  OpCase("ai.onnx.ReduceSum", "float32[A, B]").attr("noop_with_empty_axes", 2).gives("float32[1, 1]");
  OpCase("ai.onnx.ArgMax", "float32[A, B]").attr("keepdims", -1).gives("int64[B]");
  OpCase("ai.onnx.MaxPool", "float32[1, 1, 5]")
      .attr("kernel_shape", {2})
      .attr("strides", {2})
      .attr("ceil_mode", 2)
      .gives("float32[1, 1, 2]");
  OpCase("ai.onnx.Reshape", {"float32[2, 3]", "int64[2] = {0, 3}"}).attr("allowzero", 2).gives("float32[2, 3]");
}

TEST(OnnxFlags, SomeTakeAnyNumberAndSomeOnlyZeroOrOne) {
  OpCase("ai.onnx.Gemm", {"float32[K, M]", "float32[K, N]"}).attr("transA", 2).gives("float32[M, N]");
  OpCase("ai.onnx.CumSum", {"float32[N]", "int64[] = {0}"}).attr("reverse", 2).fails("must be 0 or 1");
  OpCase("ai.onnx.Mod", {"int64[N]", "int64[N]"}).attr("fmod", 2).fails("must be 0 or 1");
}

TEST(OnnxOperands, VectorsMustHaveRankOne) {
  for (const char* op : {"ai.onnx.Tile", "ai.onnx.Squeeze", "ai.onnx.Split", "ai.onnx.TopK", "ai.onnx.ReduceSum"}) {
    OpCase(op, {"float32[1]", "int64[] = {0}"}).fails("must have rank 1");
  }
  OpCase("ai.onnx.Slice", {"float32[N]", "int64[] = {1}", "int64[1] = {3}"}).fails("must have rank 1");
  OpCase("ai.onnx.Pad", {"float32[N]", "int64[2, 1] = {1, 1}"}).fails("a vector or one row");
  OpCase("ai.onnx.Range", {"int64[1, 1] = {0}", "int64[] = {N}", "int64[] = {1}"}).fails("must be scalars");
}

TEST(OnnxOperands, ALengthThatIsAFormulaIsStillChecked) {
  OpCase("ai.onnx.Tile", {"float32[A, B]", "int64[R]"}).needs_only("R == 2");
}

TEST(OnnxOperands, WhatOnlyTheStandardAllowsIsInDoubt) {
  OpCase("ai.onnx.LRN", "float32[N, C, W]").gives("float32[N, C, W]").in_doubt(true);
  OpCase("ai.onnx.LRN", "float32[N, C, H, W]").in_doubt(false);
  const auto strided = [](const char* x) {
    return OpCase("ai.onnx.MaxPool", x).attr("kernel_shape", {1}).attr("strides", {3}).attr("auto_pad", "SAME_UPPER");
  };
  strided("float32[1, 1, 4]").gives("float32[1, 1, 2]").in_doubt(false);
  strided("float32[1, 1, 5]").gives("float32[1, 1, 2]").in_doubt(true);
  OpCase("ai.onnx.Conv", {"float32[1, 1, W]", "float32[1, 1, 3]"})
      .attr("auto_pad", "SAME_UPPER")
      .attr("dilations", {2})
      .in_doubt(true);
  OpCase("ai.onnx.Einsum", {"float32[A, B, C]", "float32[B, C]"}).attr("equation", "...a,...a->...").in_doubt(true);
  OpCase("ai.onnx.Einsum", {"float32[A, B, C]", "float32[C]"}).attr("equation", "...a,...a->...").in_doubt(false);
}

TEST(OnnxEmptyTensors, AreRefusedWhereTheKernelRefusesThem) {
  OpCase("ai.onnx.Pad", {"float32[N, 3]", "int64[4] = {0, 1, 0, 1}"})
      .dim("N=0..")
      .attr("mode", "wrap")
      .needs_only("N >= 1")
      .attr("mode", "edge")
      .needs_nothing();
  OpCase("ai.onnx.DFT", {"float32[B, N, 1]", "int64[] = {3}"}).dim("*=0..").needs_only("B == 0 or N >= 1");
  OpCase("ai.onnx.GRU", {"float32[T, B, 2]", "float32[1, 3, 2]", "float32[1, 3, 1]"})
      .attr("hidden_size", 1)
      .dim("*=0..")
      .needs_only("B >= 1");
  OpCase("ai.onnx.Einsum", "float32[N, N]")
      .dim("N=0..")
      .attr("equation", "ii->i")
      .in_doubt(true)
      .attr("equation", "ij->i")
      .in_doubt(false);
  OpCase("com.microsoft.CDist", {"float32[A, K]", "float32[B, K]"}).dim("*=0..").needs_only("K >= 1");
  OpCase("ai.onnx.RoiAlign", {"float32[N, 1, 2, 2]", "float32[R, 4]", "int64[R]"})
      .dim("*=0..")
      .needs_only("N >= 1 or R == 0");
  OpCase("com.microsoft.QLinearGlobalAveragePool", "uint8[N, C, W]").dim("*=0..").needs_only("W >= 1");
}

TEST(OnnxFusedOps, FollowTheirKernels) {
  OpCase("com.microsoft.Attention", {"float32[B, S, 4]", "float32[4, 20]", "float32[20]"})
      .attr("num_heads", 2)
      .attr("qkv_hidden_sizes", {4, 4, 12})
      .gives({"float32[B, S, 12]", "float32[2, B, 2, S, 6]"});
  OpCase("com.microsoft.FastGelu", {"float16[B, 3]", "float16[5, 1, 3]"}).gives("float16[5, B, 3]");
  OpCase("com.microsoft.FastGelu", {"float32[B, 3]", "float32[1, 3]"}).fails("must have rank 1");
  OpCase("ai.onnx.LayerNormalization", {"float16[B, 4]", "float32[4]"}).version(13).gives("float32[B, 4]");
}

}  // namespace
}  // namespace symshape::onnx_operands_test
