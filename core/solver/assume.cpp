// Turns a condition into facts: a narrower domain, a replacement for a symbol, a range or a relation.
#include <algorithm>

#include "core/algebra/exact.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {

bool Reasoner::assume(Cond condition) {
  if (assume_depth_ >= kMaxConsequenceDepth || (assume_depth_ > kFreeConsequenceDepth && --fuel_ < 0))
    return condition != kFalse;
  const Level level(assume_depth_);
  const Cond fact = simplify(condition);
  if (algebra_.kind(fact) == Kind::truth) return fact == kTrue;
  try {
    if (!assume_simplified(fact)) return false;
  } catch (const Unrepresentable&) {
    // Only the consequences are lost.
  }
  facts_.add_truth(fact);
  facts_.add_truth(condition);
  return true;
}

bool Reasoner::assume_simplified(Cond fact) {
  const std::span<const Expr> operands = algebra_.operands(fact);
  const Kind kind = algebra_.kind(fact);
  if (kind == Kind::all) return std::all_of(operands.begin(), operands.end(), [&](Cond part) { return assume(part); });
  if (const std::optional<bool> possible = assume_of_one_symbol(fact)) return *possible;

  if (kind == Kind::is_nonzero) {
    const Interval range = bounds(operands[0]);
    if (range.lower == 0) return assume_within(operands[0], {1, INT64_MAX});
    if (range.upper == 0) return assume_within(operands[0], {INT64_MIN, -1});
  }
  if (kind == Kind::is_zero) {
    if (const std::optional<bool> possible = solve_for_symbol(operands[0])) return *possible;
  }
  if (kind == Kind::is_zero || kind == Kind::is_nonnegative) {
    // Consequences come first, or the fact would prove them and they would narrow nothing.
    if (!propagate(operands[0]) || (kind == Kind::is_zero && !propagate(algebra_.multiply(operands[0], -1))))
      return false;
    if (const Cond now = simplify(fact); now != fact) return assume(now);
    const Scaled scaled = linear_part(operands[0]);  // the factor is 1 or -1
    const int64_t edge = exact_product(scaled.constant, -scaled.factor);
    const bool is_equation = kind == Kind::is_zero;
    facts_.narrow_range(scaled.part, rounded_outward(is_equation || scaled.factor > 0 ? edge : INT64_MIN,
                                                     is_equation || scaled.factor < 0 ? edge : INT64_MAX));
  }
  record(fact, true);
  return true;
}

void Reasoner::record(Cond fact, bool relates) {
  for (const SymbolId symbol : algebra_.symbols_in(fact)) facts_.add_mention(symbol, fact, relates);
  const Kind kind = algebra_.kind(fact);
  if (kind == Kind::broadcastable && relates) {
    for (const Expr size : algebra_.operands(fact)) facts_.add_relation(size, fact, false);
  }
  if (kind == Kind::is_zero || (kind == Kind::is_nonnegative && relates)) {
    for (const Expr atom : Polynomial(algebra_, algebra_.operands(fact)[0]).atoms()) {
      facts_.add_relation(atom, fact, kind == Kind::is_zero);
    }
  }
}

std::optional<bool> Reasoner::assume_of_one_symbol(Cond fact) {
  const SymbolId symbol = algebra_.sole_symbol(fact);
  if (symbol == Algebra::kManySymbols) return std::nullopt;
  std::optional<IntegerSet> members = members_where(algebra_, fact, facts_.domain(symbol));
  if (!members) return std::nullopt;
  if (members->empty()) return false;
  const Interval range = members->hull();
  facts_.narrow(symbol, std::move(*members));
  if (const std::optional<Expr> replacement = facts_.replacement(symbol)) return assume_within(*replacement, range);
  if (range.is_point()) return replace_symbol(algebra_.symbol(symbol), algebra_.constant(range.lower));
  record(fact, false);

  // A narrower domain may leave one alternative of an earlier fact.
  const std::vector<Cond> earlier(facts_.mentions(symbol).begin(), facts_.mentions(symbol).end());
  return std::all_of(earlier.begin(), earlier.end(), [&](Cond other) {
    if (algebra_.kind(other) != Kind::any || algebra_.sole_symbol(other) == symbol || --fuel_ < 0) return true;
    return assume(with_simplified_operands(other));
  });
}

// Solves for the newest symbol, so that formulas move toward the inputs. Of a plain sum of inputs' symbols, such as
// total = past + new, it solves for the one that is the sum of the others.
std::optional<bool> Reasoner::solve_for_symbol(Expr zero) {
  if (algebra_.written_size(zero) > kMaxReplacementSize) return std::nullopt;
  const std::vector<Term> terms = algebra_.linear(zero).terms;
  const auto is_lone_symbol = [&](const Term& term) {
    return algebra_.kind(term.monomial) == Kind::symbol && std::abs(term.coefficient) == 1;
  };
  const std::vector<SymbolId> symbols = algebra_.symbols_in(zero);
  auto chosen = std::find_if(terms.begin(), terms.end(), [&](const Term& term) {
    return is_lone_symbol(term) && algebra_.sole_symbol(term.monomial) == symbols.back();
  });
  if (terms.size() > 2 && !algebra_.is_open(zero) && std::all_of(terms.begin(), terms.end(), is_lone_symbol)) {
    const auto total = std::find_if(terms.begin(), terms.end(), [&](const Term& term) {
      return std::count_if(terms.begin(), terms.end(),
                           [&](const Term& other) { return other.coefficient == term.coefficient; }) == 1;
    });
    if (total != terms.end()) chosen = total;
  }
  if (chosen == terms.end()) return std::nullopt;
  const Expr replacement = algebra_.sum(0, {{Term{chosen->monomial, 1}, Term{zero, -chosen->coefficient}}});
  const std::vector<SymbolId> remaining = algebra_.symbols_in(replacement);
  const SymbolId symbol = algebra_.sole_symbol(chosen->monomial);
  if (facts_.replacement(symbol) || std::binary_search(remaining.begin(), remaining.end(), symbol)) return std::nullopt;
  return replace_symbol(chosen->monomial, replacement);
}

// All that was known of the symbol is now known of its replacement.
bool Reasoner::replace_symbol(Expr symbol, Expr replacement) {
  const SymbolId id = algebra_.sole_symbol(symbol);
  const std::vector<Cond> earlier(facts_.mentions(id).begin(), facts_.mentions(id).end());
  facts_.replace(id, replacement);
  for (const Cond fact : earlier) facts_.retire(fact);
  return assume_within(replacement, facts_.domain(id).hull()) &&
         std::all_of(earlier.begin(), earlier.end(), [&](Cond fact) {
           try {
             return assume(algebra_.substitute(fact, symbol, replacement));
           } catch (const Unrepresentable&) {
             return true;
           }
         });
}

bool Reasoner::assume_within(Expr e, Interval range) {
  const Interval known = bounds(e);
  return (range.lower <= known.lower || assume(algebra_.at_least(e, algebra_.constant(range.lower)))) &&
         (range.upper >= known.upper || assume(algebra_.at_least(algebra_.constant(range.upper), e)));
}

// Each term must make up for what the others lack.
bool Reasoner::propagate(Expr nonnegative) {
  const std::vector<Term> terms = algebra_.linear(nonnegative).terms;
  if (terms.size() > kMaxPropagatedTerms) return true;
  for (const auto& [monomial, coefficient] : terms) {
    const Interval others = bounds(algebra_.sum(0, {{Term{nonnegative, 1}, Term{monomial, -coefficient}}}));
    if (!others.has_upper()) continue;
    const int64_t room = floor_quotient(others.upper, std::abs(coefficient));
    const Interval range = coefficient > 0 ? rounded_outward(-Wide{room}, INT64_MAX) : rounded_outward(INT64_MIN, room);
    if (!(terms.size() == 1 ? bound_monomial(monomial, range) : assume_within(monomial, range))) return false;
  }
  return true;
}

// The range has one end.
bool Reasoner::bound_monomial(Expr monomial, Interval range) {
  const std::span<const Expr> parts = algebra_.operands(monomial);
  const auto each_within = [&](Interval limits) {
    return std::all_of(parts.begin(), parts.end(), [&](Expr part) { return assume_within(part, limits); });
  };
  const auto each_at_least = [&](int64_t least) {
    return std::all_of(parts.begin(), parts.end(), [&](Expr part) { return bounds(part).lower >= least; });
  };
  switch (algebra_.kind(monomial)) {
    case Kind::min: return !range.has_lower() || each_within(range);
    case Kind::max: return !range.has_upper() || each_within(range);
    case Kind::broadcast: return range.upper < 1 || !range.has_upper() || each_within(range);
    case Kind::product:
      if (range.has_upper()) return !each_at_least(1) || each_within(range);
      return range.lower < 1 || !each_at_least(0) || each_within({1, INT64_MAX});
    case Kind::constant:
    case Kind::symbol:
    case Kind::sum:
    case Kind::floor_div:
    case Kind::select:
    case Kind::scale32:
    case SYMSHAPE_CONDITION_KINDS: return true;  // nothing follows for the operands
  }
  unreachable_kind();
}

}  // namespace symshape::core
