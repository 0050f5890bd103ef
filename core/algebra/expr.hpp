// Handles to interned integer formulas, conditions and floats.
#pragma once

#include <compare>
#include <cstdint>
#include <cstdlib>

namespace symshape::core {

using SymbolId = uint32_t;

// Belongs to one Algebra. Equal handles are equal formulas; different ones prove nothing. An expression's operands
// have smaller ids than it has, so id order is evaluation order.
struct Expr {
  uint32_t id = 0;
  friend auto operator<=>(Expr, Expr) = default;
};

// An expression for whose kind is_condition holds.
using Cond = Expr;
inline constexpr Cond kFalse{0};
inline constexpr Cond kTrue{1};

// Whatever gives a kind its meaning (an evaluator, a bound, a printer) is a switch with no `default:`, so a new kind
// does not compile until each handles it. Their order means nothing.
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
  rounded,    // the float operands[0] as an integer; value is the RealOp floor, ceil, trunc or round

  // A float is an operand only of another float or of `rounded`.
  real_constant,  // value has the bits of a finite double
  real,           // value is the RealOp

  truth,  // value is 0 or 1
  is_zero,
  is_nonzero,
  is_nonnegative,
  all,  // false if any operand is, even if others are undefined
  any,  // true if any operand is, likewise
  broadcastable,
  not_broadcastable,
};

// The labels for a switch that treats every condition, every float or every number alike.
// clang-format off
#define SYMSHAPE_CONDITION_KINDS \
  Kind::truth: case Kind::is_zero: case Kind::is_nonzero: case Kind::is_nonnegative: case Kind::all: case Kind::any: \
  case Kind::broadcastable: case Kind::not_broadcastable
#define SYMSHAPE_REAL_KINDS Kind::real_constant: case Kind::real
#define SYMSHAPE_NUMBER_KINDS \
  Kind::constant: case Kind::symbol: case Kind::sum: case Kind::product: case Kind::floor_div: case Kind::min: \
  case Kind::max: case Kind::broadcast: case Kind::select: case Kind::rounded: case SYMSHAPE_REAL_KINDS
// clang-format on

constexpr bool is_condition(Kind kind) {
  switch (kind) {
    case SYMSHAPE_CONDITION_KINDS: return true;
    case SYMSHAPE_NUMBER_KINDS: break;
  }
  return false;
}

constexpr bool is_real(Kind kind) { return kind == Kind::real_constant || kind == Kind::real; }

// Follows a switch that returns for every kind.
[[noreturn]] inline void unreachable_kind() { std::abort(); }

}  // namespace symshape::core
