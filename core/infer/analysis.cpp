#include "core/infer/analysis.hpp"

#include <tuple>

#include "core/solver/solver.hpp"

namespace symshape::core {

// These facts held together during the walk. If a new solver finds that they cannot, no size is valid, and whatever
// it then answers is true of all valid sizes.

void assume_premises(const Analysis& analysis, Solver& solver) {
  for (auto id = static_cast<SymbolId>(analysis.symbols.size()); id-- > 0;)
    solver.declare(id, analysis.symbols[id].range);
  for (const Cond premise : analysis.premises) std::ignore = solver.assume(premise);
}

void assume_contract(const Analysis& analysis, Solver& solver) {
  assume_premises(analysis, solver);
  for (const Clause& clause : analysis.contract.clauses) {
    if (!clause.assumed) std::ignore = solver.assume(clause.condition);
  }
  for (const SymbolId id : analysis.open_sizes) {
    const Symbol& symbol = analysis.symbols[id];
    if (symbol.nested) continue;
    try {
      std::ignore = solver.confine(symbol.expr, symbol.lower, symbol.upper);
    } catch (const Unrepresentable&) {
      // The symbol's range still bounds it.
    }
  }
}

}  // namespace symshape::core
