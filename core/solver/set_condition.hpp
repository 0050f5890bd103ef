// Writes a set of integers as a condition on a symbol.
#pragma once

#include "core/solver/integer_set.hpp"

namespace symshape::core {

// A condition of ranges and residues that picks exactly `set` out of `range`. Nothing if that takes many ranges.
std::optional<Cond> set_condition(Algebra& algebra, Expr symbol, const IntegerSet& set, Interval range);

}  // namespace symshape::core
