// Axes as models give them: possibly negative, possibly out of range.
#pragma once

#include <string>

#include "symshape/pack.hpp"

namespace symshape {

// The axis in [0, rank). Rejects one outside [-rank, rank).
inline int64_t normalize_axis(Op& op, int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank) {
    op.reject("axis " + std::to_string(axis) + " is out of range for rank " + std::to_string(rank));
  }
  return axis < 0 ? axis + rank : axis;
}

inline Integers normalize_axes(Op& op, Integers axes, int64_t rank) {
  for (int64_t& axis : axes) axis = normalize_axis(op, axis, rank);
  return axes;
}

// 0, 1, …, rank - 1.
inline Integers all_axes(int64_t rank) {
  Integers axes = Integers::filled(rank, 0);
  for (int64_t axis = 0; axis < rank; ++axis) axes[axis] = axis;
  return axes;
}

inline bool contains(const Integers& axes, int64_t axis) {
  for (const int64_t candidate : axes) {
    if (candidate == axis) return true;
  }
  return false;
}

// The shape after reducing over `axes`, which stay as 1s if `keep` is set. No axes means no change.
inline Shape reduce_axes(Op& op, const Shape& shape, const Integers& axes, bool keep) {
  const Integers reduced = normalize_axes(op, axes, shape.size());
  Shape result;
  result.reserve(shape.size());
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    if (!contains(reduced, axis)) {
      result.push_back(shape[axis]);
    } else if (keep) {
      result.push_back(1);
    }
  }
  return result;
}

}  // namespace symshape
