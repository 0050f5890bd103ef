// Resizing an image. The target comes from the first of these that is given: a list of sizes, a tensor of sizes, a
// tensor of scales, the attribute `scale`, and the attributes `out_d`, `out_h` and `out_w`.
#include "common/comparison.hpp"
#include "common/paddle_empty.hpp"
#include "common/paddle_images.hpp"

namespace symshape::multiary_interpolation {
namespace {

// Paddle multiplies in float64 since 3.3, and did in float32 before.
Dim scaled(Op& op, Dim size, const Element& scale) {
  const std::optional<Cond> is_positive = numeric::is_less(Dim(0), scale);
  if (!is_positive) return unknown_size();
  op.require(*is_positive, "scales must be positive");
  const Dim narrow = scaled_in(DType::float32, size, numeric::cast(scale, DType::float32));
  const Dim wide = scaled_in(DType::float64, size, scale);
  return narrow.is(wide) || !paddle::written_before(op, 3, 3) ? wide : narrow;
}

// One for each of `count` axes, or none.
Elements scales(Op& op, int64_t count) {
  Elements result;
  if (const Value tensor = op.input(3); tensor.present()) {
    result = tensor.elements().value_or(Elements::filled(1, {}));
    if (result.size() == 1) result = Elements::filled(count, result[0]);
  } else {
    for (const double scale : op.attr("scale").reals({})) result.push_back(Element::real(scale));
  }
  op.require(result.empty() || result.size() >= count, "there must be a scale for each spatial axis");
  return result;
}

Shape target_sizes(Op& op, Shape spatial) {
  const int64_t count = spatial.size();
  const Value list = op.input(2), tensor = op.input(1);
  if (list.present() && !list.length().is(0)) return list.has_items() ? list.integers() : unknown_shape(count);
  if (tensor.present()) return tensor.small_size() ? tensor.integers() : unknown_shape(count);
  const Elements factors = scales(op, count);
  const List<const char*> names = {"out_d", "out_h", "out_w"};
  for (int64_t axis = 0; axis < count; ++axis) {
    spatial[axis] =
        factors.empty() ? op.attr(names[axis - count]).integer(0) : scaled(op, spatial[axis], factors[axis]);
  }
  return spatial;
}

// A rank of 0 allows any from 3 to 5.
template <int64_t rank>
void interpolate(Op& op) {
  const Value x = op.input(0);
  if (!x.has_rank()) op.set_output(0, Value::unranked(x.dtype()));
  const Shape shape = rank == 0 ? x.with_rank_at_least(3) : x.with_rank(rank);
  op.require(shape.size() <= 5, "the input must have rank 3, 4 or 5");
  Image image = paddle::image_of(op, shape, paddle::Last::all_but_nchw);
  for (const Dim size : image.spatial) op.require(size > 0, "the input's spatial sizes must not be 0");
  image.spatial = target_sizes(op, image.spatial);
  op.require(image.spatial.size() == shape.size() - 2, "there must be a size for each spatial axis");
  for (const Dim size : image.spatial) op.require(size > 0, "the result's spatial sizes must be positive");
  op.set_output(0, image.shape(), x.dtype());
  op.doubt_unless(paddle::is_filled(op.input(0)), paddle::kUnreliable);
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"nearest_interp"}, interpolate<0>);
  paddle::add(registry, {"linear_interp"}, interpolate<3>);
  paddle::add(registry, {"bilinear_interp", "bicubic_interp", "interp_antialias"}, interpolate<4>);
  paddle::add(registry, {"trilinear_interp"}, interpolate<5>);
}

}  // namespace symshape::multiary_interpolation
