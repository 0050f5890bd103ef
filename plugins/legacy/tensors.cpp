// Ops on tensors that PIR has dropped, or whose later namesakes mean something else.
#include "common/cost.hpp"
#include "common/paddle_indexing.hpp"
#include "common/pointwise.hpp"
#include "symshape/rules/matmul.hpp"

namespace symshape::legacy_tensors {
namespace {

using namespace moving;

void minus(Op& op) {
  op.set_output(0, op.input(0).like());
  require_same_shape(op, op.input(0).shape(), op.input(1).shape(), "x and y must have the same shape");
}

// Batches do not broadcast: they must have as many matrices, and the result has x's. A vector is a row on the left and
// a column on the right, even if it is then transposed.
Value matmul(Op& op, const Value& x) {
  const Shape left = x.with_rank_at_least(1), right = op.input(1).with_rank_at_least(1);
  const Shape a = transpose_if(op.attr("transpose_X").flag(false), left.size() == 1 ? Shape{1} + left : left);
  const Shape b = transpose_if(op.attr("transpose_Y").flag(false), right.size() == 1 ? right + Shape{1} : right);
  op.require(a[-1] == b[-2], "x's columns must match y's rows");
  if (a.size() > 2 && b.size() > 2) {
    op.require(product(a.slice(0, -2)) == product(b.slice(0, -2)), "x and y must have as many matrices");
  }
  const Shape shape = (a.size() > 2 ? a : b).slice(0, -2) + Shape{a[-2], b[-1]};
  cost::count(op, shape, {a[-1]});
  Integers dropped_if_1;
  if (left.size() == 1) dropped_if_1.push_back(shape.size() - 2);
  if (right.size() == 1) dropped_if_1.push_back(shape.size() - 1);
  return without_ones(Value::tensor(shape, x.dtype()), dropped_if_1);
}

// The input's last axes are one row.
Value fc(Op& op, const Value& x) {
  const Shape shape = x.shape(), weight = op.input(1).with_rank(2);
  const int64_t split = op.attr("in_num_col_dims").integer(1);
  op.require(split >= 1 && split < shape.size(), "in_num_col_dims must leave axes on both sides");
  op.require(product(shape.slice(split)) == weight[0], "the input's columns must match the weight's rows");
  if (op.input(2).present()) {
    const Shape bias = op.input(2).with_rank_at_least(1);
    op.require(bias[-1] == weight[1] && product(bias) == weight[1], "the bias must have one entry for each column");
  }
  cost::count(op, shape, {weight[1]});
  return Value::tensor(shape.slice(0, split) + Shape{weight[1]}, x.dtype());
}

// To a matrix.
Value flatten(Op& op, const Value& x) {
  const Shape shape = x.shape();
  const int64_t axis = op.attr("axis").integer(1);
  op.require(axis >= 0 && axis <= shape.size(), "axis must be from 0 to the rank");
  return reshaped(x, {product(shape.slice(0, axis)), product(shape.slice(axis))});
}

// How Paddle 2 reads a strided slice's bounds. Going down, an end of -1 means "through the first", but no other does.
Slice strided_before_3(Op& op, Dim size, Dim start, Dim end, Dim stride) {
  op.require(stride != 0, "a slice's step must not be 0");
  const bool forward = (stride > 0).proved();
  if (!forward && !(stride < 0).proved()) return {unknown_size(0, size), unknown_size(), stride};
  const auto from_front = [&](Dim bound) { return select(bound < 0, max(bound + size, 0), bound); };
  start = from_front(start);
  end = forward ? from_front(end) : select(end == -1, end, from_front(end));
  const Dim low = forward ? start : end + 1, high = forward ? end : start + 1;
  op.require(low <= high, "a slice must not end before it starts");
  const Dim top = (high >= kSliceEnd).proved() ? size : min(high, size);
  // Where it starts past the axis, the kernel takes the distance back to it for the length.
  const Dim span = (low <= size).proved() ? top - low : max(top - low, low - top);
  return {forward ? low : top - 1, ceil_div(span, forward ? stride : -stride), stride};
}

void strided_slice(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, Value::unranked(x.dtype()));
  const Shape shape = x.shape(), starts = op.input(1).integers(), steps = op.input(3).integers();
  const Shape ends = paddle::ends_of_indices(op, starts, op.input(2).integers());
  const List<Slice> slices = paddle::slices_on_axes(op, shape, starts, ends, steps,
                                                    paddle::written_before_3(op) ? strided_before_3 : resolve_slice);
  const Integers decreased = op.attr("decrease_axis").integers({});
  for (const int64_t axis : decreased) op.require(slices[axis].count == 1, "an index must pick one place on its axis");
  if (decreased.empty()) return op.set_output(0, sliced(x, slices));
  const Shape result = reduce_axes(op, slice_counts(slices), decreased, false);
  op.set_output(0, reshaped(sliced(x, slices), result.empty() && paddle::written_before_3(op) ? Shape{1} : result));
}

// To y's shape, or else to the attribute, where a first size of -1 keeps x's. The kernel checks no offset.
Value crop(Op& op, const Value& x) {
  Shape shape = op.input(1).present() ? op.input(1).shape() : to_shape(op.attr("shape").integers());
  const Shape whole = x.with_rank(shape.size());
  if (shape[0].is(-1)) shape[0] = whole[0];
  return Value::tensor(shape, x.dtype());
}

// The paddings are top, bottom, left and right.
Value pad2d(Op& op, const Value& x) {
  Shape shape = x.with_rank(4);
  const Shape paddings = op.input(1).integers();
  op.require(paddings.size() == 4, "there must be 4 paddings");
  const int64_t height = op.attr("data_format").text("NCHW") == "NCHW" ? 2 : 1;
  for (const int64_t axis : {0, 1}) {
    Dim& size = shape[height + axis];
    const Dim before = paddings[2 * axis], after = paddings[2 * axis + 1];
    if (op.attr("mode").text("constant") == "reflect") {
      op.require(before < size && after < size, "a reflected padding must be shorter than its axis");
    }
    size += before + after;
  }
  return Value::tensor(shape, x.dtype());
}

// Tiles x to the target's shape.
Value expand_as(Op& op, const Value& x) {
  const Shape target = op.input(1).shape(), shape = x.with_rank(target.size());
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    op.require(shape[axis] > 0, "x must not be empty");
    op.require(target[axis] % shape[axis] == 0, "the target's sizes must be multiples of x's");
  }
  return Value::tensor(target, x.dtype());
}

// The same columns of each matrix, side by side.
Value partial_concat(Op& op, const Value& list) {
  const List<Value> parts = list.items();
  const Shape first = parts[0].with_rank(2);
  for (const Value& part : parts)
    require_same_shape(op, first, part.with_rank(2), "all inputs must have the same shape");
  const int64_t given = op.attr("start_index").integer(0), length = op.attr("length").integer(-1);
  op.require(given >= -first[1] && given < first[1], "start_index must be inside the rows");
  const Dim start = given < 0 ? first[1] + given : Dim(given);
  if (length >= 0) op.require(start + length <= first[1], "the columns must end inside the rows");
  return Value::tensor({first[0], parts.size() * (length < 0 ? first[1] - start : Dim(length))}, list.dtype());
}

// Indices that stand in a column, whose place a new last size takes.
Shape with_column_replaced(Op& op, const Value& indices, Dim size) {
  const Shape shape = indices.with_rank_at_least(1);
  op.require(shape[-1] == 1, "the indices' last size must be 1");
  return shape.with(-1, size);
}

void lookup_table(Op& op) {
  const Value weight = op.input(1);
  op.set_output(0, Value::unranked(weight.dtype()));
  const Shape table = weight.with_rank(2);
  const int64_t padding = op.attr("padding_idx").integer(-1);
  require_indices(op, padding < -1 ? unverified(op.input(0)) : op.input(0), {table[0]}, false, Negatives::refused);
  op.set_output(0, with_column_replaced(op, op.input(0), table[1]), weight.dtype());
}

void one_hot(Op& op) {
  op.set_output(0, Value::unranked(DType::float32));
  const Dim classes = op.input(1).integer();
  require_indices(op, 0, {classes}, false, Negatives::refused);
  op.set_output(0, with_column_replaced(op, op.input(0), classes), DType::float32);
}

// Of probabilities. A hard label may be without its last size of 1, and the result then is too.
Value cross_entropy(Op& op, const Value& x) {
  const Shape shape = x.with_rank_at_least(1), label = op.input(1).shape();
  const bool soft = op.attr("soft_label").flag(false);
  const Shape loss = !soft && label.size() < shape.size() ? shape.without(-1) : shape.with(-1, 1);
  require_same_shape(op, label, soft ? shape : loss,
                     "the label must have the input's shape, ending in 1 unless it is soft");
  if (!soft) require_indices(op, unverified(op.input(1)), {shape[-1]}, false, Negatives::refused);
  return Value::tensor(loss, x.dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  registry.add("pd_legacy.same_shape", pointwise::same_shape);
  registry.add("pd_legacy.minus", minus);
  with_products.add("pd_legacy.matmul", rule<matmul>);
  with_products.add("pd_legacy.fc", rule<fc>);
  registry.add("pd_legacy.flatten", view<rule<flatten>>);
  registry.add("pd_legacy.strided_slice", strided_slice);
  registry.add("pd_legacy.crop", rule<crop>);
  registry.add("pd_legacy.pad2d", rule<pad2d>);
  registry.add("pd_legacy.expand_as", rule<expand_as>);
  registry.add("pd_legacy.partial_concat", rule<partial_concat>);
  registry.add("pd_legacy.lookup_table", lookup_table);
  registry.add("pd_legacy.one_hot", one_hot);
  registry.add("pd_legacy.cross_entropy", rule<cross_entropy>);
}

}  // namespace symshape::legacy_tensors
