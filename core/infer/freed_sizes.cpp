#include "core/infer/freed_sizes.hpp"

#include "core/solver/solver.hpp"

namespace symshape::core {

std::optional<PinnedSize> pinned_by(const Analysis& analysis, Solver& solver, Cond condition) {
  if (analysis.algebra.sole_symbol(condition) == Algebra::kNoSymbol) return std::nullopt;
  for (const SymbolId id : analysis.freed_sizes) {
    if (solver.bounds(analysis.symbols[id].expr).is_point()) continue;
    const Solver::Scope scope(solver);
    if (!solver.assume(condition)) return std::nullopt;
    const Interval left = solver.bounds(analysis.symbols[id].expr);
    if (left.is_point()) return PinnedSize{id, left.lower};
  }
  return std::nullopt;
}

}  // namespace symshape::core
