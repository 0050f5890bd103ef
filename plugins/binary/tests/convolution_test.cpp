#include "symshape/testing.hpp"

namespace symshape::binary_convolution {
namespace {

using testing::GraphCase;
using testing::OpCase;

TEST(Conv, KeepsShortFormulasThroughStrides) {
  GraphCase graph;
  graph.value("x0", "float32[N, 8, H, W]");
  for (int layer = 0; layer < 5; ++layer) {
    graph.op("pd_op.conv2d", {"x" + std::to_string(layer), "float32[8, 8, 3, 3]"}, "x" + std::to_string(layer + 1))
        .attr("strides", {2, 2})
        .attr("paddings", {1, 1});
  }
  graph.gives("float32[N, 8, (H + 31) // 32, (W + 31) // 32]").needs_nothing();
}

TEST(Conv, ChecksChannelsAndGroups) {
  OpCase("pd_op.conv2d", {"float32[N, H, W, C]", "float32[M, K, 1, 1]"})
      .attr("groups", 2)
      .attr("data_format", "NHWC")
      .gives("float32[N, H, W, M]")
      .needs_only("C == 2*K and M % 2 == 0")
      .cross_check();
  OpCase("pd_op.conv2d", {"float32[N, 3, H, W]", "float32[0, 3, 1, 1]"}).fails("at least one filter");
  OpCase("pd_op.depthwise_conv2d_bias", {"float32[N, 4, H, W]", "float32[4, 1, 1, 1]", "float32[B]"})
      .attr("groups", 4)
      .needs_only("B == 4");
}

TEST(Conv, DividesTowardZeroOnAShortInput) {
  OpCase("pd_op.depthwise_conv2d", {"float32[N, 1, H, 1]", "float32[1, 1, 3, 1]"})
      .attr("strides", {2, 1})
      .attr("dilations", {2, 1})
      .gives("float32[N, 1, (H - 3) // 2 if H >= 5 else 1 if H == 4 else 0, 1]")
      .needs_only("H >= 2")
      .cross_check();
}

TEST(Conv, PadsByAlgorithm) {
  OpCase conv("pd_op.conv3d", {"float32[N, 2, D, H, W]", "float32[4, 2, 3, 1, 3]"});
  conv.attr("strides", {1, 3, 1}).attr("paddings", {0, 1, 2, 3, 4, 5}).attr("dilations", {1, 1, 2});
  conv.gives("float32[N, 4, D - 1, (H + 7) // 3, W + 5]");
  conv.attr("padding_algorithm", "SAME").gives("float32[N, 4, D, (H + 2) // 3, W]").needs_nothing();
  conv.attr("padding_algorithm", "VALID").gives("float32[N, 4, D - 2, (H + 2) // 3, W - 4]");
}

TEST(Conv, RejectsBadAttributes) {
  const OpCase conv("pd_op.conv2d", {"float32[N, 2, H, W]", "float32[4, 2, 3, 3]"});
  OpCase(conv).attr("strides", {0, 1}).fails("strides must be positive");
  OpCase(conv).attr("dilations", {1, 0}).fails("dilations must be positive");
  OpCase(conv).attr("strides", {1, 1, 1}).fails("must have 2 entries");
  OpCase(conv).attr("paddings", {1, 1, 1}).fails("one or two entries");
  OpCase(conv).attr("groups", 0).fails("groups must be positive");
}

TEST(ConvTranspose, CoversItsWindows) {
  OpCase conv("pd_op.conv2d_transpose", {"float32[N, C, H, W]", "float32[4, 3, 3, 3]", "int64[0]"});
  conv.attr("strides", {2, 2}).attr("paddings", {1, 3}).attr("output_padding", {1, 0}).attr("groups", 2);
  conv.gives("float32[N, 6, 2*H, 2*W - 5]").needs_only("C == 4 and W >= 3").cross_check();
  conv.attr("padding_algorithm", "SAME").gives("float32[N, 6, 2*H + 1 - H % 2, 2*W - W % 2]");
  conv.attr("output_padding", {2, 0}).fails("output_padding");
}

TEST(ConvTranspose, CannotEmptyAChannelsLastImage) {
  OpCase("pd_op.conv2d_transpose", {"float32[N, H, W, 2]", "float32[2, 1, 1, 1]", "int64[0]"})
      .attr("paddings", {1, 0})
      .attr("data_format", "NHWC")
      .gives("float32[N, H - 2, W, 1]")
      .needs_only("H >= 3");
}

TEST(ConvTranspose, TakesAnOutputSizeWithinOneStride) {
  OpCase("pd_op.depthwise_conv2d_transpose", {"float32[N, 2, H, 4]", "float32[2, 1, 2, 1]", "int64[2] = {S, 4}"})
      .attr("strides", {2, 1})
      .gives("float32[N, 1, S, 4]")
      .needs_only("S // 2 == H");
  OpCase("pd_op.conv2d_transpose_bias", {"float32[N, 2, H, W]", "float32[2, 1, 2, 1]", "float32[1]", "int64[0]"})
      .gives("float32[N, 1, H + 1, W]");
  OpCase("pd_op.conv3d_transpose", {"float32[N, D, 2, 2, 3]", "float32[3, 5, 1, 1, 1]"})
      .attr("data_format", "NHWC")
      .attr("output_size", {6, 2, 2})
      .gives("float32[N, 6, 2, 2, 5]")
      .needs_only("D == 6");
}

TEST(RowConv, NeedsAFilterAsWide) {
  OpCase("pd_op.row_conv", {"float32[N, T, D]", "float32[3, E]"}).gives("float32[N, T, D]").needs_only("D == E");
}

}  // namespace
}  // namespace symshape::binary_convolution
