// Ops that keep every element and change only the shape or the order of the axes.
#include "common/moving.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_reshaping {
namespace {

using namespace moving;

// Up to opset 12 the axes are an attribute, and then an input.
Integers axes_of(Op& op) {
  if (op.version() < 13) return op.attr("axes").integers({});
  return op.input(1).present() ? onnx::vector_input(op, 1).constants() : Integers();
}

Value reshape(Op& op, const Value& x) {
  const Value target = op.input(1);
  op.require(!target.has_rank() || target.rank() == 1, "the target shape must be a vector");
  return reshape_to(op, x, target.integers(), onnx::is_one(op, "allowzero") ? ZeroEntry::literal : ZeroEntry::copies);
}

Value flatten(Op& op, const Value& x) {
  if (!x.has_rank()) return Value::tensor(unknown_shape(2), x.dtype());
  const Shape shape = x.shape();
  const int64_t axis = op.attr("axis").integer(1);
  const int64_t cut = axis == shape.size() ? axis : normalize_axis(op, axis, shape.size());
  return reshaped(x, {product(shape.slice(0, cut)), product(shape.slice(cut))});
}

Value squeeze(Op& op, const Value& x) {
  const Shape shape = x.shape();
  const Integers axes = axes_of(op);
  if (axes.empty()) return without_ones(x, all_axes(shape.size()));
  for (const int64_t axis : axes) op.require(shape[axis] == 1, "a squeezed axis must have size 1");
  return reshaped(x, reduce_axes(op, shape, axes, false));
}

// `axes` are places in the result.
Value with_new_axes(Op& op, const Value& x, const Integers& axes) {
  Shape shape = x.shape();
  Integers places = distinct_axes(op, axes, shape.size() + axes.size());
  std::sort(places.begin(), places.end());
  for (const int64_t place : places) shape.insert(place, 1);
  return reshaped(x, shape);
}

Value unsqueeze(Op& op, const Value& x) {
  op.require(!op.input(1).has_rank() || op.input(1).rank() <= 1, "the axes must be a scalar or a vector");
  const std::optional<Integers> axes = op.version() < 13 ? op.attr("axes").integers() : known_axes(op.input(1));
  if (axes) return with_new_axes(op, x, *axes);
  doubt_axes(op, op.input(1));
  return Value::tensor(unknown_shape(x.rank() + op.input(1).integers().size()), x.dtype());
}

Value expand_dims(Op& op, const Value& x) { return with_new_axes(op, x, {op.input(1).constant()}); }

Value transpose(Op& op, const Value& x) {
  if (op.attr("perm").present()) return transposed(op, x, op.attr("perm").integers());
  Integers reversed = all_axes(x.rank());
  std::reverse(reversed.begin(), reversed.end());
  return transposed(op, x, reversed);
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.Reshape", view<rule<reshape>>);
  registry.add("ai.onnx.Flatten", view<rule<flatten>>);
  registry.add("ai.onnx.Squeeze", view<rule<squeeze>>);
  registry.add("ai.onnx.Unsqueeze", view<rule<unsqueeze>>);
  registry.add("ai.onnx.Transpose", rule<transpose>);
  registry.add("com.microsoft.ExpandDims", view<rule<expand_dims>>);
}

}  // namespace symshape::onnx_reshaping
