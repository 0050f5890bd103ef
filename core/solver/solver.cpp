#include "core/solver/solver.hpp"

#include <algorithm>

#include "core/solver/reasoner.hpp"

namespace symshape::core {

struct Solver::Parts : Reasoner {
  using Reasoner::Reasoner;
};

Solver::Solver(Algebra& algebra, Effort effort) : parts_(std::make_unique<Parts>(algebra, effort == Effort::quick)) {}
Solver::~Solver() = default;

void Solver::declare(SymbolId symbol, Interval range) { parts_->facts().declare(symbol, range); }

bool Solver::confine(Expr symbol, std::optional<Expr> lower, std::optional<Expr> upper) {
  parts_->begin_question();
  return parts_->confine(symbol, lower, upper);
}

bool Solver::assume(Cond condition) {
  if (condition == kTrue) return true;
  parts_->begin_question();
  return parts_->assume(condition);
}

Expr Solver::simplify(Expr e) {
  if (parts_->algebra().sole_symbol(e) == Algebra::kNoSymbol) return e;  // as most are
  parts_->begin_question();
  return parts_->simplify(e);
}

Truth Solver::decide(Cond condition) {
  const Cond simplified = simplify(condition);
  if (simplified == kTrue) return Truth::proved;
  return simplified == kFalse ? Truth::refuted : Truth::undecided;
}

Interval Solver::bounds(Expr e) { return parts_->bounds(simplify(e)); }

Reason Solver::why_unproved(Cond condition) {
  parts_->begin_question();
  return parts_->why_unproved(condition);
}

Reason Solver::why_undecided(Cond condition) {
  return std::max(why_unproved(condition), why_unproved(parts_->algebra().negate(condition)));
}

std::optional<Reason> Solver::limit_on_simplifying(Expr e) {
  parts_->begin_question();
  parts_->simplify(e);
  return parts_->limit_reached();
}

const IntegerSet& Solver::domain(SymbolId symbol) const { return parts_->facts().domain(symbol); }
uint64_t Solver::epoch() const { return parts_->facts().epoch(); }

Solver::Scope::Scope(Solver& solver) : solver_(solver), mark_(solver.parts_->facts().open()) {}
Solver::Scope::~Scope() { solver_.parts_->facts().close(mark_); }

Reasoner::Supposition::Supposition(Reasoner& reasoner, Cond condition)
    : facts_(reasoner.facts_),
      level_(reasoner.suppositions_),
      mark_(facts_.open()),
      possible_(reasoner.assume(condition)) {}

}  // namespace symshape::core
