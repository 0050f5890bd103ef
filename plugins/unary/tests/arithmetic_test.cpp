#include <string>

#include "symshape/testing.hpp"

namespace symshape::unary_arithmetic {
namespace {

using testing::OpCase;

TEST(Scale, ConvertsItsNumbersToTheDtype) {
  OpCase scale("pd_op.scale", {"int64[] = {N}", "float32[1] = {2.5}"});
  scale.attr("bias", 1.5).gives("int64[] = {2*N + 1}").cross_check();
  scale.attr("bias_after_scale", false).gives("int64[] = {2*N + 2}");
  OpCase("pd_op.scale", {"float32[] = {N}", "float32[1] = {0.5}"}).attr("bias", 1.0).gives("float32[] = {(N + 2) / 2}");
  OpCase("pd_op.scale_", {"float32[N, 3]", "float32[1]"}).gives("float32[N, 3]");
}

TEST(Cast, TruncatesFloats) {
  OpCase("pd_op.cast", {"float32[2] = {N / 4, -1.5}"}).attr("dtype", "int32").gives("int32[2] = {N // 4, -1}");
}

TEST(UnaryArithmetic, CarriesElements) {
  const std::string x = "float32[2] = {N / 2, -1.5}";
  OpCase("pd_op.floor", {x}).gives("float32[2] = {N // 2, -2}");
  OpCase("pd_op.ceil", {x}).gives("float32[2] = {(N + 1) // 2, -1}");
  OpCase("pd_op.trunc", {x}).gives("float32[2] = {N // 2, -1}");
  OpCase("pd_op.round", {x}).gives("float32[2] = {_, -2}").attr("decimals", 1).gives("float32[2] = {?, ?}");
  OpCase("pd_op.abs", {x}).gives("float32[2] = {N / 2, 1.5}");
  OpCase("pd_op.sign", {x}).gives("float32[2] = {1, -1}");
  OpCase("pd_op.relu", {x}).gives("float32[2] = {N / 2, 0}");
  OpCase("pd_op.square", {"int64[] = {N}"}).gives("int64[] = {N*N}");
  OpCase("pd_op.sqrt", {"float32[] = {49}"}).gives("float32[] = {7}");
  OpCase("pd_op.reciprocal", {"float32[] = {N}"}).gives("float32[] = {1 / N}");
  OpCase("pd_op.pow", {"int64[] = {N}"}).attr("y", 2.5).gives("int64[] = {N*N}");
  OpCase("pd_op.logical_not", {"int64[] = {N - 1}"}).gives("bool[] = {1 if N == 1 else 0}");
  OpCase("pd_op.bitwise_not", {"int64[] = {N}"}).gives("int64[] = {-N - 1}");
  OpCase("pd_op.increment_", {"int64[1] = {N}"}).attr("value", 2.0).gives("int64[1] = {N + 2}");
  OpCase("pd_op.increment", {"int64[K]"}).needs_only("K == 1");
}

TEST(Clip, NeedsOrderedBounds) {
  OpCase("pd_op.clip", {"int64[] = {N}", "float32[1] = {2}", "int64[] = {M}"})
      .gives("int64[] = {min(max(N, 2), M)}")
      .needs_only("M >= 2");
  OpCase("pd_op.clip", {"int64[] = {N}", "float32[1] = {2}", "float32[1] = {2147483520}"})
      .gives("int64[] = {max(N, 2)}");
}

TEST(ComplexViews, ChangeTheDtype) {
  for (const std::string name : {"abs", "angle", "real", "imag"}) {
    OpCase("pd_op." + name, {"complex128[N]"}).gives("float64[N]");
  }
  OpCase("pd_op.as_real", {"complex64[N]"}).gives("float32[N, 2]");
  OpCase("pd_op.as_complex", {"float64[N, K]"}).gives("complex128[N]").needs_only("K == 2");
}

}  // namespace
}  // namespace symshape::unary_arithmetic
