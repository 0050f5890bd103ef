// Ops that keep every element and change only the shape, the dtype or the order of the axes.
#include "common/moving.hpp"
#include "common/paddle.hpp"

namespace symshape::unary_reshaping {
namespace {

using namespace moving;

Value reshape(Op& op, const Value& x) {
  return reshape_to(op, x, op.input(1).integers(), ZeroEntry::copies_unless_empty);
}

Value view_shape(Op& op, const Value& x) {
  return reshape_to(op, x, to_shape(op.attr("dims").integers()), ZeroEntry::copies_unless_empty);
}

Value flatten(Op& op, const Value& x) {
  const Shape shape = x.rank() == 0 ? Shape{1} : x.shape();
  const int64_t first = normalize_axis(op, op.attr("start_axis").integer(), shape.size());
  const int64_t last = normalize_axis(op, op.attr("stop_axis").integer(), shape.size());
  op.require(first <= last, "start_axis must not come after stop_axis");
  return reshaped(x, shape.slice(0, first) + Shape{product(shape.slice(first, last + 1))} + shape.slice(last + 1));
}

// A named axis that is not 1 stays.
Value squeeze(Op& op, const Value& x) {
  const Integers axes = normalize_axes(op, op.input(1).constants(), std::max<int64_t>(x.rank(), 1));
  return without_ones(x, axes.empty() ? all_axes(x.rank()) : axes);
}

// Each axis is a place in the result so far.
Value unsqueeze(Op& op, const Value& x) {
  Shape shape = x.shape();
  for (const int64_t axis : op.input(1).constants()) shape.insert(normalize_axis(op, axis, shape.size() + 1), 1);
  return reshaped(x, shape);
}

Value transpose(Op& op, const Value& x) {
  const Integers permutation = op.attr("perm").integers();
  return permutation.empty() ? x : transposed(op, x, permutation);
}

void view_dtype(Op& op) {
  const Value x = op.input(0);
  const DType dtype = op.attr("dtype").dtype();
  op.set_output(0, Value::unranked(dtype));
  const int64_t from = traits(x.dtype()).bits, to = traits(dtype).bits;
  if (from == 0 || to == 0) leave_open();
  if (from == to) return op.set_output(0, x.like(dtype));
  const Shape shape = x.with_rank_at_least(1);
  op.require(shape[-1] * from % to == 0, "the last axis must hold a whole number of the new elements");
  op.set_output(0, shape.with(-1, floor_div(shape[-1] * from, to)), dtype);
}

Value as_strided(Op& op, const Value& x) {
  const Integers sizes = op.attr("dims").integers();
  op.require(sizes.size() == op.attr("stride").integers().size(), "there must be one stride for each size");
  return Value::tensor(to_shape(sizes), x.dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add_with_twins(registry, {"reshape"}, view<rule<reshape>>);
  paddle::add_with_twins(registry, {"flatten"}, view<rule<flatten>>);
  paddle::add_with_twins(registry, {"squeeze"}, view<rule<squeeze>>);
  paddle::add_with_twins(registry, {"unsqueeze"}, view<rule<unsqueeze>>);
  paddle::add(registry, {"transpose", "transpose_", "trans_layout"}, rule<transpose>);
  paddle::add(registry, {"view_shape"}, view<rule<view_shape>>);
  paddle::add(registry, {"view_dtype"}, view<view_dtype>);
  paddle::add(registry, {"as_strided"}, rule<as_strided>);
}

}  // namespace symshape::unary_reshaping
