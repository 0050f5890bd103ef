// Convolutions and their transposes.
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/paddle_images.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::binary_convolution {
namespace {

using paddle::Last;

template <int64_t rank>
void convolve(Op& op) {
  Image image = paddle::image_of(op, op.input(0).with_rank(rank), Last::nhwc_or_ndhwc);
  const Image filter = Image::of(op.input(1).with_rank(rank));
  if (paddle::written_before_3(op)) {
    for (const Dim size : image.shape()) op.require(size > 0, "the input must not be empty");
  }
  image.channels = images::convolved_channels(op, image.channels, filter, op.attr("groups").integer(1));
  op.require(image.channels > 0, "there must be at least one filter");
  require_optional_shape(op, op.input(2), {image.channels}, "the bias must have one entry for each filter");
  image.spatial = paddle::slide(op, std::move(image.spatial), filter.spatial);
  cost::convolution(op, image, filter);
  op.doubt_unless(!is_empty(image.spatial), "may leave nothing, which Paddle's kernel can die of");
  op.set_output(0, image.shape(), op.input(0).dtype());
}

// `requested` is empty, or has the result's spatial sizes.
void transpose_to(Op& op, int64_t rank, const Shape& requested) {
  Image image = paddle::image_of(op, op.input(0).with_rank(rank), Last::nhwc);
  const Image filter = Image::of(op.input(1).with_rank(rank));
  image.channels = images::transposed_channels(op, image.channels, filter, op.attr("groups").integer(1));
  cost::convolution(op, image, filter);
  const Windows windows = paddle::padded_windows(op, image.spatial, filter.spatial);
  const Integers extra = images::per_axis(op, "output_padding", rank - 2, 0);
  op.require(requested.empty() || requested.size() == rank - 2, "output_size must have one entry for each axis");
  for (int64_t axis = 0; axis < rank - 2; ++axis) {
    const Dim covered = cover_windows(op, image.spatial[axis], windows[axis]);
    if (requested.empty()) {
      image.spatial[axis] = covered + images::output_padding(op, extra[axis], windows[axis]);
    } else {
      op.require(requested[axis] >= covered && requested[axis] < covered + windows[axis].stride,
                 "output_size must be at least what the windows cover, and less than a stride more");
      image.spatial[axis] = requested[axis];
    }
    if (image.channels_last) {
      op.require(image.spatial[axis] > 0 || product(op.input(0).with_rank(rank)) == 0,
                 "with channels last, only an empty input may give an empty result");
    }
  }
  op.set_output(0, image.shape(), op.input(0).dtype());
}

template <int64_t output_size_operand>
void conv2d_transpose(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Value requested = op.input(output_size_operand);
  transpose_to(op, 4, requested.present() ? requested.integers() : Shape());
}

void conv3d_transpose(Op& op) { transpose_to(op, 5, to_shape(op.attr("output_size").integers({}))); }

// Looks ahead along the time axis of [batch, time, width], or of sequences laid end to end.
void row_conv(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape filter = op.input(1).with_rank(2), x = op.input(0).with_rank_at_least(2);
  op.require(filter[1] == x[-1], "the filter must be as wide as the input");
  cost::count(op, x, {filter[0]});
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  paddle::add(registry, {"conv2d", "depthwise_conv2d", "depthwise_conv2d_bias"}, convolve<4>);
  paddle::add(registry, {"conv3d", "depthwise_conv3d_bias"}, convolve<5>);
  paddle::add(registry, {"conv2d_transpose", "depthwise_conv2d_transpose"}, conv2d_transpose<2>);
  paddle::add(registry, {"conv2d_transpose_bias"}, conv2d_transpose<3>);
  paddle::add(registry, {"conv3d_transpose"}, conv3d_transpose);
  paddle::add(registry, {"row_conv"}, row_conv);
}

}  // namespace symshape::binary_convolution
