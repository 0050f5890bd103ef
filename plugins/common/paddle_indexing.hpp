// How Paddle's ops read the bounds of slices, and indices.
#pragma once

#include "common/indexing.hpp"
#include "common/paddle.hpp"

namespace symshape::paddle {

inline moving::Negatives negative_indices(Op& op) {
  return written_before_3(op) ? moving::Negatives::refused : moving::Negatives::count_from_end;
}

// Paddle 2 refuses a slice that ends before it starts. Going down, it takes an end of -1 as "through the first".
inline Slice resolve_slice_before_3(Op& op, Dim size, Dim start, Dim end, Dim step) {
  const auto from_front = [&](Dim bound, Dim least) { return select(bound < 0, max(bound + size, least), bound); };
  const char* message = "a slice must not end before it starts";
  if ((step < 0).proved()) {
    const Dim first = min(from_front(start, 0), size - 1), stop = select(end == -1, end, from_front(end, -1));
    op.require(size == 0 || first >= stop, message);
    return {first, max(ceil_div(first - stop, -step), 0), step};
  }
  if (!(step > 0).proved()) return resolve_slice(op, size, start, end, unknown_integer());
  const Slice slice = resolve_slice(op, size, start, end, step);
  if (!start.is(0) && !(end >= kSliceEnd).proved() && !(slice.count > 0).proved()) {
    const Dim stop = from_front(end, 0);
    op.require(min(from_front(start, 0), size) <= stop || size == 0, message);
  }
  return slice;
}

using ResolveSlice = Slice (*)(Op& op, Dim size, Dim start, Dim end, Dim step);

// The slices on the op's `axes`, with the whole of every other axis.
inline List<Slice> slices_on_axes(Op& op, const Shape& shape, const Shape& starts, const Shape& ends,
                                  const Shape& steps, ResolveSlice resolve) {
  const Integers axes = normalize_axes(op, op.attr("axes").integers(), shape.size());
  op.require(starts.size() == axes.size() && ends.size() == axes.size() && steps.size() == axes.size(),
             "there must be one start, end and step for each axis");
  List<Slice> slices = moving::whole_slices(shape);
  for (int64_t i = 0; i < axes.size(); ++i) slices[axes[i]] = resolve(op, shape[axes[i]], starts[i], ends[i], steps[i]);
  return slices;
}

// x[i] with a tensor for i is the slice from i to i + 1. At -1 that would be empty, so the kernel goes to the end.
inline Shape ends_of_indices(Op& op, const Shape& starts, Shape ends) {
  const Integers axes = op.attr("axes").integers(), flags = op.attr("infer_flags").integers({});
  const Integers decreased = op.attr("decrease_axis").integers({});
  for (int64_t i = 0; i < std::min({axes.size(), flags.size(), starts.size(), ends.size()}); ++i) {
    if (flags[i] != -1 || !contains(decreased, axes[i])) continue;
    const Cond is_last = starts[i] == -1 && ends[i] == 0;
    if (!is_last.refuted()) ends[i] = select(is_last, kSliceEnd, ends[i]);
  }
  return ends;
}

}  // namespace symshape::paddle
