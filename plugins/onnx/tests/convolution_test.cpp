#include "symshape/testing.hpp"

namespace symshape::onnx_convolution {
namespace {

using testing::OpCase;

TEST(Conv, NeedsOneWindowToFit) {
  OpCase("ai.onnx.Conv", {"float32[N, C, H, W]", "float32[8, 2, 5, 3]", "float32[B]"})
      .attr("strides", {2, 1})
      .attr("dilations", {1, 2})
      .attr("pads", {0, 1, 1, 2})
      .attr("group", 2)
      .gives("float32[N, 8, H // 2 - 1, W - 1]")
      .needs_only("C == 4 and B == 8 and H >= 4 and W >= 2")
      .cross_check();
}

TEST(Conv, OpensASizeOnceItsStridesMultiplyPastAnyRealOne) {
  testing::GraphCase chain;
  chain.value("v0", "float32[N, 1, L]");
  for (int layer = 0; layer < 41; ++layer) {
    chain.op("ai.onnx.Conv", {"v" + std::to_string(layer), "float32[1, 1, 1]"}, "v" + std::to_string(layer + 1));
    chain.attr("strides", {2});
  }
  chain.has("v40", "float32[N, 1, (L - 1) // 1099511627776 + 1]").has("v41", "float32[N, 1, ?]");
}

TEST(Conv, PadsAutomatically) {
  OpCase conv("ai.onnx.Conv", {"float32[N, 1, L]", "float32[M, 1, K]"});
  conv.attr("kernel_shape", {3}).attr("strides", {2});
  conv.attr("auto_pad", "SAME_LOWER").gives("float32[N, M, (L + 1) // 2]").needs_only("K == 3");
  conv.attr("auto_pad", "VALID").gives("float32[N, M, (L - 1) // 2]");
  conv.attr("auto_pad", "SAME").fails("auto_pad");
}

TEST(Conv, TakesItsRankFromEitherOperand) {
  OpCase("ai.onnx.Conv", {"float32[...]", "float32[8, 2, 3]"}).gives("float32[?, 8, ?]");
  OpCase("ai.onnx.Conv", {"float32[...]", "float32[...]"}).gives("float32[...]");
  OpCase("ai.onnx.Conv", {"float32[N, 2]", "float32[8, 2]"}).fails("spatial axis");
}

TEST(Conv, HasFusedAndChannelsLastForms) {
  OpCase("com.microsoft.FusedConv", {"float32[N, 2, L]", "float32[8, 2, 1]", "none", "float32[N, 8, M]"})
      .gives("float32[N, 8, L]")
      .needs_only("M == L");
  OpCase("com.microsoft.NhwcConv", {"float32[N, H, W, 2]", "float32[8, 3, 1, 2]"}).gives("float32[N, H - 2, W, 8]");
  OpCase("com.microsoft.NhwcFusedConv", {"float16[N, H, W, 2]", "float16[8, 2, 3, 1]"})
      .gives("float16[N, H - 2, W, 8]");
}

TEST(Conv, HasQuantizedForms) {
  OpCase("ai.onnx.ConvInteger", {"uint8[N, 2, L]", "uint8[4, 2, 1]", "uint8[A]", "uint8[B]"})
      .gives("int32[N, 4, L]")
      .needs_only("A == 1 and B in (1, 4)");
  OpCase("com.microsoft.QLinearConv", {"uint8[N, L, 2]", "float32[]", "uint8[]", "int8[4, 2, 1]", "float32[S]",
                                       "int8[]", "float32[]", "uint8[]", "int32[B]"})
      .attr("channels_last", 1)
      .gives("uint8[N, L, 4]")
      .needs_only("S in (1, 4) and B == 4");
}

TEST(DeformConv, NeedsOffsetsForEachPlace) {
  OpCase("ai.onnx.DeformConv",
         {"float32[N, 2, H, 3]", "float32[4, 2, 2, 2]", "float32[M, P, A, 2]", "none", "float32[N, Q, A, 2]"})
      .attr("offset_group", 2)
      .gives("float32[N, 4, H - 1, 2]")
      .needs_only("M == N and P == 16 and Q == 8 and A == H - 1");
}

TEST(ConvTranspose, CoversItsWindows) {
  OpCase conv("ai.onnx.ConvTranspose", {"float32[N, C, H, W]", "float32[4, 3, 3, 1]", "float32[B]"});
  conv.attr("group", 2).attr("strides", {2, 3}).attr("output_padding", {1, 0});
  OpCase(conv)
      .attr("pads", {2, 0, 2, 0})
      .gives("float32[N, 6, 2*H - 2, 3*W - 2]")
      .needs_only("C == 4 and B == 6 and H >= 2")
      .cross_check();
  OpCase(conv).attr("auto_pad", "SAME_UPPER").gives("float32[N, 6, 2*H, 3*W - 2]");
  OpCase(conv).attr("output_shape", {8, 7}).gives("float32[N, 6, 8, 7]").needs("H >= 3 and W >= 3");
  OpCase(conv).attr("output_padding", {2, 0}).fails("output_padding");
  OpCase("com.microsoft.ConvTransposeWithDynamicPads", {"float32[N, 1, L]", "float32[1, 2, 3]", "int64[2] = {1, P}"})
      .gives("float32[N, 2, L + 1 - P]");
}

TEST(CausalConvWithState, CarriesWhatTheKernelReaches) {
  OpCase("ai.onnx.CausalConvWithState", {"float32[N, C, L]", "float32[D, 1, 4]", "none", "float32[N, C, P]"})
      .attr("dilation", 2)
      .gives({"float32[N, C, L]", "float32[N, C, 6]"})
      .needs_only("D == C and P == 6")
      .cross_check();
  OpCase conv("com.microsoft.CausalConvWithState", {"float32[N, L, C]", "float32[C, 1, K]"});
  conv.attr("channels_last", 1).gives({"float32[N, L, C]", "float32[N, K - 1, C]"});
  conv.attr("state_window", 2).gives({"float32[N, L, C]", "float32[...]"});
}

}  // namespace
}  // namespace symshape::onnx_convolution
