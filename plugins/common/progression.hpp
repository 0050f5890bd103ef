// Evenly spaced numbers: arange and Range.
#pragma once

#include <optional>

#include "common/pointwise.hpp"

namespace symshape::progression {

struct Range {
  Element start;
  Element limit;
  Element step;
};

// How many steps lead from the start to the limit, rounded to a whole number. The kernel divides in `precision`.
template <numeric::Rounding rounding>
std::optional<Dim> steps(Op& op, const Range& range, DType precision) {
  if (const std::optional<Cond> moves = numeric::truth(range.step)) op.require(*moves, "the step must not be 0");
  const Element distance = numeric::subtract(range.limit, range.start, precision);
  if (!is_float(precision) && numeric::both_whole(distance, range.step)) {
    return numeric::divide_rounding(distance.value(), range.step.value(), rounding);
  }
  return numeric::rounded<rounding>(numeric::divide(distance, range.step, precision)).integer();
}

// Kernels differ in how they accumulate other floats, so only whole numbers are followed.
inline void set_vector(Op& op, const Range& range, Dim count, DType dtype) {
  Elements elements;
  const int64_t known = count.constant().value_or(0);
  if (known > 0 && known <= SYMSHAPE_MAX_ELEMENTS && numeric::both_whole(range.start, range.step)) {
    for (int64_t index = 0; index < known; ++index) {
      const Dim element = range.start.value() + index * range.step.value();
      elements.push_back(is_float(dtype) ? numeric::exactly(element, dtype) : numeric::held(element, dtype));
    }
  }
  const Value result = pointwise::with_elements({count}, dtype, elements);
  const std::optional<Dim> start = range.start.integer(), step = range.step.integer();
  op.set_output(0, start && step ? result.derived(By::steps, {}, {0, *start, *step}) : result);
}

// From the start up to, but without, the limit.
inline void set_half_open(Op& op, const Range& range, DType dtype, DType precision) {
  const std::optional<Dim> count = steps<numeric::Rounding::up>(op, range, precision);
  if (!count) {
    if (is_float(dtype) || !range.step.integer()) op.require(unknown_size(0, 1) == 1, "the steps must come to an end");
    return op.set_output(0, {unknown_size()}, dtype);
  }
  set_vector(op, range, (*count >= 0).proved() ? *count : max(*count, 0), dtype);
}

}  // namespace symshape::progression
