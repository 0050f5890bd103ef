#include "core/solver/reason.hpp"

#include "core/base/limits.hpp"

namespace symshape::core {

std::string describe(Reason reason) {
  switch (reason) {
    case Reason::open_outcome: break;
    case Reason::nonlinear: return "it is not linear in the sizes";
    case Reason::search_steps: return "the solver used up its " + std::to_string(kSearchSteps) + " steps of search";
    case Reason::depth:
      return "the solver reached its depth of " + std::to_string(kMaxSolverDepth) + " nested formulas";
    case Reason::operands:
      return "the solver compares at most " + std::to_string(kMaxComparedOperands) +
             " operands of a min, max or broadcast";
    case Reason::linear_steps: return "the solver used up its steps of linear arithmetic";
    case Reason::nearby_facts: return "the solver tried only the nearest of the other conditions";
    case Reason::large_numbers: return "a coefficient in the solver's working outgrew 64 bits";
  }
  return "both outcomes are possible";
}

}  // namespace symshape::core
