// Tells the user where one of the solver's limits, and not the model, is why a result looks as it does.
#pragma once

#include "core/infer/analysis.hpp"

namespace symshape::core {

// Adds a warning for the contract's clauses, and one for the formulas of input sizes in shapes. The solver is the one
// that simplified the values last.
void warn_of_solver_limits(Analysis& analysis, Solver& solver);

}  // namespace symshape::core
