// What an op expects of its weights, biases, states and sizing attributes.
#pragma once

#include <string>

#include "symshape/rules/broadcast.hpp"

namespace symshape {

inline void require_shape(Op& op, const Value& operand, const Shape& expected, const char* message) {
  require_same_shape(op, operand.with_rank(expected.size()), expected, message);
}

// Likewise, for an operand that may be omitted.
inline void require_optional_shape(Op& op, const Value& operand, const Shape& expected, const char* message) {
  if (operand.present()) require_shape(op, operand, expected, message);
}

// A count such as num_heads. As a Dim, arithmetic on it is checked.
inline Dim positive_attr(Op& op, const char* name) {
  const int64_t count = op.attr(name).integer();
  if (count < 1) op.reject("attribute '" + std::string(name) + "' must be positive");
  return count;
}

}  // namespace symshape
