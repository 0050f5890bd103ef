// Reshaping to a target whose entries may be 0 or -1, also where that is only decided at run time.
#pragma once

#include <algorithm>
#include <cstdint>

#include "symshape/pack.hpp"

namespace symshape {

// What a 0 in the target means.
enum class ZeroEntry {
  copies,               // the input's size on that axis, as in ONNX
  literal,              // a size of 0, as under ONNX's allowzero
  copies_unless_empty,  // the first for an input with elements and the second for one without, as in Paddle
};

// Whether a tensor of this shape has no elements.
inline Cond is_empty(const Shape& shape) {
  Cond empty = false;
  for (const Dim size : shape) {
    if (size.bounds().lower < 1 && !(size > 0).proved()) empty = empty || size == 0;
  }
  return empty;
}

namespace detail {

// Two shapes without the sizes that they share, so that no long product is multiplied out only to be divided again.
struct Cancelled {
  Shape left;
  Shape right;
  Shape shared;
};

inline Cancelled cancel_sizes(const Shape& left, const Shape& right) {
  Cancelled result{left, {}, {}};
  for (const Dim size : right) {
    Dim* const twin = std::find_if(result.left.begin(), result.left.end(), [&](Dim other) { return other.is(size); });
    if (twin == result.left.end()) {
      result.right.push_back(size);
    } else {
      result.shared.push_back(size);
      *twin = 1;
    }
  }
  return result;
}

inline void require_same_count(Op& op, const Shape& input, const Shape& result) {
  const Cancelled sizes = cancel_sizes(input, result);
  const Dim right = product(sizes.right);
  const Cond equal = product(sizes.left) == right;
  if (!equal.proved()) op.require(equal || is_empty(sizes.shared), "the new shape must have as many elements");
}

inline Dim exact_quotient(Op& op, Dim count, Dim divisor, Cond unused = false) {
  const Dim quotient = floor_div(count, divisor);
  const Cond divides = quotient * divisor == count;
  if (!divides.proved()) op.require(divides || unused, "the target's other sizes must divide the number of elements");
  return quotient;
}

// Where a size beside the -1 may be 0, runtimes divide the sizes that are not.
inline Dim infer_beside_zeros(Op& op, const Shape& input, const Shape& others, ZeroEntry zero) {
  const auto zeros = [](const Shape& shape) {
    Dim count = 0;
    for (const Dim size : shape) count += select(size == 0, 1, 0);
    return count;
  };
  const auto nonzero_product = [](const Shape& shape) {
    Dim result = 1;
    for (const Dim size : shape) result *= max(size, 1);
    return result;
  };
  const bool literal = zero == ZeroEntry::literal;
  op.require(literal ? is_empty(input) || !is_empty(others) : zeros(input) >= zeros(others),
             "the target has more sizes of 0 than the input");
  const Cond takes_zero = literal ? is_empty(input) && !is_empty(others) : zeros(input) > zeros(others);
  return select(takes_zero, 0, exact_quotient(op, nonzero_product(input), nonzero_product(others), takes_zero));
}

// The size that a -1 stands for.
inline Dim infer_size(Op& op, const Shape& input, const Shape& others, ZeroEntry zero) {
  if (zero == ZeroEntry::copies) {
    for (const Dim size : others) op.require(size > 0, "a -1 cannot be inferred beside a size of 0");
  }
  const Cancelled sizes = cancel_sizes(input, others);
  const bool cancels = zero != ZeroEntry::literal || is_empty(sizes.shared).refuted() || is_empty(sizes.left).refuted();
  if (!cancels) return infer_beside_zeros(op, input, others, zero);
  if (zero != ZeroEntry::copies && !is_empty(sizes.right).refuted()) {
    return infer_beside_zeros(op, zero == ZeroEntry::literal ? input : sizes.left,
                              zero == ZeroEntry::literal ? others : sizes.right, zero);
  }
  return exact_quotient(op, product(sizes.left), product(sizes.right));
}

// The entry, or the size that it copies where it is 0.
inline Dim resolve_zero(Op& op, const Shape& input, int64_t axis, Dim entry, ZeroEntry zero) {
  if (zero == ZeroEntry::literal || (entry != 0).proved()) return entry;
  const bool always = zero == ZeroEntry::copies;
  if (axis >= input.size()) {
    op.require(entry != 0 || (always ? Cond(false) : is_empty(input)), "a 0 in the target has no size to copy");
    return entry;
  }
  if (entry.is(input[axis])) return entry;
  const Cond copies = always ? entry == 0 : entry == 0 && !is_empty(input.without(axis));
  return (!copies || input[axis] == 0).proved() && !entry.is(0) ? entry : select(copies, input[axis], entry);
}

// For a target in which any of the `undecided` entries may turn out to be the -1.
inline Shape reshape_undecided(Op& op, const Shape& input, const Shape& sizes, const Integers& undecided) {
  Shape result = sizes;
  // An entry without a lower bound is not a size but data. For those, and for many at once, a formula would say
  // nothing.
  constexpr int64_t kMaxChoices = 4;
  const bool bounded = undecided.size() <= kMaxChoices && is_empty(input).refuted() &&
                       std::all_of(undecided.begin(), undecided.end(),
                                   [&](int64_t axis) { return sizes[axis].bounds().lower != INT64_MIN; });
  for (const int64_t axis : undecided) {
    if (!bounded) {
      result[axis] = unknown_size();
      continue;
    }
    const Dim inferred = floor_div(product(input), max(product(sizes.without(axis)), 1));
    result[axis] = select(sizes[axis] == -1, inferred, sizes[axis]);
    for (const int64_t other : undecided) {
      if (other < axis) op.require(sizes[axis] >= 0 || sizes[other] >= 0, "only one entry of the target may be -1");
    }
  }
  require_same_count(op, input, result);
  return result;
}

}  // namespace detail

// The shape that `target` gives to a tensor of shape `input`. Requires that the numbers of elements agree.
inline Shape reshape_sizes(Op& op, const Shape& input, const Shape& target, ZeroEntry zero) {
  const Dim* const minus_one = std::find_if(target.begin(), target.end(), [](Dim entry) { return entry.is(-1); });
  const bool infers = minus_one != target.end();
  Shape sizes = target;
  Integers signless;  // entries that may be -1
  Integers chosen;    // those, and the ones that may or may not be 0
  for (int64_t axis = 0; axis < target.size(); ++axis) {
    const Dim entry = target[axis];
    if (&target[axis] == minus_one || (entry > 0).proved()) continue;
    if (infers) op.require(entry >= 0, "beside a -1, the target's entries must not be negative");
    sizes[axis] = detail::resolve_zero(op, input, axis, entry, zero);
    if (!infers && !(entry >= 0).proved()) signless.push_back(axis);
    if (!(entry >= 0).proved() || !(entry.is(0) || sizes[axis].is(entry))) chosen.push_back(axis);
  }
  if (infers) {
    const int64_t axis = minus_one - target.begin();
    sizes[axis] = detail::infer_size(op, input, sizes.without(axis), zero);
    return sizes;
  }
  // Whatever a lone entry turns out to mean, the element count leaves one size for it.
  if (chosen.size() == 1 && is_empty(sizes.without(chosen[0])).refuted()) {
    const Dim size = detail::infer_size(op, input, sizes.without(chosen[0]), zero);
    op.require(sizes[chosen[0]] == -1 || sizes[chosen[0]] == size, "the new shape must have as many elements");
    return sizes.with(chosen[0], size);
  }
  if (!signless.empty()) return detail::reshape_undecided(op, input, sizes, signless);
  detail::require_same_count(op, input, sizes);
  return sizes;
}

}  // namespace symshape
