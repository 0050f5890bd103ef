// Joining shapes along an axis that they have, or along a new one.
#pragma once

#include "symshape/rules/axes.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape {

// The shapes of tensors that must share a rank. One of unknown rank takes it from the others.
inline List<Shape> shapes_of_one_rank(Op& op, const List<Value>& tensors) {
  op.require(!tensors.empty(), "there must be at least one tensor");
  int64_t ranked = 0;
  while (ranked + 1 < tensors.size() && !tensors[ranked].has_rank()) ++ranked;
  const int64_t rank = tensors[ranked].rank();
  List<Shape> shapes;
  shapes.reserve(tensors.size());
  for (const Value& tensor : tensors) shapes.push_back(tensor.with_rank(rank));
  return shapes;
}

// Requires equal sizes on every other axis.
inline Shape concat_shapes(Op& op, const List<Shape>& shapes, int64_t axis) {
  Shape result = shapes[0];
  axis = normalize_axis(op, axis, result.size());
  for (int64_t index = 1; index < shapes.size(); ++index) {
    const Shape& shape = shapes[index];
    op.require(shape.size() == result.size(), "the tensors must have one rank");
    for (int64_t other = 0; other < result.size(); ++other) {
      if (other != axis) op.require(result[other] == shape[other], "sizes must match on every axis but the joined one");
    }
    result[axis] += shape[axis];
  }
  return result;
}

// Requires equal shapes. `axis` is the new axis's place in the result.
inline Shape stack_shapes(Op& op, const List<Shape>& shapes, int64_t axis) {
  Shape result = shapes[0];
  for (const Shape& shape : shapes) require_same_shape(op, result, shape, "stacked tensors must have one shape");
  result.insert(normalize_axis(op, axis, result.size() + 1), shapes.size());
  return result;
}

}  // namespace symshape
