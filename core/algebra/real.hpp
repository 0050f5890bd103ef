// Floating-point steps, as formulas spell them. Each is one operation in float64, and a narrower type's rounding is a
// step of its own: float64 has enough spare digits that + - * / and sqrt, rounded twice, come out as if rounded once.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>

#include "core/algebra/expr.hpp"

namespace symshape::core {

class Algebra;

enum class RealOp : uint8_t {
  from_integer,  // its operand is an integer formula
  to_bfloat16,
  to_float16,
  to_float32,
  add,
  subtract,
  multiply,
  divide,
  min,
  max,
  negate,
  abs,
  sqrt,
  floor,
  ceil,
  trunc,
  round,   // halves go to the even side
  select,  // operands[1] if the condition operands[0] else operands[2]
  // Runtimes differ on these two, so they stand in a tensor's elements and never in a size.
  maybe_float16,  // the operand, rounded to float16 or not
  near,           // the operand, give or take kNearness of it
};

inline constexpr double kNearness = 0x1p-23;

// As formulas and the page's script call it.
const char* name_of(RealOp op);

// What IEEE 754 gives, infinities and NaN included. A step with one operand ignores `b`. Not for `select`.
double real_value(RealOp op, double a, double b = 0);

// Inclusive bounds on a finite float. An infinite end means that there is no bound.
struct RealRange {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();

  // Then the float is infinite or NaN throughout, and a formula of it has no value.
  [[nodiscard]] bool empty() const { return lower > upper; }
};

// Rounding keeps order, so these are as tight as the operands' bounds allow. A condition is within 0..1.
RealRange real_range(RealOp op, std::span<const RealRange> operands);

// Of a float or a `rounded` formula, given those of the integers and conditions in it.
RealRange real_range(const Algebra& algebra, Expr e, const std::function<RealRange(Expr)>& of_integer);

// Whether every runtime computes the same float.
bool is_determined(const Algebra& algebra, Expr number);

}  // namespace symshape::core
