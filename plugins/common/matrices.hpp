// Batches of matrices: tensors whose last two sizes are rows and columns.
#pragma once

#include "symshape/pack.hpp"

namespace symshape {

inline Shape batch_of(const Shape& matrices) { return matrices.slice(0, -2); }

inline Shape square_matrices(Op& op, const Value& operand) {
  Shape shape = operand.with_rank_at_least(2);
  op.require(shape[-2] == shape[-1], "the matrices must be square");
  return shape;
}

inline void determinant(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, Value::unranked(x.dtype()));
  op.set_output(0, batch_of(square_matrices(op, x)), x.dtype());
}

}  // namespace symshape
