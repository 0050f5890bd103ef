// Turns floats into sizes: plain integer arithmetic under a guard where that is proved equal, and otherwise a formula
// that spells each rounding out.
#pragma once

#include <optional>

#include "core/infer/context.hpp"

namespace symshape::core {

// The float, rounded by floor, ceil, trunc or round. Throws Unrepresentable if it is a constant that no int64 holds.
Expr to_integer(ShapeContext& context, NodeId op, RealOp rounding, Expr number);

// The integer that the float is, if it is whole at every size.
std::optional<Expr> whole_value(ShapeContext& context, NodeId op, Expr number);

// The integers whose quotient the float is, but for one rounding to float32 or better. The divisor is positive.
struct IntegerQuotient {
  Expr dividend;
  Expr divisor;
};
std::optional<IntegerQuotient> as_quotient(ShapeContext& context, NodeId op, Expr number);

}  // namespace symshape::core
