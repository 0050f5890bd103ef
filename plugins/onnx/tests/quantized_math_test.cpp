#include "symshape/testing.hpp"

namespace symshape::onnx_quantized_math {
namespace {

using testing::OpCase;

constexpr const char* kScale = "float32[]";
constexpr const char* kZero = "uint8[]";

TEST(QuantizedMatMul, MultipliesAsMatMulDoes) {
  OpCase("ai.onnx.MatMulInteger", {"uint8[B, M, K]", "int8[L, N]", kZero, "int8[Z]"})
      .gives("int32[B, M, N]")
      .needs_only("K == L and (Z == 1 or Z == N)")
      .cross_check();
  OpCase("ai.onnx.QLinearMatMul", {"uint8[M, K]", kScale, kZero, "uint8[B, K, N]", kScale, kZero, kScale, "int8[]"})
      .gives("int8[B, M, N]");
  OpCase("com.microsoft.MatMulIntegerToFloat",
         {"uint8[M, K]", "int8[K, N]", "float16[]", "float16[]", "none", "none", "float16[C]"})
      .gives("float16[M, N]")
      .needs_only("C == N");
  OpCase("com.microsoft.DynamicQuantizeMatMul", {"float32[B, M, K]", "int8[K, N]", "float32[S]"})
      .gives("float32[B, M, N]")
      .needs_only("broadcastable(S, N)");
  OpCase("com.microsoft.MatMulInteger16", {"int16[M, K]", "uint16[K, N]"}).gives("int32[M, N]");
}

TEST(QuantizedMatMul, ReadsAPackedWeightsShapeFromAttributes) {
  OpCase("com.microsoft.MatMulNBits", {"float16[B, M, K]", "uint8[5, 2, 8]", "float16[10]"})
      .attr("K", 32)
      .attr("N", 5)
      .attr("block_size", 16)
      .gives("float16[B, M, 5]")
      .needs_only("K == 32");
  OpCase bnb("com.microsoft.MatMulBnb4", {"float32[M, K]", "uint8[80]", "float32[10]"});
  bnb.attr("K", 32).attr("N", 5).attr("block_size", 16).gives("float32[M, 5]").needs_only("K == 32");
  bnb.attr("transB", 0).gives("float32[M, 32]").needs_only("K == 5");
  OpCase("com.microsoft.MatMulFpQ4", {"float32[M, 32]", "uint8[100]", "int64[2] = {32, 5}"}).gives("float32[M, 5]");
}

TEST(QGemm, IsFloatWithoutAZeroPoint) {
  OpCase("com.microsoft.QGemm", {"uint8[M, K]", kScale, kZero, "uint8[N, L]", kScale, kZero, "int32[C]"})
      .attr("transB", 1)
      .gives("float32[M, N]")
      .needs_only("K == L and (C == 1 or C == N)");
  OpCase("com.microsoft.QGemm", {"uint8[K, M]", kScale, kZero, "uint8[K, N]", kScale, kZero, "none", kScale, kZero})
      .attr("transA", 1)
      .gives("uint8[M, N]");
}

TEST(QLinear, Broadcasts) {
  OpCase("com.microsoft.QLinearAdd", {"uint8[N, 1]", kScale, kZero, "uint8[L]", kScale, kZero, kScale})
      .gives("uint8[N, L]");
  OpCase("com.microsoft.QLinearWhere", {"bool[B, 1, 1]", "uint8[N, 1]", kScale, kZero, "uint8[L]"})
      .gives("uint8[B, N, L]");
  OpCase("com.microsoft.MulInteger", {"uint8[N]", kZero, "uint8[4]"}).gives("int32[4]").needs_only("N in (1, 4)");
  OpCase("com.microsoft.QLinearSigmoid", {"int8[N, L]", kScale}).gives("int8[N, L]");
}

TEST(QLinear, JoinsAndReduces) {
  OpCase("com.microsoft.QLinearConcat", {kScale, kZero, "uint8[N, A]", kScale, kZero, "uint8[M, B]", kScale, kZero})
      .attr("axis", -1)
      .gives("uint8[N, A + B]")
      .needs_only("M == N");
  OpCase("com.microsoft.QLinearReduceMean", {"uint8[N, C, L]", kScale})
      .attr("axes", {-1})
      .attr("keepdims", 0)
      .gives("uint8[N, C]");
}

TEST(QuantizedMatMul, HoldsAPackedWeightToItsAttributes) {
  OpCase("com.microsoft.MatMulNBits", {"float32[M, 20]", "uint8[4, A, B]", "float32[S]", "uint8[4, Z]"})
      .attr("K", 20)
      .attr("N", 4)
      .attr("block_size", 16)
      .needs_only("A == 2 and B == 8 and S == 8 and Z == 1")
      .cross_check();
  OpCase("com.microsoft.MatMulBnb4", {"float32[M, 16]", "uint8[W]", "float32[S]"})
      .attr("K", 16)
      .attr("N", 4)
      .attr("block_size", 16)
      .needs_only("W >= 32 and S >= 4");
}

}  // namespace
}  // namespace symshape::onnx_quantized_math
