// How ONNX Runtime joins tensors, in Concat and the ops that share its code.
#pragma once

#include <algorithm>

#include "common/moving.hpp"

namespace symshape::onnx {

// It does not compare the sizes of an empty part, so the others come from the first that has elements.
inline Shape joined_shape(Op& op, const List<Shape>& shapes, int64_t axis) {
  axis = normalize_axis(op, axis, shapes[0].size());
  Shape result = shapes[0].with(axis, 0);
  for (const Shape& shape : shapes) {
    op.require(shape.size() == result.size(), "the tensors must have one rank");
    result[axis] += shape[axis];
  }
  for (int64_t other = 0; other < result.size(); ++other) {
    const auto agrees = [&](const Shape& shape) { return shape[other].is(result[other]); };
    if (other == axis || std::all_of(shapes.begin(), shapes.end(), agrees)) continue;
    const Shape* const filled =
        std::find_if(shapes.begin(), shapes.end(), [](const Shape& shape) { return is_empty(shape).refuted(); });
    if (filled != shapes.end()) {
      result[other] = (*filled)[other];
    } else {
      for (int64_t i = shapes.size() - 1; i >= 0; --i) {
        result[other] = select(is_empty(shapes[i]), result[other], shapes[i][other]);
      }
    }
    for (const Shape& shape : shapes) {
      moving::require_unless(op, is_empty(shape), shape[other] == result[other],
                             "sizes must match on every axis but the joined one");
    }
  }
  return result;
}

}  // namespace symshape::onnx
