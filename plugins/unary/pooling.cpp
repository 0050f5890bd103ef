// Pools, and the ops that lay windows out as columns.
#include "common/paddle_images.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::unary_pooling {
namespace {

// `sizes` are the window's, or in an adaptive pool the result's.
Shape pooled(Op& op, Image image, const Shape& sizes) {
  const bool global = op.attr("global_pooling").flag(false);
  if (op.attr("adaptive").flag(false)) {
    op.require(global || sizes.size() == image.spatial.size(), "there must be one size for each spatial axis");
    if (!global) image.spatial = sizes;
  } else if (global) {
    image.spatial = Shape::filled(image.spatial.size(), 1);
  } else if (op.attr("ceil_mode").flag(false)) {
    // The last window is never dropped, even if it starts in the padding.
    Windows windows = paddle::padded_windows(op, image.spatial, sizes);
    for (Window& window : windows) window.pad_after += window.stride - 1;
    image.spatial = count_windows(op, image.spatial, windows, Overhang::truncate);
  } else {
    image.spatial = paddle::slide(op, image.spatial, sizes);
  }
  return image.shape();
}

template <int64_t rank>
void pool(Op& op) {
  const Value x = op.input(0), window = op.input(1);
  const Image image = paddle::image_of(op, x.with_rank(rank), paddle::Last::nhwc_or_ndhwc);
  if (!window.small_size()) op.set_output(0, Value::unranked(x.dtype()));
  const Shape sizes = window.present() ? window.integers() : to_shape(op.attr("kernel_size").integers());
  const Shape result = pooled(op, image, sizes);
  for (const Dim size : paddle::image_of(op, result, paddle::Last::nhwc_or_ndhwc).spatial) {
    if (op.output_count() == 1 && !(size > 0).proved() && paddle::written_before(op, 3, 1)) {
      op.require(size > 0, "the input is too small for the window");
    }
  }
  // The executor makes up NaN or the least float where it has nothing to pool, and the predictor may die of it.
  op.require(!is_empty(image.spatial) || is_empty(result), "there must be something to pool");
  op.doubt_unless(!is_empty(Image::of(result, image.channels_last).spatial),
                  "may leave nothing, which Paddle's predictor can die of");
  op.set_output(0, result, x.dtype());
  op.set_optional_output(1, result, DType::int32);
}

template <int64_t rank>
void fractional_max_pool(Op& op) {
  Image image = Image::of(op.input(0).with_rank(rank));
  const Integers result = images::per_axis(op, "output_size", rank - 2, 0);
  const Integers window = images::per_axis(op, "kernel_size", rank - 2, 0);
  const Cond no_input = is_empty(image.shape());
  for (int64_t axis = 0; axis < rank - 2; ++axis) {
    op.require(result[axis] > 0, "output_size must be positive");
    op.require(no_input || image.spatial[axis] >= Dim(result[axis] - 1) + window[axis],
               "the input is too small for output_size");
    image.spatial[axis] = result[axis];
  }
  op.set_output(0, image.shape(), op.input(0).dtype());
  op.set_optional_output(1, image.shape(), DType::int32);
}

Windows column_windows(Op& op, const char* sizes) {
  const Windows windows = images::strided_windows(op, to_shape(images::per_axis(op, sizes, 2, 0)));
  op.require(windows[0].size > 0 && windows[1].size > 0, "the window's sizes must be positive");
  return images::pad_starts_then_ends(op, windows, "paddings");
}

void unfold(Op& op) {
  const Image image = Image::of(op.input(0).with_rank(4));
  const Windows windows = column_windows(op, "kernel_sizes");
  for (int64_t axis = 0; axis < 2; ++axis) {
    const Window& window = windows[axis];
    op.require(image.spatial[axis] + window.pad_before + window.pad_after + window.stride > window.extent(),
               "the input is too small for the window");
  }
  const Dim places = product(count_windows(op, image.spatial, windows, Overhang::truncate));
  op.set_output(0, {image.batch, image.channels * windows[0].size * windows[1].size, places}, op.input(0).dtype());
}

void fold(Op& op) {
  const Shape spatial = to_shape(images::per_axis(op, "output_sizes", 2, 0));
  const Shape columns = op.input(0).with_rank(3);
  op.set_output(0, images::fold_columns(op, columns, spatial, column_windows(op, "kernel_sizes"), Overhang::truncate),
                op.input(0).dtype());
}

// With a second operand, each image of a batch has a size of its own.
void im2sequence(Op& op) {
  const Image image = Image::of(op.input(0).with_rank(4));
  const Windows windows = column_windows(op, "kernels");
  const bool own_sizes = op.input(1).present() && !(image.batch <= 1).proved();
  const Dim rows =
      own_sizes ? unknown_size() : image.batch * product(count_windows(op, image.spatial, windows, Overhang::truncate));
  op.set_output(0, {rows, image.channels * windows[0].size * windows[1].size}, op.input(0).dtype());
}

void maxout(Op& op) {
  const int64_t groups = op.attr("groups").integer(), axis = op.attr("axis").integer(1);
  op.require(groups > 1, "there must be at least two groups");
  op.require(axis == 1 || axis == 3 || axis == -1, "axis must be 1, 3 or -1");
  const Shape x = op.input(0).with_rank(4);
  images::require_groups_divide(op, x[axis], groups);
  op.set_output(0, x.with(axis, floor_div(x[axis], groups)), op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"pool2d", "lp_pool2d", "max_pool2d_with_index"}, pool<4>);
  paddle::add(registry, {"pool3d", "max_pool3d_with_index"}, pool<5>);
  paddle::add(registry, {"fractional_max_pool2d"}, fractional_max_pool<4>);
  paddle::add(registry, {"fractional_max_pool3d"}, fractional_max_pool<5>);
  paddle::add(registry, {"unfold"}, unfold);
  paddle::add(registry, {"fold"}, fold);
  paddle::add(registry, {"im2sequence"}, im2sequence);
  paddle::add(registry, {"maxout"}, maxout);
}

}  // namespace symshape::unary_pooling
