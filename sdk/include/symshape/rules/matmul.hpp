// Matrix products, as NumPy's matmul shapes them.
#pragma once

#include <utility>

#include "symshape/rules/broadcast.hpp"

namespace symshape {

// Swaps the last two sizes if `transpose` is set. A vector stays as it is.
inline Shape transpose_if(bool transpose, Shape shape) {
  if (transpose && shape.size() >= 2) std::swap(shape[-2], shape[-1]);
  return shape;
}

// The shape of a @ b. Leading sizes broadcast. A vector is a row on the left and a column on the right, and adds no
// size to the result.
inline Shape matmul_shape(Op& op, Shape a, const Shape& b) {
  op.require(!a.empty() && !b.empty(), "a scalar has no matrix product");
  op.require(a[-1] == b[b.size() == 1 ? 0 : -2], "the left operand's columns must match the right operand's rows");
  if (b.size() == 1) return a.without(-1);
  if (a.size() == 1) return b.without(-2);
  if (b.size() > 2) a = broadcast(op, a.slice(0, -2), b.slice(0, -2)) + a.slice(-2);
  a[-1] = b[-1];
  return a;
}

}  // namespace symshape
