// com.microsoft.nchwc: the ops of a model that ONNX Runtime's optimiser has saved. Their shapes stay [N, C, H, W], with
// C padded to whole blocks of 8 or 16, as the processor has it. Its convolution and pools are with the plain ones.
#include "symshape/rules/window.hpp"

namespace symshape::onnx_blocked {
namespace {

Dim padded_to(Dim channels, int64_t block) { return ceil_div(channels, block) * block; }

Cond is_padding_of(Dim padded, Dim channels) {
  return padded == padded_to(channels, 8) || padded == padded_to(channels, 16);
}

void reorder_input(Op& op) {
  const Image image = Image::of(op.input(0).with_rank(4), op.attr("channels_last").flag(false));
  op.require(image.channels % 4 == 0, "the channels must be a multiple of 4");
  const auto set_channels = [&](Dim channels) {
    op.set_output(0, Image{image.batch, channels, image.spatial}.shape(), op.input(0).dtype());
  };
  if (const Attribute padded = op.attr("symshape.padded_channels"); padded.present()) {
    op.require(is_padding_of(padded.integer(), image.channels), "the channels must pad to those of the next filter");
    return set_channels(padded.integer());
  }
  const Dim least = padded_to(image.channels, 8), most = padded_to(image.channels, 16);
  if ((least == most).proved()) return set_channels(least);
  set_channels(unknown_size(least, most));
  leave_open();
}

void reorder_output(Op& op) {
  const Image image = Image::of(op.input(0).with_rank(4));
  const Dim channels = op.attr("channels").integer();
  op.require(is_padding_of(image.channels, channels), "the input's channels must be the result's, padded to a block");
  op.set_output(0, Image{image.batch, channels, image.spatial, op.attr("channels_last").flag(false)}.shape(),
                op.input(0).dtype());
}

void upsample(Op& op) {
  Shape shape = op.input(0).with_rank(4);
  const Integers scales = op.attr("scales").integers();
  op.require(scales.size() == 4 && scales[0] == 1 && scales[1] == 1 && scales[2] >= 1 && scales[3] >= 1,
             "scales must be 1, 1 and two positive factors");
  op.require(shape[1] % 8 == 0, "the channels must be whole blocks");
  for (const int64_t axis : {2, 3}) shape[axis] *= scales[axis];
  op.set_output(0, shape, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("com.microsoft.nchwc.ReorderInput", reorder_input);
  registry.add("com.microsoft.nchwc.ReorderOutput", reorder_output);
  registry.add("com.microsoft.nchwc.Upsample", upsample);
}

}  // namespace symshape::onnx_blocked
