// Ops that repeat a tensor or change its borders.
#include "common/moving.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_growing {
namespace {

using namespace moving;

Value expand(Op& op, const Value& x) { return repeated(x, broadcast(op, x.shape(), op.input(1).integers())); }

Value tile(Op& op, const Value& x) {
  if (!x.has_rank()) return Value::tensor(unknown_shape(op.input(1).integers().size()), x.dtype());
  return tiled(op, x, onnx::integers_of_length(op, op.input(1), x.rank(), "there must be one repeat for each axis"));
}

// Every mode but "constant" copies from what is left of the axis once negative pads have cropped it.
void require_source(Op& op, const Shape& shape, int64_t axis, Dim before, Dim after, bool reflects) {
  if (before.is(0) && after.is(0)) return;
  const Dim size = shape[axis];
  require_unless(op, size + before + after == 0, size > 0, "an empty axis can only be padded with a constant");
  const Dim left = size + min(before, 0) + min(after, 0);
  require_unless(op, is_empty(shape), left > 0, "negative pads must leave something to copy");
  if (reflects)
    require_unless(op, is_empty(shape), before < left && after < left, "a reflected pad must be shorter than its axis");
}

Value pad_by(Op& op, const Value& x, const Shape& pads, const Element& constant) {
  const Shape shape = x.with_rank_at_least(1);
  const Integers axes = op.input(3).present() ? normalize_axes(op, onnx::vector_input(op, 3).constants(), shape.size())
                                              : all_axes(shape.size());
  op.require(pads.size() == 2 * axes.size(), "there must be two pads for each axis");
  Shape before = Shape::filled(shape.size(), 0);
  Shape after = before;
  for (int64_t i = 0; i < axes.size(); ++i) {
    before[axes[i]] = pads[i];
    after[axes[i]] = pads[axes.size() + i];
  }
  const std::string_view mode = op.attr("mode").text("constant");
  if (mode == "constant") return padded(x, before, after, constant);
  op.require(mode == "reflect" || mode == "edge" || mode == "wrap", "mode must be constant, reflect, edge or wrap");
  if (mode == "wrap") op.require(!is_empty(shape), "an empty tensor cannot be padded in wrap mode");
  for (const int64_t axis : axes) require_source(op, shape, axis, before[axis], after[axis], mode == "reflect");
  return padded(x, before, after, mode == "edge" ? Border::edge : mode == "wrap" ? Border::wrap : Border::reflect);
}

Value pad_from_inputs(Op& op, const Value& x) {
  const Value pads = op.input(1), constant = op.input(2);
  op.require(pads.rank() == 1 || (pads.rank() == 2 ? pads.shape()[0] == 1 : Cond(false)),
             "pads must be a vector or one row");
  return pad_by(op, x, pads.integers(),
                constant.present() ? pointwise::sole_element(op, constant, "the value must have one element") : Dim(0));
}

Value pad(Op& op, const Value& x) {
  if (op.version() >= 11) return pad_from_inputs(op, x);
  return pad_by(op, x, to_shape(op.attr("pads").integers()), Element::real(op.attr("value").real(0)));
}

Value center_crop_pad(Op& op, const Value& x) {
  Shape shape = x.shape();
  const Integers axes = normalize_axes(op, op.attr("axes").integers(all_axes(shape.size())), shape.size());
  const Shape sizes = op.input(1).integers();
  op.require(sizes.size() == axes.size(), "there must be one size for each axis");
  for (int64_t i = 0; i < axes.size(); ++i) shape[axes[i]] = max(sizes[i], 0);
  return Value::tensor(shape, x.dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.Expand", rule<expand>);
  registry.add("ai.onnx.Tile", rule<tile>);
  registry.add("ai.onnx.Pad", rule<pad>);
  registry.add("ai.onnx.CenterCropPad", rule<center_crop_pad>);
  registry.add("com.microsoft.Pad", rule<pad_from_inputs>);
}

}  // namespace symshape::onnx_growing
