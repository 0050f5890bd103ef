// Splits an equation between two products into one for each symbol, as for a grid of height by width.
#pragma once

#include <optional>

#include "core/solver/solver.hpp"

namespace symshape::core {

// An equal condition under the solver's facts, if there is one. It rests on this: where x >= x' >= 1 and y >= y' >= 1,
// x*y == x'*y' only if x == x' and y == y'.
std::optional<Cond> split_product(Algebra& algebra, Solver& solver, Cond condition);

}  // namespace symshape::core
