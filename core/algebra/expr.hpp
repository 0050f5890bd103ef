// Handles to interned integer formulas and conditions.
#pragma once

#include <compare>
#include <cstdint>

namespace symshape::core {

using SymbolId = uint32_t;

// Belongs to one Algebra. Equal handles are equal formulas; different ones prove nothing. An expression's operands
// have smaller ids than it has, so id order is evaluation order.
struct Expr {
  uint32_t id = 0;
  friend auto operator<=>(Expr, Expr) = default;
};

// An expression of one of the kinds from `truth` on.
using Cond = Expr;
inline constexpr Cond kFalse{0};
inline constexpr Cond kTrue{1};

enum class Kind : uint8_t {
  constant,   // value
  symbol,     // value is the SymbolId
  sum,        // value + coefficients[i] * operands[i] + …; each operand is a product or one of the atoms
  product,    // of two or more atoms, sorted, with repeats
  floor_div,  // operands[0] // operands[1]; undefined for a divisor of 0
  min,
  max,
  broadcast,  // the operand that is not 1, or 1; undefined if two such differ
  select,     // operands[1] if operands[0] else operands[2]; only the chosen one need be defined
  scale32,    // float32(operands[0]) * scale in float32, truncated; value has the scale's bits

  truth,  // value is 0 or 1
  is_zero,
  is_nonzero,
  is_nonnegative,
  all,  // false if any operand is, even if others are undefined
  any,  // true if any operand is, likewise
  broadcastable,
  not_broadcastable,
};

inline bool is_condition(Kind kind) { return kind >= Kind::truth; }

}  // namespace symshape::core
