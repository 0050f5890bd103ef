// Bounds on a float that scales one size by another, as h*f32(64 / max(h, w)) does. Intervals alone would forget that
// the two sizes move together.
#pragma once

#include "core/algebra/algebra.hpp"

namespace symshape::core {

// Of a `rounded` formula. At least as tight as real_range, and as sound.
RealRange rounded_range(const Algebra& algebra, Expr rounded, const std::function<RealRange(Expr)>& of_integer);

}  // namespace symshape::core
