// Slices of one axis, with Python's meaning.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "symshape/pack.hpp"

namespace symshape {

// Exporters write "to the end" as this or any larger number, and "to the start" as its negative or less.
inline constexpr int64_t kSliceEnd = INT32_MAX;

// The positions first, first + step, and so on. `first` means nothing if `count` is 0.
struct Slice {
  Dim first;
  Dim count;
  Dim step;
};

namespace detail {

inline Dim smaller(Dim a, Dim b) {
  if ((a <= b).proved()) return a;
  return (b <= a).proved() ? b : min(a, b);
}

inline Dim larger(Dim a, Dim b) {
  if ((a >= b).proved()) return a;
  return (b >= a).proved() ? b : max(a, b);
}

// Keeps the huge bounds of exporters out of any sum.
inline Dim clamp_slice_bound(Dim bound) {
  const int64_t number = bound.constant().value_or(0);
  if (number >= kSliceEnd) return kSliceEnd;
  return number <= -kSliceEnd ? Dim(-kSliceEnd) : bound;
}

// Clamping leaves a bound's meaning alone while the axis is no longer than the bound is large. Nothing for a constant
// axis that is.
inline std::optional<Dim> ordinary_slice_bound(Dim bound, Dim size) {
  constexpr int64_t kPastAnySize = int64_t{1} << 62;
  const int64_t number = std::clamp(bound.constant().value_or(0), -kPastAnySize, kPastAnySize);
  if (std::abs(number) < kSliceEnd) return bound;
  if (std::abs(number) == kPastAnySize || guard(size, INT64_MIN, std::abs(number))) return clamp_slice_bound(bound);
  if (size.constant()) return std::nullopt;
  return number > 0 ? min(bound, size) : max(bound, -size - 1);
}

// The same place on the reversed axis.
inline Dim mirror_slice_bound(Dim bound) { return bound.is(kSliceEnd) || bound.is(-kSliceEnd) ? -bound : -1 - bound; }

// With nothing known of either bound or of their distance, a formula would only list the cases.
inline bool bounds_are_data(Dim start, Dim end) {
  const auto unbounded = [](Dim number) {
    const Bounds bounds = number.bounds();
    return bounds.lower == INT64_MIN && bounds.upper == INT64_MAX;
  };
  return unbounded(start) && unbounded(end) && unbounded(end - start);
}

// How far `end` lies past position `from`. Subtracting inside the minimum keeps the formula short.
inline Dim distance_to_bound(Dim size, Dim from, Dim end) {
  if (end.is(kSliceEnd)) return size - from;
  const Cond from_back = end < 0;
  if (from_back.proved()) return size + end - from;
  const Dim ahead = smaller(end - from, size - from);
  return from_back.refuted() ? ahead : select(from_back, size + end - from, ahead);
}

inline Slice forward_slice(Dim size, Dim start, Dim end, Dim step) {
  if (start.is(kSliceEnd) || end.is(-kSliceEnd)) return {0, 0, step};
  if (start.is(-kSliceEnd)) start = 0;
  const Cond from_back = start < 0;
  Dim first = start;
  Dim span = distance_to_bound(size, start, end);
  if (!from_back.refuted()) {
    first = select(from_back, larger(size + start, 0), start);
    const Dim from_zero = distance_to_bound(size, 0, end);
    span = select(from_back, smaller(distance_to_bound(size, size + start, end), from_zero), span);
  }
  return {first, larger(step.is(1) ? span : ceil_div(span, step), 0), step};
}

}  // namespace detail

// What x[start:end:step] takes from an axis of `size`. Negative bounds count from the end, and all are clamped.
inline Slice resolve_slice(Op& op, Dim size, Dim start, Dim end, Dim step = 1) {
  op.require(step != 0, "a slice's step must not be 0");
  const std::optional<Dim> from = detail::ordinary_slice_bound(start, size),
                           to = detail::ordinary_slice_bound(end, size);
  const bool has_huge_step = !detail::clamp_slice_bound(step).is(step);
  if (!from || !to || (has_huge_step && !guard(size, INT64_MIN, kSliceEnd))) {
    return {unknown_size(0, size), unknown_size(0, size), step};
  }
  start = *from;
  end = *to;
  step = detail::clamp_slice_bound(step);
  const bool forward = (step > 0).proved();
  if (!(forward || (step < 0).proved()) || detail::bounds_are_data(start, end))
    return {unknown_size(0, size), unknown_size(0, size), step};
  if (forward) return detail::forward_slice(size, start, end, step);
  const Slice mirrored =
      detail::forward_slice(size, detail::mirror_slice_bound(start), detail::mirror_slice_bound(end), -step);
  return {size - 1 - mirrored.first, mirrored.count, step};
}

}  // namespace symshape
