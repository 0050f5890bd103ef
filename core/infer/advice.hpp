// Says in plain words how to meet a clause of the contract.
#pragma once

#include <string>

#include "core/infer/analysis.hpp"
#include "core/solver/solver.hpp"

namespace symshape::core {

// Empty where nothing simple can be proved. The solver knows the premises and no clause. `stands_alone` says that no
// other clause mentions this one's symbols, so that sizes which meet it do work.
std::string advice_for(Analysis& analysis, Solver& solver, const Clause& clause, bool stands_alone);

}  // namespace symshape::core
