// Resize and Upsample, which compute in float32.
#include <algorithm>
#include <cmath>

#include "symshape/rules/axes.hpp"

namespace symshape::onnx_resize {
namespace {

Dim scaled(Op& op, Dim size, const Element& scale) {
  if (const std::optional<double> factor = scale.constant()) {
    op.require(*factor > 0 && std::isfinite(static_cast<float>(*factor)), "scales must be positive and finite");
    return *factor == 1 ? size : scale32(size, static_cast<float>(*factor));
  }
  if (scale.kind() == Element::Kind::unknown || scale.kind() == Element::Kind::product) return unknown_size();
  op.require(scale.value() > 0, "scales must be positive and finite");
  if (scale.kind() == Element::Kind::integer) return size * scale.value();
  // The quotient is rounded before it is used, so 47 * (64 / 47) is 63.
  const Dim exact = floor_div(size * scale.value(), scale.divisor());
  return unknown_size(max(exact - 1, 0), exact + 2);
}

// size * (target / source), rounded half up. Open where float32 may round either way: at a half, unless the ratio is a
// short binary fraction, and where the numbers are too large to tell a half from its neighbours.
Dim in_proportion(Dim size, Dim target, Dim source) {
  if (size.is(source)) return target;
  if (size.constant() && target.constant() && source.constant()) {
    const float scale = static_cast<float>(*target.constant()) / static_cast<float>(*source.constant());
    const float result = std::round(scale * static_cast<float>(*size.constant()));
    return result < 0x1p62F ? Dim(static_cast<int64_t>(result)) : unknown_size();
  }
  constexpr int64_t kExactProducts = 1 << 22;
  const Dim twice = 2 * size * target;
  const Cond binary_ratio = 4096 * target % source == 0;
  const Cond clear = (twice % (2 * source) != source || binary_ratio) && size * target < kExactProducts;
  return select(clear, floor_div(twice + source, 2 * source), unknown_size());
}

// Scales all of `axes` alike, as far as the tightest or the loosest of `sizes` allows.
Shape keep_aspect_ratio(const Shape& x, const Integers& axes, const Shape& sizes, bool not_larger) {
  Shape result = x;
  if (!std::all_of(axes.begin(), axes.end(), [&](int64_t axis) { return (x[axis] > 0).proved(); })) {
    for (const int64_t axis : axes) result[axis] = unknown_size();
    return result;
  }
  for (const int64_t axis : axes) {
    for (int64_t index = 0; index < axes.size(); ++index) {
      const Dim candidate = in_proportion(x[axis], sizes[index], x[axes[index]]);
      result[axis] = index == 0 ? candidate : not_larger ? min(result[axis], candidate) : max(result[axis], candidate);
    }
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

void resize_by(Op& op, const Value& scales) {
  Shape shape = input_shape(op, scales);
  const Integers axes = resized_axes(op, shape.size());
  const Elements factors = scales.elements().value_or(Elements::filled(axes.size(), {}));
  op.require(factors.size() == axes.size(), "there must be one scale for each axis");
  for (int64_t index = 0; index < axes.size(); ++index) {
    shape[axes[index]] = scaled(op, shape[axes[index]], factors[index]);
  }
  op.set_output(0, shape, op.input(0).dtype());
}

void resize_to(Op& op, const Value& target) {
  const Shape x = input_shape(op, target);
  const Integers axes = resized_axes(op, x.size());
  const Shape sizes = target.small_size() ? target.integers() : unknown_shape(axes.size());
  op.require(sizes.size() == axes.size(), "there must be one size for each axis");
  for (int64_t index = 0; index < axes.size(); ++index) {
    const Dim from = x[axes[index]], to = sizes[index];
    if (from.is(to)) continue;
    op.require((from > 0 && to > 0) || (from == 0 && to == 0), "a size must be 0 in both shapes or in neither");
  }
  const std::string_view policy = op.attr("keep_aspect_ratio_policy").text("stretch");
  op.require(policy == "stretch" || policy == "not_larger" || policy == "not_smaller",
             "keep_aspect_ratio_policy must be stretch, not_larger or not_smaller");
  op.set_output(
      0, policy == "stretch" ? stretch(op, x, axes, sizes) : keep_aspect_ratio(x, axes, sizes, policy == "not_larger"),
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

void upsample(Op& op) {
  if (op.version() >= 9) return resize_by(op, op.input(1));
  Elements scales;
  for (const double scale : op.attr("scales").reals()) scales.push_back(Element::real(scale));
  resize_by(op, Value::tensor({scales.size()}, DType::float32, scales));
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.Resize", resize);
  registry.add("ai.onnx.Upsample", upsample);
}

}  // namespace symshape::onnx_resize
