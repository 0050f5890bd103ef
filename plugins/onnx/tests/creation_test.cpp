#include "symshape/testing.hpp"

namespace symshape::onnx_creation {
namespace {

using testing::OpCase;

TEST(Constant, HasEverySpelling) {
  OpCase("ai.onnx.Constant", {}).value_attr("value", "int32[2] = {4, -1}").gives("int32[2] = {4, -1}");
  OpCase("ai.onnx.Constant", {}).value_attr("sparse_value", "float32[3, 4]").gives("float32[3, 4]");
  OpCase("ai.onnx.Constant", {}).attr("value_int", 3).gives("int64[] = {3}");
  OpCase("ai.onnx.Constant", {}).attr("value_ints", {3, 4}).gives("int64[2] = {3, 4}");
  OpCase("ai.onnx.Constant", {}).attr("value_float", 0.5).gives("float32[] = {0.5}");
  OpCase("ai.onnx.Constant", {}).attr("value_floats", {0.5, 2.0}).gives("float32[2] = {0.5, 2}");
  OpCase("ai.onnx.Constant", {}).attr("value_string", "a").gives("string[]");
  OpCase("ai.onnx.Constant", {}).attr("value_strings", {"a", "b", "c"}).gives("string[3]");
  OpCase("ai.onnx.Constant", {}).fails("value");
}

TEST(ConstantOfShape, FillsAnySize) {
  OpCase fill("ai.onnx.ConstantOfShape", {"int64[2] = {N - 3, 2}"});
  fill.gives("float32[N - 3, 2] = {0}").needs_only("N >= 3");
  fill.value_attr("value", "int64[1] = {1}").gives("int64[N - 3, 2] = {1}");
  OpCase("ai.onnx.ConstantOfShape", {"int64[K]"}).gives("float32[...]");
  OpCase("ai.onnx.ConstantOfShape", {"int64[] = {3}"}).fails("vector");
}

TEST(Shape, ClampsItsBounds) {
  OpCase shape("ai.onnx.Shape", {"float32[N, 3, H]"});
  shape.gives("int64[3] = {N, 3, H}");
  shape.attr("start", -2).attr("end", 9).gives("int64[2] = {3, H}");
  shape.attr("end", -9).gives("int64[0]");
  OpCase("ai.onnx.Shape", {"float32[...]"}).gives("int64[?]");
  OpCase("ai.onnx.Size", {"float32[N, 3, H]"}).gives("int64[] = {3*N*H}");
}

TEST(Range, CountsItsSteps) {
  OpCase("ai.onnx.Range", {"int64[] = {A}", "int64[] = {B}", "int64[] = {3}"})
      .gives("int64[max((B - A + 2) // 3, 0)]")
      .cross_check();
  OpCase("ai.onnx.Range", {"int64[] = {N}", "int64[] = {0}", "int64[] = {-2}"}).gives("int64[(N + 1) // 2]");
  OpCase("ai.onnx.Range", {"int64[] = {N}", "int64[] = {N + 3}", "int64[] = {1}"})
      .gives("int64[3] = {N, N + 1, N + 2}");
  OpCase("ai.onnx.Range", {"float32[] = {0}", "float32[] = {N}", "float32[] = {0.5}"}).gives("float32[2*N]");
  OpCase("com.microsoft.Range", {"int32[] = {0}", "int32[] = {N}"}).gives("int32[N]");
  OpCase("ai.onnx.Range", {"int64[] = {0}", "int64[] = {9}", "int64[] = {N - 2}"}).needs_only("N != 2");
  OpCase("ai.onnx.Range", {"int64[K]", "int64[] = {9}", "int64[] = {1}"}).needs_only("K == 1");
}

TEST(Range, CountsFloatsInFloat64) {
  // 0.04 as a float32, which is a little less.
  OpCase("ai.onnx.Range", {"float32[] = {0}", "float32[] = {1}", "float32[] = {0.03999999910593033}"})
      .gives("float32[26]");
  OpCase("ai.onnx.Range", {"float32[] = {0}", "float32[] = {N}", "float32[] = {0.10000000149011612}"})
      .gives("float32[ceil(N / f32(0.1))]");
}

TEST(Windows, HaveTheGivenSize) {
  for (const char* name : {"ai.onnx.BlackmanWindow", "ai.onnx.HammingWindow", "ai.onnx.HannWindow"}) {
    OpCase(name, {"int64[] = {N}"}).gives("float32[N]").attr("output_datatype", 11).gives("float64[N]");
  }
}

TEST(Random, TakesItsDtypeFromAnAttributeOrTheInput) {
  for (const char* name : {"ai.onnx.RandomNormal", "ai.onnx.RandomUniform"}) {
    OpCase(name, {}).attr("shape", {2, 3}).gives("float32[2, 3]");
  }
  for (const char* name :
       {"ai.onnx.Bernoulli", "ai.onnx.RandomNormalLike", "ai.onnx.RandomUniformLike", "ai.onnx.EyeLike"}) {
    OpCase(name, {"float64[N, M]"}).gives("float64[N, M]").attr("dtype", 1).gives("float32[N, M]");
  }
  OpCase("ai.onnx.EyeLike", {"float32[N]"}).fails("rank 2");
  OpCase draw("ai.onnx.Multinomial", {"float32[N, C]"});
  draw.dim("C=0..").attr("sample_size", 4).gives("int32[N, 4]").needs_only("C >= 1");
  draw.attr("sample_size", 0).fails("sample_size");
}

}  // namespace
}  // namespace symshape::onnx_creation
