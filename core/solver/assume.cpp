// Turns a condition into facts: a narrower domain, a replacement for a symbol, a range or a relation.
#include <algorithm>
#include <cassert>
#include <utility>

#include "core/algebra/exact.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {

bool Reasoner::assume(Cond condition) {
  if (algebra_.kind(condition) == Kind::truth) return condition == kTrue;
  if (assume_depth_ >= kMaxConsequenceDepth || (assume_depth_ > kFreeConsequenceDepth && !spend())) {
    // Nothing is derived from it, but linear arithmetic can still use it.
    if (by_bounds_alone(condition) != kTrue) record(condition, true);
    return true;
  }
  const Level level(assume_depth_);
  const Cond fact = simplify(condition);
  if (fact == kTrue && is_unknown_bound(condition)) return assume_of_one_symbol(condition).value_or(true);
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

// A bound on one symbol that relations prove is still worth having in its domain, which the cheaper methods read.
bool Reasoner::is_unknown_bound(Cond condition) {
  const SymbolId symbol = algebra_.sole_symbol(condition);
  return algebra_.kind(condition) == Kind::is_nonnegative && symbol != Algebra::kManySymbols &&
         algebra_.written_size(condition) <= 3 && facts_.is_related(symbol) && !facts_.replacement(symbol) &&
         by_bounds_alone(condition) != kTrue;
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
    record_range(fact);
  }
  record(fact, true);
  return true;
}

void Reasoner::record_range(Cond comparison) {
  const Scaled scaled = linear_part(algebra_.operands(comparison)[0]);
  assert(std::abs(scaled.factor) == 1 && "a comparison's terms have no common factor");
  const Wide edge = Wide{scaled.constant} * -scaled.factor;
  const bool is_equation = algebra_.kind(comparison) == Kind::is_zero;
  facts_.narrow_range(scaled.part, rounded_outward(is_equation || scaled.factor > 0 ? edge : INT64_MIN,
                                                   is_equation || scaled.factor < 0 ? edge : INT64_MAX));
}

bool Reasoner::confine(Expr symbol, std::optional<Expr> lower, std::optional<Expr> upper) {
  const SymbolId id = algebra_.sole_symbol(symbol);
  if (lower) lower = simplify(*lower);
  if (upper) upper = simplify(*upper);
  const auto bounds_of = [&](std::optional<Expr> end) { return end ? bounds(*end) : Interval{}; };
  const Interval range = intersect(facts_.domain(id).hull(), {bounds_of(lower).lower, bounds_of(upper).upper});
  if (range.empty()) return false;
  const std::array<Cond, 2> ends{lower && !algebra_.as_constant(*lower) ? algebra_.at_least(symbol, *lower) : kTrue,
                                 upper && !algebra_.as_constant(*upper) ? algebra_.at_least(*upper, symbol) : kTrue};
  const auto is_plain = [&](Cond end) { return end == kTrue || algebra_.kind(end) == Kind::is_nonnegative; };
  if (!is_free(id) || !facts_.mentions(id).empty() || !is_plain(ends[0]) || !is_plain(ends[1])) {
    return assume_within(symbol, range) && assume(ends[0]) && assume(ends[1]);
  }

  const uint64_t epoch = facts_.epoch();
  if (range != facts_.domain(id).hull()) facts_.narrow(id, IntegerSet(range));
  facts_.set_ends(id, {lower, upper});
  for (const bool up : {false, true}) {
    if (ends[up] == kTrue) continue;
    record_range(ends[up]);
    facts_.add_truth(ends[up]);
    facts_.add_mention(id, ends[up], true);
    facts_.add_relation(symbol, ends[up], false);
    facts_.add_opposing({id, up}, ends[up]);
    facts_.add_dormant(id, ends[up]);
  }
  facts_.resume(epoch);
  return true;
}

// More is known of the symbol than its bounds, so these now say something of the symbols in them.
void Reasoner::wake(SymbolId symbol) {
  for (std::vector<SymbolId> pending{symbol}; !pending.empty();) {
    const SymbolId woken = pending.back();
    pending.pop_back();
    for (const Cond bound : facts_.take_dormant(woken)) {
      for (const auto [other, up] : helpful_moves(algebra_, bound)) {
        if (other == woken) continue;
        facts_.add_mention(other, bound, true);
        facts_.add_opposing({other, !up}, bound);
        pending.push_back(other);
      }
    }
  }
}

void Reasoner::record(Cond fact, bool relates) {
  std::optional<SymbolId> previous;
  for (const auto [symbol, up] : helpful_moves(algebra_, fact)) {
    if (std::exchange(previous, symbol) != symbol) {
      wake(symbol);
      facts_.add_mention(symbol, fact, relates);
    }
    // Linear arithmetic reads only the hull of a domain.
    if (relates || !facts_.domain(symbol).is_interval()) facts_.add_opposing({symbol, !up}, fact);
  }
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
    const bool has_alternatives = algebra_.kind(other) == Kind::any && algebra_.sole_symbol(other) != symbol;
    if (!has_alternatives || facts_.is_retired(other) || !spend()) return true;
    std::vector<Cond> left;
    for (const Cond alternative : algebra_.operands(other)) {
      if (simplify(alternative) != kFalse) left.push_back(alternative);
    }
    if (left.size() == algebra_.operands(other).size()) return true;
    facts_.retire(other);  // or it would prove what is left, and nothing would be derived from that
    return assume(algebra_.any(left));
  });
}

// Solves for the newest symbol, so that formulas move toward the inputs. Of a plain sum of inputs' symbols, such as
// total = past + new, it solves for the one that is the sum of the others.
std::optional<bool> Reasoner::solve_for_symbol(Expr zero) {
  if (algebra_.written_size(zero) > kMaxReplacementSize) return std::nullopt;
  const SmallVector<Term> terms = algebra_.linear(zero).terms;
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
  assert(!std::ranges::binary_search(algebra_.symbols_in(replacement), id));
  const std::vector<Cond> earlier(facts_.mentions(id).begin(), facts_.mentions(id).end());
  facts_.replace(id, replacement);
  for (const Cond fact : earlier) facts_.retire(fact);
  // For the facts that still mention the symbol.
  for (const bool up : {false, true}) facts_.add_opposing({id, up}, algebra_.equal(symbol, replacement));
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
  const SmallVector<Term> terms = algebra_.linear(nonnegative).terms;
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
    case Kind::rounded:
    case SYMSHAPE_REAL_KINDS:
    case SYMSHAPE_CONDITION_KINDS: return true;  // nothing follows for the operands
  }
  unreachable_kind();
}

}  // namespace symshape::core
