#include <string>

#include "symshape/testing.hpp"

namespace symshape::onnx_activations {
namespace {

using testing::OpCase;

TEST(Activations, KeepTheShapeAndDropTheElements) {
  for (const char* name : {"ai.onnx.Celu", "ai.onnx.Erf", "ai.onnx.Expm1", "ai.onnx.Log1p", "ai.onnx.ScaledTanh",
                           "ai.onnx.Sigmoid", "com.microsoft.Gelu", "com.microsoft.QuickGelu"}) {
    OpCase(name, {"float16[N, 3] = {1}"}).gives("float16[N, 3] = {?}").needs_nothing();
  }
  OpCase("ai.onnx.IsNaN", {"float32[N]"}).gives("bool[N]");
  OpCase("ai.onnx.IsInf", {"float32[...]"}).gives("bool[...]");
  OpCase("com.microsoft.IsAllFinite", {"float32[N]", "float32[M]"}).gives("bool[]");
}

TEST(Softmax, HasADefaultAxisForEachVersion) {
  for (const char* name : {"ai.onnx.Softmax", "ai.onnx.LogSoftmax", "ai.onnx.Hardmax"}) {
    OpCase(name, {"float32[N]"}).gives("float32[N]").version(11).fails("axis 1");
  }
}

TEST(Trilu, NeedsMatrices) {
  OpCase("ai.onnx.Trilu", {"bool[N, M]", "int64[K]"}).gives("bool[N, M]").needs_only("K == 1");
  OpCase("ai.onnx.Trilu", {"bool[N]"}).fails("rank");
}

TEST(ImageScaler, HasABiasForEachChannel) {
  OpCase("ai.onnx.ImageScaler", {"float32[N, C, H, W]"})
      .attr("bias", {0.5, 0.5, 0.5})
      .gives({"float32[N, 3, H, W]"})
      .needs_only("C == 3");
  OpCase("ai.onnx.ImageScaler", {"float32[N, C, H, W, 2]"}).gives({"float32[N, C, H, W]"});
  OpCase("ai.onnx.ImageScaler", {"float32[N, C, H]"}).fails("[batch, channels, height, width]");
}

TEST(Dropout, HasABoolMaskSinceOpset10) {
  OpCase("ai.onnx.Dropout", {"float32[N]", "float32[K]"}).gives({"float32[N]", "bool[N]"}).needs_only("K == 1");
  OpCase("ai.onnx.Dropout", {"float32[N]"}).version(7).gives({"float32[N]", "float32[N]"});
  OpCase("com.microsoft.BitmaskDropout", {"float32[N, 3]"}).gives({"float32[N, 3]", "uint32[(3*N + 31) // 32]"});
  OpCase("com.microsoft.BiasDropout", {"float32[N, C]", "float32[D]", "float32[M, C]"})
      .gives({"float32[N, C]", "bool[N, C]"})
      .needs_only("C == D and M == N");
  OpCase("com.microsoft.BitmaskBiasDropout", {"float32[N, 32]", "float32[M, 32]"})
      .gives({"float32[N, 32]", "uint32[N]"})
      .needs_only("M == N");
}

TEST(GatedUnits, DoNotBroadcast) {
  for (const char* name : {"ai.onnx.SwiGLU", "ai.onnx.GeGLU"}) {
    OpCase(name, {"float32[N, C]", "float32[M, C]"}).gives("float32[N, C]").needs_only("M == N");
  }
  OpCase("com.microsoft.SwiGLU", {"float32[N, C]"}).gives("float32[N, C // 2]").needs_only("C % 2 == 0");
  OpCase("com.microsoft.GatedAdd", {"float32[N, C]", "float32[N, D]", "float32[M, K]"})
      .gives("float32[N, C]")
      .needs_only("C == D and M == N and K == 1");
  OpCase("com.microsoft.GatedAdd", {"float32[N, C]", "float32[N, C]", "float32[N, K]", "float32[L, W]"})
      .needs_only("K == L and W == 1");
}

TEST(FusedBias, LiesAlongTheLastAxis) {
  for (const char* name : {"com.microsoft.BiasGelu", "com.microsoft.FastGelu"}) {
    OpCase(name, {"float32[N, C]", "float32[D]"}).gives("float32[N, C]").needs_only("C == D").cross_check();
    OpCase(name, {"float32[]"}).fails("rank");
  }
  OpCase("com.microsoft.BiasSplitGelu", {"float32[N, S, C]", "float32[D]"})
      .gives("float32[N, S, C // 2]")
      .needs_only("C == D and C % 2 == 0");
  OpCase("com.microsoft.BiasAdd", {"float32[N, S, C]", "float32[D]", "float32[N, T, C]"})
      .gives("float32[N, S, C]")
      .needs_only("C == D and S == T");
}

}  // namespace
}  // namespace symshape::onnx_activations
