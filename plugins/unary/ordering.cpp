// Ops that reorder elements along axes, or pick them by their values.
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "common/selection.hpp"

namespace symshape::unary_ordering {
namespace {

using namespace moving;

Value flipped(Op& op, const Value& x, const Integers& axes) {
  const Shape shape = x.shape();
  List<Slice> slices = whole_slices(shape);
  for (const int64_t axis : normalize_axes(op, axes, shape.size())) slices[axis] = {shape[axis] - 1, shape[axis], -1};
  return sliced(x, slices);
}

Value flip(Op& op, const Value& x) { return flipped(op, x, distinct_axes(op, op.attr("axis").integers(), x.rank())); }

void reverse(Op& op) {
  op.set_output(0, op.input(0).like());
  const Integers axes = op.input(1).constants();
  op.require(!axes.empty(), "there must be an axis to reverse");
  op.set_output(0, flipped(op, op.input(0), axes));
}

// Without axes, it rolls the flattened tensor.
void roll(Op& op) {
  const Value input = op.input(0);
  op.set_output(0, input.like());
  const Integers given = op.attr("axis").integers({});
  const Value x = given.empty() ? flattened(input) : input;
  const Shape shape = x.shape(), shifts = op.input(1).integers();
  const Integers axes = normalize_axes(op, given.empty() ? Integers{0} : given, shape.size());
  op.require(shifts.size() == axes.size(), "there must be one shift for each axis");
  const Value rolled = moved(x, shape, [&](Integers position) {
    for (int64_t i = 0; i < axes.size(); ++i) {
      if (position[axes[i]] == kNowhere) break;
      position[axes[i]] = ((position[axes[i]] - shifts[i]) % shape[axes[i]]).constant().value_or(kNowhere);
    }
    return position;
  });
  op.set_output(0, reshaped(rolled, input.shape()));
}

// A scalar counts as having one axis.
int64_t sorted_axis(Op& op, const Value& x) {
  return normalize_axis(op, op.attr("axis").integer(-1), std::max<int64_t>(x.rank(), 1));
}

void argsort(Op& op) {
  set_values_and_indices(op, op.input(0));
  const Value x = op.input(0);
  const int64_t axis = sorted_axis(op, x);
  const small_tensors::Order order{op.attr("descending").flag(false), small_tensors::Ties::either};
  set_values_and_indices(op, x, axis, x.rank() == 0 ? 1 : x.shape()[axis], order);
}

void topk(Op& op) {
  const Value x = op.input(0);
  set_values_and_indices(op, Value::unranked(x.dtype()));
  const int64_t axis = sorted_axis(op, x);
  if (x.rank() == 0) return set_values_and_indices(op, x);
  const Shape shape = x.shape();
  const Dim k = op.input(1).integer();
  require_unless(op, is_empty(shape), k <= shape[axis], "k must not be larger than the axis");
  op.doubt_unless(!is_empty(shape), paddle::kUnreliable);
  const small_tensors::Order order{op.attr("largest").flag(true), small_tensors::Ties::either};
  set_values_and_indices(op, x, axis, k, op.attr("sorted").flag(true) ? std::optional(order) : std::nullopt);
}

void nonzero(Op& op) {
  op.require(!op.input(0).has_rank() || op.input(0).rank() >= 1, "the input must not be a scalar");
  op.set_output(0, nonzero_coordinates(op.input(0), 1));
}

Distinct distinct_of(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Integers axis = op.attr("axis").integers({});
  if (!axis.empty()) op.doubt_unless(paddle::is_filled(op.input(0)), paddle::kUnreliable);
  return distinct_values(op, op.input(0), axis.empty() ? std::nullopt : std::optional(axis[0]),
                         op.attr("dtype").dtype(DType::int64));
}

// A result that is not asked for is never written.
void set_if_asked(Op& op, int64_t index, const char* flag, const Value& value) {
  op.set_optional_output(index, op.attr(flag).flag(false) ? value : Value::unranked(DType::unknown));
}

void unique(Op& op) {
  const Distinct result = distinct_of(op);
  op.set_output(0, result.values);
  set_if_asked(op, 1, "return_index", result.firsts);
  set_if_asked(op, 2, "return_inverse", result.inverse);
  set_if_asked(op, 3, "return_counts", result.counts);
}

void unique_consecutive(Op& op) {
  const Distinct result = distinct_of(op);
  op.set_output(0, result.values);
  set_if_asked(op, 1, "return_inverse", result.inverse);
  set_if_asked(op, 2, "return_counts", result.counts);
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"flip"}, rule<flip>);
  paddle::add(registry, {"reverse"}, reverse);
  paddle::add(registry, {"roll"}, roll);
  paddle::add(registry, {"argsort"}, argsort);
  paddle::add(registry, {"topk"}, topk);
  paddle::add(registry, {"nonzero"}, nonzero);
  paddle::add(registry, {"unique"}, unique);
  paddle::add(registry, {"unique_consecutive"}, unique_consecutive);
}

}  // namespace symshape::unary_ordering
