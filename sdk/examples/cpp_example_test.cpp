#include <symshape/testing.hpp>

using symshape::testing::OpCase;

TEST(CppExample, FoldStacksFrames) {
  OpCase("com.example.Fold", {"float32[N, T, 80]"})
      .attr("factor", 4)
      .gives("float32[N, T // 4, 320]")
      .needs_only("T % 4 == 0")
      .cross_check();
  OpCase("custom_op.fold", {"float32[N, 6, 80]"}).attr("factor", 4).fails("must be a multiple of factor");
}

TEST(CppExample, CanvasReadsItsOperandsElements) {
  OpCase("com.example.Canvas", {"uint8[N, 3, H, W]", "int64[2] = {0, 2*S}"}).gives("uint8[N, 3, H, 2*S]").cross_check();
  OpCase("custom_op.canvas", {"uint8[N, 3, H, W]", "int64[2] = {S - 1, 8}"})
      .gives("uint8[N, 3, H if S == 1 else S - 1, 8]");
  OpCase("com.example.Canvas", {"uint8[N, 3, H, W]", "int64[2] = {S - 1, T - 1}"}).needs_only("S > 1 or T > 1");
  OpCase("com.example.Canvas", {"uint8[N, 3, H, W]", "int64[1] = {8}"}).fails("two elements");
}

TEST(CppExample, ResampleMultipliesInFloat32) {
  OpCase("com.example.Resample", {"float32[N, T]"})
      .attr("rate", 0.7)
      .gives("float32[N, scale32(T, 0.7)]")
      .cross_check();
  OpCase("custom_op.resample", {"float32[T]"}).attr("rate", 0.0).fails("rate must be above 0");
}

TEST(CppExample, KeepRowsBoundsASizeThatDependsOnData) {
  OpCase("com.example.KeepRows", {"float32[N, 6]"})
      .gives({"float32[k, 6]", "int64[k]"})
      .bounds("k", "0", "N")
      .cross_check();
  OpCase("custom_op.keep_rows", {"float32[N, 6]"}).gives("float32[k, 6]");
}

TEST(CppExample, RowsMakesAListAndLastReadsOne) {
  OpCase("com.example.Rows", {"float32[N, C]"}).gives("N x float32[C]").cross_check();
  OpCase("custom_op.rows", {"float32[2, C]"}).gives("(float32[C], float32[C])");
  OpCase("com.example.Last", {"(float32[A], float32[B])"}).gives("float32[B]").cross_check();
  OpCase("com.example.Last", {"()"}).gives("none");
}

TEST(CppExample, CountWhileInfersANestedGraph) {
  OpCase("com.example.CountWhile", {})
      .region("test", "i")
      .op("ai.onnx.Less", {"i", "int64[] = {N + 2}"}, "more")
      .yields("more")
      .gives("int64[N + 2]");
}

TEST(CppExample, ReplacesABuiltInRule) {
  OpCase("ai.onnx.Det", {"float32[N, A, B]"}).gives("float32[N]").needs_only("A == 3 and B == 3").cross_check();
}
