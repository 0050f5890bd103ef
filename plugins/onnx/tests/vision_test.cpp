#include "symshape/testing.hpp"

namespace symshape::onnx_vision {
namespace {

using testing::OpCase;

TEST(DepthToSpace, TradesChannelsForPixels) {
  OpCase("ai.onnx.DepthToSpace", {"float32[N, C, H, W]"})
      .attr("blocksize", 2)
      .gives("float32[N, C // 4, 2*H, 2*W]")
      .needs_only("C % 4 == 0");
  OpCase("ai.onnx.SpaceToDepth", {"float32[N, C, H, W]"})
      .attr("blocksize", 3)
      .gives("float32[N, 9*C, H // 3, W // 3]")
      .needs_only("H % 3 == 0 and W % 3 == 0");
}

TEST(GridSample, NeedsPixelsToSample) {
  OpCase("ai.onnx.GridSample", {"float32[N, C, H, W]", "float32[M, A, B, K]"})
      .dim("H=0..")
      .gives("float32[N, C, A, B]")
      .needs_only("N == M and K == 2 and H > 0");
}

TEST(AffineGrid, HasAPointForEachPixel) {
  OpCase("ai.onnx.AffineGrid", {"float32[N, R, K]", "int64[4] = {M, 3, H, W}"})
      .dim("H=0..")
      .gives("float32[N, H, W, 2]")
      .needs_only("M == N and R == 2 and K == 3 and H > 0");
  OpCase("ai.onnx.AffineGrid", {"float32[N, 3, 4]", "int64[?]"}).gives("float32[N, ?, ?, ?, 3]");
}

TEST(RoiAlign, HasAResultForEachRegion) {
  OpCase("ai.onnx.RoiAlign", {"float32[N, C, H, W]", "float32[R, K]", "int64[I]"})
      .attr("output_height", 7)
      .gives("float32[R, C, 7, 1]")
      .needs_only("K == 4 and I == R")
      .cross_check();
  OpCase("ai.onnx.MaxRoiPool", {"float32[N, C, H, W]", "float32[R, K]"})
      .attr("pooled_shape", {2, 3})
      .gives("float32[R, C, 2, 3]")
      .needs_only("K == 5");
  OpCase("com.microsoft.CropAndResize", {"float32[N, C, H, W]", "float32[R, 4]", "int32[R]", "int32[2] = {A, 3}"})
      .gives("float32[R, C, A, 3]");
}

TEST(NonMaxSuppression, BoundsItsCount) {
  OpCase("ai.onnx.NonMaxSuppression", {"float32[N, M, K]", "float32[B, 2, L]", "int64[1] = {3}"})
      .gives("int64[k, 3]")
      .bounds("k", "0", "2 * N * min(M, 3)")
      .needs_only("K == 4 and B == N and L == M");
  OpCase("ai.onnx.NonMaxSuppression", {"float32[1, M, 4]", "float32[1, 1, M]", "int64[] = {9223372036854775807}"})
      .gives("int64[k, 3]")
      .bounds("k", "0", "M");
  OpCase("ai.onnx.NonMaxSuppression", {"float32[1, M, 4]", "float32[1, 1, M]"}).gives("int64[0, 3]");
}

TEST(ImageDecoder, KnowsOnlyTheChannels) {
  OpCase("ai.onnx.ImageDecoder", {"uint8[N]"})
      .gives("uint8[?, ?, 3]")
      .attr("pixel_format", "Grayscale")
      .gives("uint8[?, ?, 1]");
}

}  // namespace
}  // namespace symshape::onnx_vision
