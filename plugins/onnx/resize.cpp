// Resize and Upsample, which compute in float32.
#include <algorithm>
#include <cmath>

#include "common/comparison.hpp"
#include "symshape/rules/axes.hpp"

namespace symshape::onnx_resize {
namespace {

constexpr DType kScaleType = DType::float32;

// An unknown scale is data, and the caller's duty.
void require_of_scale(Op& op, const std::optional<Cond>& condition, const char* message) {
  if (condition) op.require(*condition, message);
}

Dim scaled(Op& op, Dim size, const Element& scale) {
  const char* message = "scales must be positive and finite";
  op.require(std::isfinite(scale.constant().value_or(1)), message);
  require_of_scale(op, numeric::is_less(Dim(0), scale), message);
  // Even an axis that is not resized passes through float32.
  return scale.constant() == 1.0 && numeric::fits(size, kScaleType) ? size : scaled_in(kScaleType, size, scale);
}

// Scales all of `axes` alike, as far as the tightest or the loosest of `sizes` allows. An empty axis has a scale of 1.
Shape keep_aspect_ratio(Op& op, const Shape& x, const Integers& axes, const Shape& sizes, bool not_larger) {
  const auto as_float = [](Dim size) { return numeric::held(size, kScaleType); };
  Element scale;
  Cond is_positive = not_larger;
  for (int64_t index = 0; index < axes.size(); ++index) {
    const Dim from = x[axes[index]];
    const Element own =
        numeric::divide(as_float(select(from == 0, 1, sizes[index])), as_float(max(from, 1)), kScaleType);
    scale = index == 0 ? own : (not_larger ? numeric::minimum : numeric::maximum)(scale, own, kScaleType);
    const Cond keeps_some = from == 0 || sizes[index] > 0;
    is_positive = not_larger ? is_positive && keeps_some : is_positive || keeps_some;
  }
  op.require(is_positive, "a size must be 0 in both shapes or in neither");
  Shape result = x;
  for (const int64_t axis : axes) {
    // Halves round up.
    const Element size = numeric::multiply(scale, as_float(x[axis]), kScaleType);
    const std::optional<Dim> nearest =
        numeric::rounded<numeric::Rounding::down>(numeric::add(size, Element::real(0.5), DType::float64)).integer();
    result[axis] = nearest ? *nearest : unknown_size();
  }
  return result;
}

Shape stretch(Op& op, const Shape& x, const Integers& axes, const Shape& sizes) {
  Shape result = x;
  for (int64_t index = 0; index < axes.size(); ++index) result[axes[index]] = sizes[index];
  if (op.attr("mode").text("nearest") != "nearest" && x.size() >= 4) {
    const Cond same_channels = x.size() == 4 ? result[1] == x[1] || result[3] == x[3] : result[1] == x[1];
    op.require(result[0] == x[0], "only mode nearest can resize the batch");
    op.require(same_channels, "only mode nearest can resize the channels");
  }
  return result;
}

Integers resized_axes(Op& op, int64_t rank) {
  const Integers listed = normalize_axes(op, op.attr("axes").integers({}), rank);
  for (int64_t index = 1; index < listed.size(); ++index) {
    op.require(!contains(listed.slice(0, index), listed[index]), "axes must not repeat");
  }
  return listed.empty() ? all_axes(rank) : listed;
}

// An input of unknown rank has as many axes as the target has entries.
Shape input_shape(Op& op, const Value& target) {
  const Value x = op.input(0);
  if (x.has_rank()) return x.shape();
  op.set_output(0, Value::unranked(x.dtype()));
  if (op.attr("axes").present() || !target.small_size()) leave_open();
  return x.with_rank(*target.small_size());
}

void require_same_batch_and_channels(Op& op, const Elements& scales) {
  if (op.attr("mode").text("nearest") == "nearest" || scales.size() < 4) return;
  const auto is_one = [&](int64_t axis) { return numeric::is_equal(scales[axis], Dim(1)).value_or(true); };
  op.require(is_one(0), "only mode nearest can resize the batch");
  const Cond is_channels_first = is_one(1);
  op.require(is_channels_first.proved() || scales.size() > 4 ? is_channels_first : is_channels_first || is_one(3),
             "only mode nearest can resize the channels");
}

void resize_by(Op& op, const Value& scales) {
  Shape shape = input_shape(op, scales);
  const Integers axes = resized_axes(op, shape.size());
  const Elements factors = scales.elements().value_or(Elements::filled(axes.size(), {}));
  op.require(factors.size() == axes.size(), "there must be one scale for each axis");
  Elements by_axis = Elements::filled(shape.size(), Dim(1));
  for (int64_t index = 0; index < axes.size(); ++index) by_axis[axes[index]] = factors[index];
  for (int64_t axis = 0; axis < shape.size(); ++axis) shape[axis] = scaled(op, shape[axis], by_axis[axis]);
  require_same_batch_and_channels(op, by_axis);
  op.set_output(0, shape, op.input(0).dtype());
}

void resize_to(Op& op, const Value& target) {
  const Shape x = input_shape(op, target);
  const Integers axes = resized_axes(op, x.size());
  const Shape sizes = target.small_size() ? target.integers() : unknown_shape(axes.size());
  op.require(sizes.size() == axes.size(), "there must be one size for each axis");
  const std::string_view policy = op.attr("keep_aspect_ratio_policy").text("stretch");
  for (int64_t index = 0; index < axes.size(); ++index) {
    const Dim from = x[axes[index]], to = sizes[index];
    if (from.is(to)) continue;
    op.require((from > 0 && (policy == "not_smaller" ? Cond(true) : to > 0)) || (from == 0 && to == 0),
               "a size must be 0 in both shapes or in neither");
  }
  op.require(policy == "stretch" || policy == "not_larger" || policy == "not_smaller",
             "keep_aspect_ratio_policy must be stretch, not_larger or not_smaller");
  op.set_output(
      0,
      policy == "stretch" ? stretch(op, x, axes, sizes) : keep_aspect_ratio(op, x, axes, sizes, policy == "not_larger"),
      op.input(0).dtype());
}

// Before opset 13 an unused operand is an empty tensor.
bool is_given(const Value& operand) { return operand.present() && operand.small_size() != 0; }

void resize(Op& op) {
  if (op.version() < 11) return resize_by(op, op.input(1));
  const Value scales = op.input(2), sizes = op.input(3);
  op.require(is_given(scales) || is_given(sizes), "either scales or sizes must be given");
  if (!is_given(sizes)) return resize_by(op, scales);
  op.require(scales.small_size().value_or(0) == 0 || !sizes.small_size(), "scales and sizes must not both be given");
  resize_to(op, sizes);
}

Value upsample_scales(Op& op) {
  if (op.version() >= 9) return op.input(1);
  Elements scales;
  for (const double scale : op.attr("scales").reals()) scales.push_back(Element::real(scale));
  return Value::tensor({scales.size()}, kScaleType, scales);
}

void upsample(Op& op) {
  const Value scales = upsample_scales(op);
  for (const Element& scale : scales.elements().value_or(Elements())) {
    require_of_scale(op, numeric::is_at_most(Dim(1), scale), "scales must be at least 1");
  }
  resize_by(op, scales);
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.Resize", resize);
  registry.add("ai.onnx.Upsample", upsample);
}

}  // namespace symshape::onnx_resize
