#include "symshape/testing.hpp"

namespace symshape::onnx_pooling {
namespace {

using testing::OpCase;

TEST(Pool, DividesTowardZeroOnAShortInput) {
  OpCase("ai.onnx.MaxPool", {"float32[N, C, L]"})
      .attr("kernel_shape", {6})
      .attr("strides", {2})
      .gives({"float32[N, C, L // 2 - 2 if L >= 6 else 1 if L == 5 else 0]", "int64[N, C, _]"})
      .needs_only("L >= 3")
      .cross_check();
}

TEST(Pool, DropsALastWindowThatStartsPastTheInput) {
  OpCase pool("ai.onnx.AveragePool", {"float32[N, C, H, W]"});
  pool.attr("kernel_shape", {1, 6}).attr("strides", {2, 2}).attr("ceil_mode", 1);
  pool.gives("float32[N, C, (H + 1) // 2, (W - 3) // 2]").needs_only("W >= 3").cross_check();
  pool.attr("auto_pad", "VALID").gives("float32[N, C, (H + 1) // 2, (W - 3) // 2]");
}

TEST(Pool, PadsToSameWithoutItsDilation) {
  OpCase("ai.onnx.LpPool", {"float32[N, C, H, W]"})
      .attr("kernel_shape", {3, 2})
      .attr("strides", {2, 1})
      .attr("dilations", {1, 3})
      .attr("auto_pad", "SAME_UPPER")
      .gives("float32[N, C, (H + 1) // 2, W - 2]");
}

TEST(Pool, MayHaveChannelsLast) {
  OpCase("com.microsoft.NhwcMaxPool", {"uint8[N, L, C]"}).attr("kernel_shape", {2}).gives("uint8[N, L - 1, C]");
  OpCase("com.microsoft.QLinearGlobalAveragePool", {"uint8[N, H, W, C]"})
      .attr("channels_last", 1)
      .gives("uint8[N, 1, 1, C]");
}

TEST(Pool, AcceptsOnlyAnEmptyBatch) {
  OpCase("ai.onnx.GlobalAveragePool", {"float32[N, C, L]"})
      .dim("N=0..")
      .dim("C=0..")
      .dim("L=0..")
      .gives("float32[N, C, 1]")
      .needs_only("N == 0 or C > 0 and L > 0");
  OpCase("ai.onnx.MaxPool", {"float32[N, C, L]"}).attr("kernel_shape", {0}).fails("kernel_shape");
}

TEST(MaxpoolWithMask, RepeatsTheMaskOverBatchAndChannelsAlone) {
  OpCase("com.microsoft.MaxpoolWithMask", {"float32[N, 3, 8]", "int32[A, B, W]"})
      .attr("kernel_shape", {2})
      .gives({"float32[N, 3, 7]"})
      .needs_only("W == 8");
  OpCase("com.microsoft.MaxpoolWithMask", {"float32[N, 3, 8]", "int32[1, 0, 8]"})
      .attr("kernel_shape", {2})
      .fails("must not be empty");
}

TEST(MaxUnpool, CoversItsWindowsOrTheRequestedShape) {
  OpCase("ai.onnx.MaxUnpool", {"float32[N, C, L]", "int64[N, C, M]"})
      .attr("kernel_shape", {2})
      .attr("strides", {2})
      .gives("float32[N, C, 2*L]")
      .needs_only("L == M")
      .cross_check();
  OpCase("ai.onnx.MaxUnpool", {"float32[N, C, L]", "int64[N, C, L]", "int64[3] = {M, C, S}"})
      .attr("kernel_shape", {2})
      .gives("float32[N, C, S]")
      .needs_only("M == N and S > L");
  OpCase("ai.onnx.MaxUnpool", {"float32[N, C, L]", "int64[N, C, L]"})
      .attr("kernel_shape", {3})
      .attr("pads", {1, 2})
      .gives("float32[N, C, L - 1]")
      .needs_only("L >= 2");
}

TEST(MaxPool, DividesInFloat32InCeilMode) {
  OpCase("ai.onnx.MaxPool", {"float32[1, 1, 100000007]"})
      .attr("kernel_shape", {3})
      .attr("strides", {2})
      .attr("ceil_mode", 1)
      .gives("float32[1, 1, 50000001]");
}

TEST(Col2Im, NeedsAColumnForEachPlace) {
  OpCase("ai.onnx.Col2Im", {"float32[N, K, L]", "int64[2] = {H, 3}", "int64[2] = {2, 2}"})
      .gives("float32[N, K // 4, H, 3]")
      .needs_only("K % 4 == 0 and L == 2*H - 2")
      .cross_check();
}

}  // namespace
}  // namespace symshape::onnx_pooling
