// How ONNX Runtime's kernels read their flags, and the operands that hold sizes, axes and settings.
#pragma once

#include <string>

#include "common/pointwise.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::onnx {

// For the flags that a kernel compares with 1, so that 2 is false. Attribute::flag() is for those compared with 0.
inline bool is_one(Op& op, const char* name, bool if_absent = false) {
  return op.attr(name).integer(if_absent ? 1 : 0) == 1;
}

// For the flags of which a kernel refuses any other value.
inline bool strict_flag(Op& op, const char* name) {
  const int64_t value = op.attr(name).integer(0);
  if (value != 0 && value != 1) op.reject("attribute '" + std::string(name) + "' must be 0 or 1");
  return value == 1;
}

// Where the standard allows more than ONNX Runtime runs, the runtime decides whether the op works.
inline void note_runtime_limit(Op& op, Cond runtime_runs_it) {
  op.doubt_unless(runtime_runs_it, "may be refused by ONNX Runtime, although the standard allows it");
}

// For a kernel that aborts on some empty tensors and runs on others.
inline void doubt_if_empty(Op& op, const Shape& shape) {
  op.doubt_unless(!is_empty(shape), "may have an empty operand, on which ONNX Runtime can abort");
}

// An operand that must have rank 1.
inline Value vector_input(Op& op, int64_t index) {
  const Value operand = op.input(index);
  if (operand.has_rank()) static_cast<void>(operand.with_rank(1));
  return operand;
}

// The integers of a vector that must have `count` of them, also where its length is a formula.
inline Shape integers_of_length(Op& op, const Value& vector, int64_t count, const char* message) {
  op.require(vector.with_rank(1)[0] == count, message);
  return vector.small_size() ? vector.integers() : unknown_shape(count);
}

// The element of a scalar, or of a vector of one.
inline Element scalar_input(Op& op, int64_t index, const char* message) {
  const Value operand = op.input(index);
  op.require(!operand.has_rank() || operand.rank() <= 1, message);
  return pointwise::sole_element(op, operand, message);
}

// Scales and zero points that are one number for a whole tensor. Any of them may be omitted.
inline void require_scalar_quantizers(Op& op, std::initializer_list<int64_t> operands) {
  for (const int64_t index : operands) {
    if (op.input(index).present()) scalar_input(op, index, "this scale or zero point must be a single number");
  }
}

}  // namespace symshape::onnx
