// Convolutions: plain, transposed, deformable, causal, fused and quantized.
#include <algorithm>

#include "common/cost.hpp"
#include "common/expect.hpp"
#include "onnx/operands.hpp"
#include "onnx/windows.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::onnx_convolution {
namespace {

using onnx::AutoPad;

struct Operands {
  Image image;
  Image filter;
};

enum class Layout { channels_first, image_last, image_and_filter_last };

// Also gives the result its dtype if no rank is known.
Operands read_operands(Op& op, int64_t filter_index, DType dtype, Layout layout = Layout::channels_first) {
  const Value x = op.input(0), w = op.input(filter_index);
  if (!x.has_rank() && !w.has_rank()) op.set_output(0, Value::unranked(dtype));
  const int64_t rank = (x.has_rank() ? x : w).rank();
  op.require(rank >= 3, "the input must have a batch, channels and at least one spatial axis");
  Operands operands{Image::of(x.with_rank(rank), layout != Layout::channels_first),
                    Image::of(w.with_rank(rank), layout == Layout::image_and_filter_last)};
  if (const Attribute declared = op.attr("kernel_shape"); declared.present()) {
    Shape sizes = to_shape(declared.integers());
    require_same_shape(op, operands.filter.spatial, sizes, "the filter must have the sizes in kernel_shape");
    operands.filter.spatial = std::move(sizes);
  }
  return operands;
}

void require_bias(Op& op, int64_t index, const Image& result) {
  require_optional_shape(op, op.input(index), {result.channels},
                         "the bias must have one entry for each output channel");
}

Image convolve(Op& op, const Operands& operands, Overhang overhang = Overhang::drop) {
  auto [image, filter] = operands;
  image.channels = images::convolved_channels(op, image.channels, filter, op.attr("group").integer(1));
  const AutoPad mode = onnx::auto_pad(op);
  Windows windows = onnx::padded_windows(op, filter.spatial, mode);
  for (int64_t axis = 0; axis < windows.size() && mode == AutoPad::same; ++axis) {
    windows[axis].pad_after = same_padding(op, image.spatial[axis], windows[axis]);
  }
  image.spatial = count_windows(op, std::move(image.spatial), windows, overhang);
  cost::convolution(op, image, filter);
  return std::move(image);
}

bool pads_same_with_dilation(Op& op) {
  const Integers dilations = op.attr("dilations").integers({});
  return onnx::auto_pad(op) == AutoPad::same &&
         std::any_of(dilations.begin(), dilations.end(), [](int64_t dilation) { return dilation != 1; });
}

void set_convolved(Op& op, const Image& result, DType dtype) {
  op.set_output(0, result.shape(), dtype);
  onnx::note_runtime_limit(op, !pads_same_with_dilation(op));
}

// The fused forms add a fourth operand to the result.
template <Layout layout>
void conv(Op& op) {
  const DType dtype = op.input(0).dtype();
  const Image result = convolve(op, read_operands(op, 1, dtype, layout));
  require_bias(op, 2, result);
  const Shape shape = result.shape();
  if (op.input_count() > 3 && op.input(3).present()) {
    require_same_shape(op, op.input(3).with_rank(shape.size()), shape, "the addend must have the result's shape");
  }
  set_convolved(op, result, dtype);
}

// A first layer may read a few plain channels.
void blocked_conv(Op& op) {
  const Dim channels = op.input(0).with_rank(4)[1];
  op.require(channels < 16 || channels % 8 == 0, "the channels must be whole blocks, or fewer than one");
  conv<Layout::channels_first>(op);
}

// A scale or zero point: one for the tensor, or one for each of `channels`.
void require_quantizer(Op& op, int64_t index, Dim channels) {
  const Value value = op.input(index);
  if (!value.has_rank()) return;
  const Dim count = product(value.shape());
  op.require(value.rank() <= 1 && (count == 1 || count == channels),
             "a scale or zero point must be a single number, or for the filter one for each output channel");
}

void conv_integer(Op& op) {
  const Image result = convolve(op, read_operands(op, 1, DType::int32));
  require_quantizer(op, 2, 1);
  require_quantizer(op, 3, result.channels);
  set_convolved(op, result, DType::int32);
}

void qlinear_conv(Op& op) {
  const DType dtype = op.input(7).dtype();
  const Layout layout = op.attr("channels_last").flag(false) ? Layout::image_last : Layout::channels_first;
  const Image result = convolve(op, read_operands(op, 3, dtype, layout));
  for (const int64_t index : {1, 2, 6, 7}) require_quantizer(op, index, 1);
  for (const int64_t index : {4, 5}) require_quantizer(op, index, result.channels);
  require_bias(op, 8, result);
  set_convolved(op, result, dtype);
}

void deform_conv(Op& op) {
  const DType dtype = op.input(0).dtype();
  const Operands operands = read_operands(op, 1, dtype);
  const int64_t groups = op.attr("offset_group").integer(1);
  images::require_groups_divide(op, operands.image.channels, groups);
  const Image result = convolve(op, operands, Overhang::truncate);
  op.require(result.channels >= 1, "there must be a filter");
  op.require(!is_empty(operands.image.spatial) || is_empty(result.shape()), "the input's spatial sizes must not be 0");
  const Dim positions = groups * product(operands.filter.spatial);
  images::require_deformation(op, op.input(2), result, positions * result.spatial.size());
  require_bias(op, 3, result);
  if (op.input(4).present()) images::require_deformation(op, op.input(4), result, positions);
  for (const Value& field : {op.input(2), op.input(4)}) {
    if (field.has_rank()) op.require(field.shape()[0] == result.batch, "offsets and mask must match the input's batch");
  }
  op.set_output(0, result.shape(), dtype);
}

void transpose(Op& op, const Operands& operands, const Windows& windows, int64_t bias) {
  auto [image, filter] = operands;
  const int64_t groups = op.attr("group").integer(1), axes = windows.size();
  images::require_groups_divide(op, image.channels, groups);
  image.channels = images::transposed_channels(op, image.channels, filter, groups);
  cost::convolution(op, image, filter);
  require_bias(op, bias, image);
  const Integers extra = images::per_axis(op, "output_padding", axes, 0);
  const Integers requested = op.attr("output_shape").integers({});
  op.require(requested.empty() || requested.size() == axes || requested.size() == axes + 2,
             "output_shape must have one entry for each spatial axis");
  for (int64_t axis = 0; axis < axes; ++axis) {
    const Window& window = windows[axis];
    Dim& size = image.spatial[axis];
    const Dim covered = cover_windows(op, size, window), padding = images::output_padding(op, extra[axis], window);
    if (!requested.empty()) {
      op.require(size >= 1, "with output_shape, the input's spatial sizes must not be 0");
      // The pads are whatever gives that size, but they cannot be negative.
      size = requested[axis - axes];
      op.require(size < covered + window.pad_before + window.pad_after + window.stride,
                 "the input is too small for output_shape");
    } else {
      size = onnx::auto_pad(op) == AutoPad::same ? min(covered + padding, size * window.stride) : covered + padding;
    }
    op.require(size > 0, "the result's spatial sizes must be positive");
  }
  op.set_output(0, image.shape(), op.input(0).dtype());
}

void conv_transpose(Op& op) {
  const Operands operands = read_operands(op, 1, op.input(0).dtype());
  transpose(op, operands, onnx::padded_windows(op, operands.filter.spatial, onnx::auto_pad(op)), 2);
}

void conv_transpose_with_dynamic_pads(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Operands operands = read_operands(op, 1, op.input(0).dtype());
  Windows windows = images::strided_windows(op, operands.filter.spatial);
  if (onnx::auto_pad(op) == AutoPad::none) {
    const Shape pads = op.input(2).integers();
    op.require(pads.size() == 2 * windows.size(), "pads must have two entries for each spatial axis");
    for (int64_t axis = 0; axis < windows.size(); ++axis) {
      windows[axis].pad_after = pads[axis] + pads[axis + windows.size()];
    }
  }
  transpose(op, operands, windows, 3);
}

// ONNX Runtime's form has layouts and GPU-only extensions that the standard's lacks.
bool is_plain_causal(Op& op) {
  for (const char* name : {"state_window", "state_length", "input_channels", "state_update_capacity"}) {
    if (op.attr(name).integer(0) != 0) return false;
  }
  return op.attr("ndim").integer(1) == 1 && op.attr("state_channels_last").integer(-1) == -1;
}

void causal_conv_with_state(Op& op) {
  const Value x = op.input(0), past = op.input(3);
  op.set_output(0, op.attr("input_channels").integer(0) == 0 ? x.like() : Value::unranked(x.dtype()));
  op.set_optional_output(1, past.present() ? past.like() : Value::unranked(x.dtype()));
  op.set_optional_output(2, Value::unranked(x.dtype()));
  const bool channels_last = onnx::strict_flag(op, "channels_last");
  if (!is_plain_causal(op) || (channels_last && x.rank() != 3)) leave_open();
  const Image image = Image::of(x.with_rank(3), channels_last);
  const Shape weight = op.input(1).with_rank(3);
  const Window window{weight[2], 1, op.attr("dilation").integer(1)};
  require_positive_steps(op, window);
  op.require(weight[0] == image.channels && weight[1] == 1 && weight[2] > 0,
             "the weight must hold one kernel for each channel");
  require_bias(op, 2, image);
  const Shape state = Image{image.batch, image.channels, {window.extent() - 1}, channels_last}.shape();
  if (past.present()) require_same_shape(op, past.with_rank(3), state, "past_state must hold what the kernel reaches");
  op.set_output(0, image.shape(), x.dtype());
  op.set_optional_output(1, state, x.dtype());
  cost::convolution(op, image, Image::of(weight));
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  registry.add({"ai.onnx.Conv", "com.microsoft.FusedConv"}, conv<Layout::channels_first>);
  registry.add("com.microsoft.nchwc.Conv", blocked_conv);
  registry.add("com.microsoft.NhwcFusedConv", conv<Layout::image_last>);
  registry.add("com.microsoft.NhwcConv", conv<Layout::image_and_filter_last>);
  registry.add("ai.onnx.ConvInteger", conv_integer);
  registry.add({"ai.onnx.QLinearConv", "com.microsoft.QLinearConv"}, qlinear_conv);
  registry.add("ai.onnx.DeformConv", deform_conv);
  registry.add("ai.onnx.ConvTranspose", conv_transpose);
  registry.add("com.microsoft.ConvTransposeWithDynamicPads", conv_transpose_with_dynamic_pads);
  registry.add({"ai.onnx.CausalConvWithState", "com.microsoft.CausalConvWithState"}, causal_conv_with_state);
}

}  // namespace symshape::onnx_convolution
