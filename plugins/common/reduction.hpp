// Reductions and running totals: their shapes, and their elements where those are tracked.
#pragma once

#include <cstdint>
#include <optional>

#include "common/pointwise.hpp"
#include "common/unknown_axes.hpp"
#include "symshape/rules/axes.hpp"

namespace symshape::reduction {

// `other` is any whose elements are not followed.
enum class Fold { sum, product, min, max, all, any, mean, other };

// The next total. Kernels add in any order, and some add integers in float64, which makes no difference only to whole
// numbers that the type holds.
inline Element step(Fold fold, const Element& total, const Element& next, DType dtype) {
  switch (fold) {
    case Fold::sum:
    case Fold::mean:
      return numeric::both_whole(total, next) ? numeric::exactly(total.value() + next.value(), dtype) : Element();
    case Fold::product:
      return numeric::both_whole(total, next) ? numeric::exactly(total.value() * next.value(), dtype) : Element();
    case Fold::min: return numeric::minimum(total, next, dtype);
    case Fold::max: return numeric::maximum(total, next, dtype);
    case Fold::all: return numeric::logical_and(total, next, dtype);
    case Fold::any: return numeric::logical_or(total, next, dtype);
    default: return {};
  }
}

// The total of no elements, where there is one.
inline std::optional<Element> neutral(Fold fold) {
  if (fold == Fold::min || fold == Fold::max) return std::nullopt;
  return fold == Fold::other ? Element() : Element(Dim(fold == Fold::product || fold == Fold::all ? 1 : 0));
}

// Kernels keep totals of narrow floats in a wider type, or do not.
inline bool follows(Fold fold, DType dtype) {
  if (fold == Fold::min || fold == Fold::max) return true;
  return fold != Fold::other && (!is_float(dtype) || numeric::is_wide_float(dtype));
}

// The total of `count` copies of one element.
inline Element fold_copies(Fold fold, const Element& element, Dim count, DType dtype) {
  if (count.is(0) && fold != Fold::mean) return neutral(fold).value_or(Element());
  if (fold == Fold::sum) {
    return element.integer() ? numeric::exactly(element.value() * count, dtype) : Element();
  }
  if (fold == Fold::product) return numeric::power(element, count, dtype);
  return (count >= 1).proved() && (fold != Fold::mean || count.is(1)) ? element : Element();
}

inline Element mean_of(const Element& sum, int64_t count, DType dtype) {
  // Some kernels multiply by the reciprocal.
  if (is_float(dtype) && !numeric::is_power_of_two(static_cast<double>(count))) return {};
  return numeric::divide(sum, numeric::held(count, dtype), dtype);
}

// The totals of a small tensor that is not empty, over normalised axes.
inline Elements fold_elements(Fold fold, const Value& x, const Integers& axes, int64_t result_size) {
  const Shape shape = x.shape();
  const Elements elements = *x.elements();
  auto totals = List<std::optional<Element>>::filled(result_size, neutral(fold));
  for (int64_t index = 0; index < elements.size(); ++index) {
    int64_t position = 0;
    int64_t stride = 1;
    int64_t rest = index;
    for (int64_t axis = shape.size() - 1; axis >= 0; --axis) {
      const int64_t size = *shape[axis].constant();
      if (!contains(axes, axis)) {
        position += rest % size * stride;
        stride *= size;
      }
      rest /= size;
    }
    totals[position] = totals[position] ? step(fold, *totals[position], elements[index], x.dtype()) : elements[index];
  }
  Elements result;
  for (const std::optional<Element>& total : totals) {
    result.push_back(fold == Fold::mean ? mean_of(*total, elements.size() / result_size, x.dtype()) : *total);
  }
  return result;
}

// x reduced over `axes`, in its own dtype. No axes means no change of shape.
inline Value reduce(Op& op, Fold fold, const Value& x, const Integers& axes, bool keep) {
  const Shape from = x.shape();
  const Value result = Value::tensor(reduce_axes(op, from, axes, keep), x.dtype());
  if (!follows(fold, x.dtype()) || (!x.has_elements() && x.small_size() != 0 && !is_integer(x.dtype()))) return result;
  const Integers reduced = normalize_axes(op, axes, from.size());
  Dim count = 1;
  for (int64_t axis = 0; axis < from.size(); ++axis) count *= contains(reduced, axis) ? from[axis] : Dim(1);
  if (!x.has_elements() && x.small_size() != 0) {
    if (fold == Fold::sum) return result.derived(By::sums, {x}, {count, count});
    const bool picks = (fold == Fold::min || fold == Fold::max) && (count >= 1).proved();
    return picks ? result.derived(By::pick, {x}) : result;
  }
  if (x.small_size().value_or(0) > 0) {
    return pointwise::with_elements(result.shape(), x.dtype(), fold_elements(fold, x, reduced, *result.small_size()));
  }
  return pointwise::filled_like(result, x.dtype(), fold_copies(fold, x.fill().value_or(Element()), count, x.dtype()));
}

// `result` is input 0 reduced. Where that leaves one least or greatest element of them all, this gives it.
inline Value with_extreme(Op& op, Fold fold, const Value& result) {
  if ((fold != Fold::min && fold != Fold::max) || result.small_size() != 1 || result.has_elements()) return result;
  const std::optional<Extremes> known = op.input_extremes(0);
  if (!known || !(pointwise::element_count(op.input(0)) >= 1).proved()) return result;
  return pointwise::filled_like(result, result.dtype(), fold == Fold::min ? known->least : known->greatest);
}

// x reduced over every axis. Unless they are kept, its rank does not matter.
inline Value reduce_all(Op& op, Fold fold, const Value& x, bool keep) {
  if (x.has_rank()) return reduce(op, fold, x, all_axes(x.rank()), keep);
  return keep ? x.like() : Value::tensor({}, x.like().dtype());
}

// The axes that a tensor, or a list of them, names. Nothing if they are known only at run time.
inline std::optional<Integers> constant_axes(const Value& axes) {
  if (!axes.is_list() && !axes.small_size()) return std::nullopt;
  Integers result;
  for (const Dim axis : axes.integers()) {
    const Bounds bounds = axis.bounds();
    if (bounds.lower != bounds.upper) return std::nullopt;
    result.push_back(bounds.lower);
  }
  return result;
}

// x reduced over axes that are known only at run time, and may be none.
inline Value reduce_unknown_axes(Op& op, const Value& x, const Value& axes, bool keep) {
  doubt_axes(op, axes);
  if (!x.has_rank()) return x.like();
  Shape shape = x.shape();
  if (keep) {
    for (Dim& size : shape) size = size.is(1) ? size : unknown_size(min(size, 1), max(size, 1));
    return Value::tensor(shape, x.dtype());
  }
  // Two axes could be the same one, so only a lone axis gives the rank.
  if (axes.small_size() != 1 || shape.empty()) return Value::unranked(x.dtype());
  for (int64_t axis = 0; axis + 1 < shape.size(); ++axis) {
    const Dim next = shape[axis + 1];
    if (!shape[axis].is(next)) shape[axis] = unknown_size(min(shape[axis], next), max(shape[axis], next));
  }
  return Value::tensor(shape.without(-1), x.dtype());
}

struct Direction {
  bool exclusive;
  bool reverse;
};

// The running totals of x along a normalised axis.
inline Value scan(Fold fold, const Value& x, int64_t axis, Direction direction) {
  if (!x.has_elements() || !follows(fold, x.dtype()) || x.small_size().value_or(0) == 0) return x.like();
  const Shape shape = x.shape();
  const int64_t length = shape.empty() ? 1 : *shape[axis].constant();
  const int64_t stride = shape.empty() ? 1 : *product(shape.slice(axis + 1)).constant();
  Elements elements = *x.elements();
  for (int64_t line = 0; line < elements.size() / length; ++line) {
    Element total = *neutral(fold);
    for (int64_t turn = 0; turn < length; ++turn) {
      const int64_t place = direction.reverse ? length - 1 - turn : turn;
      Element& element = elements[(line / stride * length + place) * stride + line % stride];
      const Element next = step(fold, total, element, x.dtype());
      element = direction.exclusive ? total : next;
      total = next;
    }
  }
  return pointwise::with_elements(shape, x.dtype(), elements);
}

inline void set_scan(Op& op, Fold fold, const Value& x, int64_t axis, Direction direction) {
  const Value totals = scan(fold, x, axis, direction);
  if (fold != Fold::sum || !is_integer(x.dtype()) || x.rank() == 0) return op.set_output(0, totals);
  const Dim fewest = direction.exclusive ? 0 : 1, most = x.shape()[axis] - 1 + fewest;
  const std::optional<Dim> term = x.fill().value_or(Element()).integer();
  if (!term) return op.set_output(0, totals.derived(By::sums, {x}, {fewest, most}));
  op.set_output(0, direction.reverse ? totals.derived(By::steps, {}, {axis, most * *term, -*term})
                                     : totals.derived(By::steps, {}, {axis, fewest * *term, *term}));
}

}  // namespace symshape::reduction
