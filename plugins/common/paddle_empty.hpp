// Paddle's kernels on empty tensors. Most have a path for them that the rules follow. The others abort, or return early
// with a result of any shape or dtype.
#pragma once

#include "symshape/rules/reshape.hpp"

namespace symshape::paddle {

inline constexpr const char* kUnreliable = "may have an empty operand, on which Paddle's kernel is unreliable";

inline Cond is_filled(const Value& value) { return value.has_rank() ? !is_empty(value.shape()) : true; }

// Makes a rule for a kernel that cannot be relied on if one of these operands is empty.
template <Rule rule, int64_t... operands>
void unless_empty(Op& op) {
  const Cond filled = (is_filled(op.input(operands)) && ...);
  if (filled.refuted()) leave_open();
  op.doubt_unless(filled, kUnreliable);
  rule(op);
}

// Likewise, for a kernel that wants tensors of one shape, but returns before it compares them if one is empty.
inline void doubt_unequal_empty(Op& op, const List<Value>& tensors) {
  Cond filled = true, equal = true;
  for (const Value& tensor : tensors) {
    if (!tensor.has_rank() || !tensors[0].has_rank() || tensor.rank() != tensors[0].rank()) return;
    const Shape shape = tensor.shape(), first = tensors[0].shape();
    for (int64_t axis = 0; axis < shape.size(); ++axis) equal = equal && shape[axis] == first[axis];
  }
  if (equal.proved()) return;
  for (const Value& tensor : tensors) filled = filled && is_filled(tensor);
  op.doubt_unless(filled || equal, kUnreliable);
}

}  // namespace symshape::paddle
