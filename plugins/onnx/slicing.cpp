// Ops that cut tensors apart or join them.
#include "common/moving.hpp"
#include "onnx/joining.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_slicing {
namespace {

using namespace moving;

// Going backward, ONNX moves a start that lies before the axis onto its first element, where Python takes nothing.
// ONNX Runtime also reads the largest int32 or int64, as an end, as "all the way" in either direction.
Slice onnx_slice(Op& op, Dim size, Dim start, Dim end, Dim step) {
  if (end.is(INT32_MAX)) end = INT64_MAX;
  if (!(step < 0).proved()) return resolve_slice(op, size, start, end, step);
  if (end.is(INT64_MAX)) end = INT64_MIN;
  if ((start <= -kSliceEnd).proved()) start = 0;
  if (!(start >= -1).proved()) start = max(start, -max(size, 1));
  return resolve_slice(op, size, start, end, step);
}

void slice(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, Value::unranked(x.dtype()));
  const Shape shape = x.with_rank_at_least(1);
  const bool from_attributes = op.version() < 10 && op.name() == "ai.onnx.Slice";
  const Shape starts = from_attributes ? to_shape(op.attr("starts").integers()) : onnx::vector_input(op, 1).integers();
  const Shape ends = from_attributes ? to_shape(op.attr("ends").integers()) : onnx::vector_input(op, 2).integers();
  const std::optional<Integers> given =
      op.input(3).present() ? known_axes(onnx::vector_input(op, 3)) : op.attr("axes").integers(all_axes(starts.size()));
  const Shape steps = op.input(4).present() ? onnx::vector_input(op, 4).integers() : Shape::filled(starts.size(), 1);
  op.require(
      ends.size() == starts.size() && (!given || given->size() == starts.size()) && steps.size() == starts.size(),
      "starts, ends, axes and steps must have one length");
  if (!given) {
    doubt_axes(op, op.input(3));
    op.require(op.input(3).shape()[0] == starts.size(), "there must be an axis for each start");
    return op.set_output(0, unknown_shape(shape.size()), x.dtype());
  }
  const Integers axes = distinct_axes(op, *given, shape.size());
  List<Slice> slices = whole_slices(shape);
  for (int64_t i = 0; i < axes.size(); ++i)
    slices[axes[i]] = onnx_slice(op, shape[axes[i]], starts[i], ends[i], steps[i]);
  op.set_output(0, sliced(x, slices));
}

Value concat(Op& op, const Value&) {
  const List<Value> parts = op.inputs();
  const int64_t axis = op.attr("axis").integer();
  const Shape result = onnx::joined_shape(op, shapes_of_one_rank(op, parts), axis);
  return joined(parts, result, normalize_axis(op, axis, result.size()));
}

Shape split_sizes(Op& op, Dim size) {
  const int64_t count = op.output_count();
  op.require(count > 0, "there must be an output");
  Shape sizes = op.input(1).present() ? onnx::vector_input(op, 1).integers() : to_shape(op.attr("split").integers({}));
  if (!sizes.empty()) {
    op.require(sizes.size() == count, "there must be one size for each output");
    Dim total = 0;
    for (const Dim piece : sizes) total += piece;
    op.require(total == size, "the pieces must add up to the axis's size");
    return sizes;
  }
  if (!op.attr("num_outputs").present()) {
    op.require(size % count == 0, "the number of outputs must divide the axis's size");
    return Shape::filled(count, floor_div(size, count));
  }
  op.require(op.attr("num_outputs").integer() == count, "num_outputs must be the number of outputs");
  const Dim piece = ceil_div(size, count);
  op.require(piece * (count - 1) <= size, "the pieces before the last must fit in the axis");
  return Shape::filled(count, piece).with(-1, size - piece * (count - 1));
}

void split(Op& op) {
  const Value x = op.input(0);
  for (int64_t i = 0; i < op.output_count(); ++i) op.set_optional_output(i, Value::unranked(x.dtype()));
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), x.rank());
  const List<Value> results = pieces(x, axis, split_sizes(op, x.shape()[axis]));
  for (int64_t i = 0; i < results.size(); ++i) op.set_optional_output(i, results[i]);
}

Value unfold_tensor(Op& op, const Value& x) {
  const Shape shape = x.shape();
  const int64_t axis = normalize_axis(op, op.attr("dim").integer(-1), shape.size());
  const int64_t window = op.attr("size").integer();
  const int64_t step = op.attr("step").integer(1);
  op.require(step > 0 && window > 0, "size and step must be positive");
  op.require(shape[axis] >= window, "the window must fit in the axis");
  return shuffled(x, shape.with(axis, floor_div(shape[axis] - window, step) + 1) + Shape{window});
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add({"ai.onnx.Slice", "ai.onnx.DynamicSlice"}, slice);
  registry.add("ai.onnx.Concat", rule<concat>);
  registry.add("ai.onnx.Split", split);
  registry.add("com.microsoft.UnfoldTensor", rule<unfold_tensor>);
}

}  // namespace symshape::onnx_slicing
