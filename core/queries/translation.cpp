#include "core/queries/translation.hpp"

#include "core/solver/solver.hpp"

namespace symshape::core {

void Translation::match_data_sizes(Solver& solver, DataSizes& known, bool is_target) {
  for (SymbolId id = 0; id < images_.size(); ++id) {
    const Symbol& symbol = source_.symbols[id];
    if (symbol.role != Symbol::Role::open || symbol.cause != Cause::data) continue;
    const auto bound = [&](std::optional<Expr> e) {
      if (e) e = (*this)(*e);
      return e ? std::optional(solver.simplify(*e)) : std::nullopt;
    };
    const std::optional<Expr> lower = bound(symbol.lower), upper = bound(symbol.upper);
    const DataSizes::key_type key{lower, upper, lower ? 0 : symbol.range.lower, upper ? 0 : symbol.range.upper};
    if (is_target) known.emplace(key, symbol.expr);
    if (const auto found = known.find(key); found != known.end()) images_[id] = found->second;
  }
}

std::optional<Expr> Translation::operator()(Expr e) try {
  const Algebra& from = source_.algebra;
  if (from.kind(e) == Kind::symbol) return images_[from.sole_symbol(e)];
  if (const auto found = done_.find(e.id); found != done_.end()) return found->second;
  std::vector<Expr> operands;
  for (const Expr operand : from.operands(e)) {
    const std::optional<Expr> translated = (*this)(operand);
    if (!translated) return std::nullopt;
    operands.push_back(*translated);
  }
  return done_[e.id] = target_.rebuild(from, e, operands);
} catch (const Unrepresentable&) {
  return std::nullopt;
}

}  // namespace symshape::core
