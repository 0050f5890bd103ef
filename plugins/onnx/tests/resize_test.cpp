#include "symshape/testing.hpp"

namespace symshape::onnx_resize {
namespace {

using testing::OpCase;

TEST(Resize, MultipliesInFloat32) {
  OpCase("ai.onnx.Resize", {"float32[N, C, H, W]", "none", "float32[4] = {1, 0.5, 2, 0.7}"})
      .gives("float32[N, C // 2, 2*H, scale32(W, 0.7)]")
      .needs_nothing()
      .cross_check();
  OpCase("ai.onnx.Resize", {"float32[10]", "none", "float32[1] = {0.7}"}).gives("float32[7]");
  OpCase("ai.onnx.Resize", {"float32[10]", "none", "float32[1] = {0}"}).fails("positive");
  OpCase("ai.onnx.Resize", {"float32[N, L]", "none", "float32[1] = {2}"}).fails("one scale for each axis");
}

TEST(Resize, RoundsAScaleThatIsComputed) {
  OpCase("ai.onnx.Resize", {"float32[N, H, W, D]", "none", "float32[4] = {K, 64 / H, ?, K * 0.7}"})
      .gives("float32[K*N, floor(f32(H*f32(64 / H))), ?, floor(f32(D*f32(K*f32(0.7))))]");
  OpCase("ai.onnx.Resize", {"float32[H]", "none", "float32[1] = {64 / H}"}).dim("H=47").gives("float32[63]");
}

TEST(Resize, RefusesScalesAsTheKernelDoes) {
  OpCase("ai.onnx.Resize", {"float32[H]", "none", "float32[1] = {P / 3}"}).dim("P=0..").needs_only("P >= 1");
  OpCase("ai.onnx.Resize", {"float32[H]", "none", "float32[1] = {inf}"}).fails("finite");
  OpCase("ai.onnx.Resize", {"float32[0, 3]", "none", "float32[2] = {2, 0.1}"}).gives("float32[0, 0]");
  OpCase("ai.onnx.Upsample", {"float32[H]", "float32[1] = {P / H}"}).version(9).needs_only("P >= H");
  OpCase("ai.onnx.Resize", {"float32[N, C, H, W]", "none", "float32[4] = {1, 2, 2, K}"})
      .attr("mode", "linear")
      .needs_only("K == 1");
}

TEST(Resize, ReadsTheOperandsOfItsVersion) {
  const char* scales = "float32[2] = {1, 2}";
  OpCase("ai.onnx.Upsample", {"float32[N, L]"}).version(7).attr("scales", {1.0, 2.0}).gives("float32[N, 2*L]");
  OpCase("ai.onnx.Upsample", {"float32[N, L]", scales}).version(9).gives("float32[N, 2*L]");
  OpCase("ai.onnx.Resize", {"float32[N, L]", scales}).version(10).gives("float32[N, 2*L]");
  OpCase("ai.onnx.Resize", {"float32[...]", "float32[0]", "float32[0]", "int64[2] = {A, B}"})
      .version(11)
      .gives("float32[A, B]");
  OpCase("ai.onnx.Resize", {"float32[N, L]", "none", scales, "int64[2] = {A, B}"}).fails("not both");
  OpCase("ai.onnx.Resize", {"float32[N, L]"}).fails("either scales or sizes");
}

TEST(Resize, StretchesToSizes) {
  OpCase resize("ai.onnx.Resize", {"float32[N, 3, H, W]", "none", "none", "int64[3] = {A, 5, M}"});
  resize.attr("axes", {-1, 2, 0}).gives("float32[M, 3, 5, A]").needs_nothing();
  OpCase(resize).attr("mode", "linear").needs_only("M == N");
  OpCase(resize).dim("A=0..").dim("W=0..").needs_only("A == 0 and W == 0 or A > 0 and W > 0");
  OpCase(resize).attr("axes", {1, -3, 0}).fails("repeat");
}

TEST(Resize, KeepsTheAspectRatio) {
  OpCase resize("ai.onnx.Resize", {"float32[N, 10, 5]", "none", "none", "int64[2] = {7, 7}"});
  resize.attr("axes", {1, 2}).attr("keep_aspect_ratio_policy", "not_larger").gives("float32[N, 7, 4]");
  resize.attr("keep_aspect_ratio_policy", "not_smaller").gives("float32[N, 14, 7]");
  OpCase("ai.onnx.Resize", {"float32[2, W]", "none", "none", "int64[2] = {1, 1000}"})
      .dim("W=1..100")
      .attr("keep_aspect_ratio_policy", "not_larger")
      .gives("float32[_, (W + 1) // 2]");
  // Float32 takes 11 * 13 / 22 for less than 6.5.
  OpCase("ai.onnx.Resize", {"float32[22, 11]", "none", "none", "int64[2] = {13, 100}"})
      .attr("keep_aspect_ratio_policy", "not_larger")
      .gives("float32[13, 6]");
  OpCase("ai.onnx.Resize", {"float32[3, W]", "none", "none", "int64[2] = {4, 1000}"})
      .dim("W=1..100")
      .attr("keep_aspect_ratio_policy", "not_larger")
      .gives("float32[_, (4*W + 1) // 3]");
}

}  // namespace
}  // namespace symshape::onnx_resize
