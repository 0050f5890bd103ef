#include "symshape/testing.hpp"

namespace symshape::onnx_selection {
namespace {

using testing::OpCase;

TEST(OnnxTopK, NeedsEnoughElements) {
  OpCase("ai.onnx.TopK", {"float32[A, B]", "int64[1] = {K}"})
      .gives({"float32[A, K]", "int64[A, K]"})
      .needs_only("K <= B")
      .cross_check();
  OpCase("ai.onnx.TopK", "float32[A, B]")
      .version(9)
      .attr("k", 3)
      .attr("axis", 0)
      .gives({"float32[3, B]", "int64[3, B]"})
      .needs_only("A >= 3");
}

TEST(OnnxNonZero, IsBoundedAndFoldsConstants) {
  OpCase("ai.onnx.NonZero", "float32[M, N]").gives("int64[2, k]").bounds("k", "0", "M*N");
  OpCase("ai.onnx.NonZero", "int64[2, 2] = {0, N, 3, 0}").gives("int64[2, 2] = {0, 1, 1, 0}");
  OpCase("ai.onnx.NonZero", "int64[3] = {0, ?, 3}").gives("int64[1, k]").bounds("k", "1", "2");
  OpCase("ai.onnx.NonZero", "int64[N] = {1}").gives("int64[1, N]");
  OpCase("ai.onnx.NonZero", "int64[M, N] = {0}").gives("int64[2, 0]");
  OpCase("ai.onnx.NonZero", "int64[] = {5}").gives("int64[1, 1] = {0}");
}

TEST(OnnxCompress, LooksAtTheShorterOfMaskAndAxis) {
  OpCase("ai.onnx.Compress", {"float32[A, B]", "bool[N]"})
      .attr("axis", -1)
      .gives("float32[A, k]")
      .bounds("k", "0", "min(B, N)")
      .needs_nothing();
  OpCase("ai.onnx.Compress", {"int64[2, 2] = {A, B, C, D}", "bool[3] = {0, 1, 1}"}).gives("int64[2] = {B, C}");
}

TEST(OnnxUnique, SharesOneCount) {
  OpCase("ai.onnx.Unique", "float32[A, B]")
      .gives({"float32[k]", "int64[k]", "int64[A*B]", "int64[k]"})
      .bounds("k", "1", "A*B");
  OpCase("ai.onnx.Unique", "float32[A, B]")
      .attr("axis", -1)
      .gives({"float32[A, k]", "int64[k]", "int64[B]", "int64[k]"});
  OpCase("com.microsoft.Unique", "float32[A]").gives({"float32[k]", "int64[A]", "int64[k]"});
  OpCase("com.microsoft.Unique", "float32[A, B]").fails("must have rank 1");
}

}  // namespace
}  // namespace symshape::onnx_selection
