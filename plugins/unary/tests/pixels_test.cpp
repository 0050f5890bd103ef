#include "symshape/testing.hpp"

namespace symshape::unary_pixels {
namespace {

using testing::OpCase;

TEST(PixelShuffle, TradesChannelsForPixels) {
  OpCase("pd_op.pixel_shuffle", {"float32[N, C, H, W]"})
      .attr("upscale_factor", 2)
      .gives("float32[N, C // 4, 2*H, 2*W]")
      .needs_only("C % 4 == 0")
      .cross_check();
  OpCase("pd_op.pixel_unshuffle", {"float32[N, H, W, C]"})
      .attr("downscale_factor", 2)
      .attr("data_format", "NHWC")
      .gives("float32[N, H // 2, W // 2, 4*C]")
      .needs_only("H % 2 == 0 and W % 2 == 0")
      .cross_check();
}

TEST(Shuffles, KeepTheShape) {
  const char* image = "float32[N, C, H, W]";
  OpCase("pd_op.channel_shuffle", image).attr("groups", 3).gives(image).needs_only("C % 3 == 0");
  OpCase("pd_op.shuffle_channel", image).attr("group", 3).gives(image).needs_nothing();
  OpCase("pd_op.temporal_shift", image).attr("seg_num", 2).gives(image).needs_only("N % 2 == 0");
}

TEST(AffineGrid, HasAPointForEachPixel) {
  OpCase("pd_op.affine_grid", {"float32[N, R, K]", "int64[4] = {M, 3, H, W}"})
      .gives("float32[N, H, W, 2]")
      .needs_only("R >= 2 and K >= 3");
  OpCase("pd_op.affine_grid", {"float32[N, 3, 4]", "int64[5] = {N, 3, D, H, W}"}).gives("float32[N, D, H, W, 3]");
  OpCase("pd_op.affine_grid", {"float32[N, 2, 3]", "int64[5] = {N, 3, D, H, W}"}).fails("theta");
}

TEST(DecodeJpeg, KnowsOnlyTheChannels) {
  OpCase("pd_op.decode_jpeg", {"uint8[N]"}).attr("mode", "rgb").gives("uint8[3, ?, ?]");
  OpCase("pd_op.decode_jpeg", {"uint8[N]"}).gives("uint8[?, ?, ?]");
}

}  // namespace
}  // namespace symshape::unary_pixels
