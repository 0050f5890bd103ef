// Ops in which a second tensor decides how often each element appears, and ops that count or locate values.
#include "common/selection.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"

namespace symshape::binary_selection {
namespace {

using namespace moving;

Value expand_as(Op& op, const Value& x) {
  const Shape sizes = op.input(1).present() ? op.input(1).shape() : to_shape(op.attr("target_shape").integers());
  return expanded_to(op, x, sizes, is_empty(sizes) || (x.has_rank() ? is_empty(x.shape()) : Cond(false)));
}

Value masked_select(Op& op, const Value& x) {
  const Value mask = op.input(1);
  if (!x.has_rank() || !mask.has_rank()) return Value::tensor({unknown_size()}, x.dtype());
  const Shape shape = broadcast(op, x.shape(), mask.shape());
  return selected(flattened(repeated(x, shape)), 0, select_nonzero(repeated(mask, shape), product(shape)));
}

// The sum of the repeats, where they are known.
Dim total_repeats(Op& op, const Value& repeats, Dim count) {
  const std::optional<Element> fill = repeats.fill();
  const Elements elements = fill ? Elements{*fill} : repeats.elements().value_or(Elements{Element()});
  Dim total = 0;
  for (const Element& element : elements) {
    if (!element.integer()) return unknown_size();
    require_unless(op, count == 0, element.value() >= 0, "repeats must not be negative");
    total += element.value();
  }
  return fill ? total * count : total;
}

Value repeat_interleave_by_tensor(Op& op, const Value& x) {
  const Shape shape = x.shape(), repeats = op.input(1).with_rank_at_least(1);
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(), shape.size());
  op.require(repeats.size() <= 2 && product(repeats.slice(1)) == 1, "repeats must be a vector or a column");
  op.require(repeats[0] == shape[axis], "there must be one repeat for each place on the axis");
  op.doubt_unless(repeats[0] >= 1, paddle::kUnreliable);
  const Dim total = total_repeats(op, op.input(1), repeats[0]);
  const int64_t stated = op.attr("output_size").integer(-1);
  if (stated > 0) op.require(total == stated, "output_size must be the sum of the repeats");
  return shuffled(x, shape.with(axis, stated > 0 ? stated : total));
}

void searchsorted(Op& op) {
  const Value values = op.input(1);
  op.set_output(0, values.like(op.attr("out_int32").flag(false) ? DType::int32 : DType::int64));
  const Shape sequences = op.input(0).with_rank_at_least(1);
  if (sequences.size() == 1) return;
  require_same_shape(op, sequences.without(-1), values.with_rank(sequences.size()).without(-1),
                     "the sequences and the values must match on all but the last axis");
}

// There is a bin for each number up to the largest.
void bincount(Op& op) {
  const Shape shape = op.input(0).with_rank(1);
  const Value weights = op.input(1);
  DType dtype = DType::int64;
  if (weights.present()) {
    require_same_shape(op, shape, weights.with_rank(1), "there must be one weight for each value");
    dtype = weights.dtype() == DType::float32 || weights.dtype() == DType::unknown ? weights.dtype() : DType::float64;
  }
  const Dim least = op.input(2).integer();
  op.require(least >= 0, "minlength must not be negative");
  op.require_indices(op.input(0), 0, INT64_MAX);
  op.set_output(0, {unknown_size(max(least, min(shape[0], 1)))}, dtype);
}

void histogram(Op& op) {
  const Value weights = op.input(1);
  const int64_t bins = op.attr("bins").integer();
  op.require(bins >= 1, "bins must be positive");
  op.set_output(0, {bins}, weights.present() || op.attr("density").flag(false) ? DType::float32 : DType::int64);
  if (weights.present())
    require_same_shape(op, op.input(0).shape(), weights.shape(), "there must be one weight for each value");
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"expand_as"}, rule<expand_as>);
  paddle::add(registry, {"masked_select"}, rule<masked_select>);
  paddle::add(registry, {"repeat_interleave_with_tensor_index"}, rule<repeat_interleave_by_tensor>);
  paddle::add(registry, {"searchsorted"}, searchsorted);
  paddle::add(registry, {"bincount"}, paddle::unless_empty<bincount, 0, 1>);
  paddle::add(registry, {"histogram"}, paddle::unless_empty<histogram, 0>);
}

}  // namespace symshape::binary_selection
