// The least and greatest element of integer tensors that are too long to track, such as a sequence's positions. A table
// that they index must be long enough for them.
#pragma once

#include <algorithm>
#include <optional>

#include "common/number_format.hpp"
#include "symshape/rules/slice.hpp"

namespace symshape::extremes {

using Known = std::optional<Extremes>;

// Nothing if `dtype` would change either one, and with that their order.
inline Known held(const Known& x, DType dtype) {
  const auto is_kept = [&](Dim number) {
    const std::optional<Dim> kept = numeric::held(number, dtype).integer();
    return kept && kept->is(number);
  };
  return x && is_integer(dtype) && is_kept(x->least) && is_kept(x->greatest) ? x : std::nullopt;
}

// Of factor * x + offset.
inline Known scaled(const Known& x, Dim factor, Dim offset) {
  if (!x) return std::nullopt;
  const Dim first = factor * x->least + offset;
  const Dim last = factor * x->greatest + offset;
  if ((factor >= 0).proved()) return Extremes{first, last};
  return (factor <= 0).proved() ? Known({last, first}) : std::nullopt;
}

// Of `count` evenly spaced numbers.
inline Known of_progression(const Element& start, const Element& step, Dim count, DType dtype) {
  if (!is_integer(dtype) || !start.integer() || !step.integer()) return std::nullopt;
  return held(scaled(Extremes{0, count - 1}, step.value(), start.value()), dtype);
}

// Of slices of evenly spaced constants that lie along one axis, which is how a model stores its positions.
inline Known of_slices(const Value& x, const List<Slice>& slices) {
  if (!is_integer(x.dtype()) || !x.has_elements() || x.fill()) return std::nullopt;
  const Shape shape = x.shape();
  const Dim* const axis = std::find_if(shape.begin(), shape.end(), [&](Dim size) { return size.is(*x.small_size()); });
  if (axis == shape.end()) return std::nullopt;
  const Slice& slice = slices[axis - shape.begin()];
  if (slice.first.constant() && slice.count.constant()) return std::nullopt;  // the elements themselves are tracked
  const Elements table = *x.elements();
  // Small numbers only, so that nothing here overflows.
  const auto number = [&](int64_t index) { return numeric::whole_constant(table[index]).value_or(kSliceEnd); };
  for (int64_t index = 0; index < table.size(); ++index) {
    if (number(index) >= kSliceEnd || number(index) <= -kSliceEnd) return std::nullopt;
    if (index >= 2 && number(index) - number(index - 1) != number(1) - number(0)) return std::nullopt;
  }
  const Dim step = number(1) - number(0);
  return of_progression(number(0) + step * slice.first, step * slice.step, slice.count, x.dtype());
}

// Of the running sums, along a normalised axis, of a tensor that one number fills.
inline Known of_running_sum(const Value& x, int64_t axis, bool exclusive) {
  const std::optional<Element> term = x.fill();
  if (!term || x.rank() == 0) return std::nullopt;
  return of_progression(exclusive ? Element(Dim(0)) : *term, *term, x.shape()[axis], x.dtype());
}

inline std::optional<Dim> integer_fill(const Value& x) { return x.fill().value_or(Element()).integer(); }

// Whether broadcasting pairs each element of one with each of the other, as it does a row's with a column's.
inline bool all_pairs_meet(const Value& a, const Value& b) {
  if (!a.has_rank() || !b.has_rank()) return false;
  const Shape left = a.shape(), right = b.shape();
  for (int64_t axis = -std::min(left.size(), right.size()); axis < 0; ++axis) {
    if (!left[axis].is(1) && !right[axis].is(1)) return false;
  }
  return true;
}

// Of input 0 plus `sign` times input 1.
template <int sign>
Known of_sum(Op& op) {
  const Known left = op.input_extremes(0), right = op.input_extremes(1);
  if (!left && !right) return std::nullopt;
  const Value a = op.input(0), b = op.input(1);
  if (const std::optional<Dim> number = integer_fill(b); number && left) return scaled(left, 1, sign * *number);
  if (const std::optional<Dim> number = integer_fill(a)) return scaled(right, sign, *number);
  if (!left || !right || !all_pairs_meet(a, b)) return std::nullopt;
  const Extremes term = *scaled(right, sign, 0);
  return Extremes{left->least + term.least, left->greatest + term.greatest};
}

// Of input 0 times input 1.
inline Known of_product(Op& op) {
  for (const int64_t index : {0, 1}) {
    const Known x = op.input_extremes(index);
    const std::optional<Dim> factor = x ? integer_fill(op.input(1 - index)) : std::nullopt;
    if (factor) return scaled(x, *factor, 0);
  }
  return std::nullopt;
}

// Makes a rule that also carries extremes, of one whose result holds each element of input 0 and no other.
template <Rule rule>
void kept(Op& op) {
  rule(op);
  op.set_output_extremes(0, op.input_extremes(0));
}

// Likewise, of one that does arithmetic in the dtype of input 0. `exact` gives them as if it had no limits.
template <Rule rule, Known (*exact)(Op&)>
void computed(Op& op) {
  rule(op);
  if (const Known x = exact(op)) op.set_output_extremes(0, held(x, op.input(0).dtype()));
}

}  // namespace symshape::extremes
