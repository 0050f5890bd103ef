// Making shapes agree: exactly, or by NumPy's broadcasting.
#pragma once

#include <string>

#include "symshape/pack.hpp"

namespace symshape {

inline void require_same_shape(Op& op, const Shape& a, const Shape& b, const char* message) {
  op.require(a.size() == b.size(), message);
  for (int64_t axis = 0; axis < a.size(); ++axis) op.require(a[axis] == b[axis], message);
}

// Requires that the two sizes broadcast, and gives the result.
inline Dim broadcast(Op& op, Dim a, Dim b) {
  if (a.is(b) || b.is(1)) return a;
  if (a.is(1)) return b;
  op.require(broadcastable(a, b), "sizes must be equal or 1 to broadcast");
  return detail::compute(SYMSHAPE_BROADCAST, a, b);
}

// Aligns the shapes at the right.
inline Shape broadcast(Op& op, const Shape& a, const Shape& b) {
  Shape result = a.size() < b.size() ? b : a;
  const int64_t shared = a.size() < b.size() ? a.size() : b.size();
  for (int64_t axis = -shared; axis < 0; ++axis) result[axis] = broadcast(op, a[axis], b[axis]);
  return result;
}

// One-way broadcasting: `shape` must stretch to `target`, which does not change.
inline void require_broadcasts_to(Op& op, const Shape& shape, const Shape& target, const char* message) {
  op.require(shape.size() <= target.size(), message);
  for (int64_t axis = -shape.size(); axis < 0; ++axis) {
    if (shape[axis].is(target[axis]) || shape[axis].is(1)) continue;
    op.require(shape[axis] == target[axis] || shape[axis] == 1, message);
  }
}

}  // namespace symshape
