// Simplifies conditions under the facts, to true or false where that can be shown.
#include <algorithm>
#include <map>

#include "core/solver/linear_problem.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {
namespace {

bool has_product(const Algebra& algebra, Expr e) {
  const std::span<const Expr> monomials = algebra.kind(e) == Kind::sum ? algebra.operands(e) : std::span(&e, 1);
  return std::any_of(monomials.begin(), monomials.end(), [&](Expr m) { return algebra.kind(m) == Kind::product; });
}

// A select, min, max or broadcast that is evaluated whenever `e` is. A select is likeliest to settle things.
std::optional<Expr> outermost_choice(const Algebra& algebra, Expr e) {
  const Kind kind = algebra.kind(e);
  if (kind == Kind::select || kind == Kind::min || kind == Kind::max || kind == Kind::broadcast) return e;
  const std::span<const Expr> operands = algebra.operands(e);
  std::optional<Expr> best;
  for (const Expr operand : operands) {
    const std::optional<Expr> found = outermost_choice(algebra, operand);
    if (found && (!best || algebra.kind(*found) == Kind::select || algebra.kind(*best) != Kind::select)) best = found;
  }
  return best;
}

}  // namespace

Cond Reasoner::simplify_condition(Cond condition) {
  const Kind kind = algebra_.kind(condition);
  if (kind == Kind::is_nonzero || kind == Kind::not_broadcastable) {
    return algebra_.negate(simplify(algebra_.negate(condition)));
  }
  if (facts_.holds(condition)) return kTrue;
  if (facts_.holds(algebra_.negate(condition))) return kFalse;

  const SymbolId symbol = algebra_.sole_symbol(condition);
  const bool has_one_symbol = symbol != Algebra::kManySymbols && !facts_.replacement(symbol);
  if (const Cond bounded = by_bounds_alone(condition); bounded != condition) return bounded;
  if (has_one_symbol && --steps_ > -kSearchSteps) {
    if (const auto truth = constant_truth(algebra_, condition, facts_.domain(symbol))) return *truth ? kTrue : kFalse;
  }
  if (const Cond rebuilt = with_simplified_operands(condition); rebuilt != condition) return simplify(rebuilt);
  if (!spend()) return condition;
  if (const Cond simplest = has_one_symbol ? simplest_for_one_symbol(condition) : condition; simplest != condition) {
    return simplify(simplest);
  }
  switch (kind) {
    case Kind::is_zero: return simplify_equality(condition);
    case Kind::is_nonnegative: return simplify_inequality(condition);
    case Kind::broadcastable: return simplify_broadcastable(condition);
    case Kind::all:
    case Kind::any: return has_one_symbol && !facts_.is_related(symbol) ? condition : simplify_junction(condition);
    case Kind::truth:
    case Kind::is_nonzero:
    case Kind::not_broadcastable:
    case SYMSHAPE_NUMBER_KINDS: return condition;
  }
  unreachable_kind();
}

Cond Reasoner::by_bounds_alone(Cond condition) {
  const Kind kind = algebra_.kind(condition);
  if (kind != Kind::is_zero && kind != Kind::is_nonnegative) return condition;
  const Interval range = bounds(algebra_.operands(condition)[0]);
  if (kind == Kind::is_zero) return range.contains(0) ? condition : kFalse;
  return range.lower >= 0 ? kTrue : range.upper < 0 ? kFalse : condition;
}

const Factors& Reasoner::factors_of(Expr e) {
  const auto known = factors_.find(e.id);
  return (known != factors_.end() ? known : factors_.emplace(e.id, factor({algebra_, e})).first)->second;
}

Cond Reasoner::simplify_equality(Cond is_zero) {
  const Expr e = algebra_.operands(is_zero)[0];
  if (has_product(algebra_, e)) {
    if (const Factors& factors = factors_of(e); factors.parts.size() > 1) {
      std::vector<Cond> zeros;
      for (const Polynomial& part : factors.parts) zeros.push_back(simplify(algebra_.is_zero(part.intern(algebra_))));
      return algebra_.any(zeros);
    }
  }
  if (is_piecewise_linear(algebra_, e)) {
    if (is_nonnegative(e) && is_nonnegative(algebra_.multiply(e, -1))) return kTrue;
    return refutes(is_zero) ? kFalse : by_cases(is_zero);
  }
  const Expr negated = algebra_.multiply(e, -1);
  const bool at_least_zero = is_nonnegative(e);
  const bool at_most_zero = is_nonnegative(negated);
  if (at_least_zero && at_most_zero) return kTrue;
  if ((at_least_zero || at_most_zero) && is_nonnegative(algebra_.add(at_least_zero ? e : negated, -1))) return kFalse;
  return by_cases(is_zero);
}

Cond Reasoner::simplify_inequality(Cond is_nonnegative_test) {
  const Expr e = algebra_.operands(is_nonnegative_test)[0];
  if (is_nonnegative(e)) return kTrue;
  if (is_nonnegative(algebra_.sum(-1, {{Term{e, -1}}}))) return kFalse;
  if (has_product(algebra_, e)) {
    // A positive factor leaves the sign alone.
    const Factors& factors = factors_of(e);
    Polynomial rest(factors.constant);
    bool dropped = false;
    for (const Polynomial& part : factors.parts) {
      const bool is_positive = bounds(part.intern(algebra_)).lower >= 1;
      if (!is_positive) rest = rest * part;
      dropped |= is_positive;
    }
    if (dropped) return simplify(algebra_.is_nonnegative(rest.intern(algebra_)));
  }
  return by_cases(is_nonnegative_test);
}

Cond Reasoner::simplify_broadcastable(Cond broadcastable) {
  const std::span<const Expr> sizes = algebra_.operands(broadcastable);
  for (const Cond fact : facts_.relations(sizes.back())) {
    const std::span<const Expr> known = algebra_.operands(fact);
    const bool covers = std::includes(known.begin(), known.end(), sizes.begin(), sizes.end());
    if (covers && algebra_.kind(fact) == Kind::broadcastable) return kTrue;
  }
  // Two sizes of one symbol make a condition of their own, under which they are often the same.
  for (size_t i = 1; i < sizes.size() && sizes.size() > 2 && sizes.size() <= kMaxPairedSizes; ++i) {
    const SymbolId symbol = algebra_.sole_symbol(sizes[i]);
    const auto twin =
        std::find_if(sizes.begin(), sizes.end(), [&](Expr size) { return algebra_.sole_symbol(size) == symbol; });
    if (symbol == Algebra::kManySymbols || *twin == sizes[i] || !may_suppose()) continue;
    const Cond pair = simplify(algebra_.broadcastable({{*twin, sizes[i]}}));
    const Supposition supposition(*this, pair);
    if (!supposition.possible()) return kFalse;
    if (const Cond rest = with_simplified_operands(broadcastable); rest != broadcastable)
      return algebra_.both(pair, rest);
  }
  const Expr one = algebra_.constant(1);
  const auto is_never_one = [&](Expr size) { return proves(algebra_.not_equal(size, one)); };
  const auto stretched = std::find_if(sizes.begin(), sizes.end(), is_never_one);
  if (stretched == sizes.end() && sizes.size() > 2) return broadcastable;
  const Expr target = stretched == sizes.end() ? sizes[0] : *stretched;

  std::vector<Cond> each;
  for (const Expr size : sizes) {
    if (size == target) continue;
    const Cond same = algebra_.equal(size, target);
    Cond fits = simplify(algebra_.either(algebra_.equal(size, one), same));
    if (stretched == sizes.end() && facts_.holds(algebra_.either(algebra_.equal(target, one), same))) fits = kTrue;
    each.push_back(fits);
  }
  // The spelled-out form is kept only where it has become simpler.
  const Cond spelled_out = algebra_.all(each);
  const auto has_alternatives = [&](Cond part) { return algebra_.kind(part) == Kind::any; };
  const bool is_simpler = stretched != sizes.end() && std::none_of(each.begin(), each.end(), has_alternatives);
  return spelled_out == kTrue || is_simpler ? spelled_out : broadcastable;
}

// The parts on one symbol are simplified together: `x >= 2 and x >= 5 and y >= 3` loses its first.
Cond Reasoner::with_symbols_merged(Cond junction) {
  const bool is_all = algebra_.kind(junction) == Kind::all;
  std::map<SymbolId, std::vector<Cond>> by_symbol;
  for (const Cond part : algebra_.operands(junction)) by_symbol[algebra_.sole_symbol(part)].push_back(part);
  if (by_symbol.size() == 1 || by_symbol.size() == algebra_.operands(junction).size()) return junction;
  std::vector<Cond> merged;
  for (const auto& [symbol, parts] : by_symbol) {
    const Cond group = is_all ? algebra_.all(parts) : algebra_.any(parts);
    merged.push_back(symbol == Algebra::kManySymbols ? group : simplify(group));
  }
  return is_all ? algebra_.all(merged) : algebra_.any(merged);
}

// Its parts are undecided one by one, but may not all be able to hold, or to fail, together.
Cond Reasoner::simplify_junction(Cond junction) {
  if (const Cond merged = with_symbols_merged(junction); merged != junction) return simplify(merged);
  const bool is_all = algebra_.kind(junction) == Kind::all;
  const Cond together = is_all ? junction : algebra_.negate(junction);
  const bool is_linear = is_piecewise_linear(algebra_, junction);
  const bool is_impossible =
      (is_linear && refutes(together)) || ((!is_linear || algebra_.is_open(junction)) && suppositions_ == 0 &&
                                           may_suppose() && !Supposition(*this, together).possible());
  if (!is_impossible) return junction;
  return is_all ? kFalse : kTrue;
}

Cond Reasoner::by_cases(Cond comparison) {
  const SymbolId symbol = algebra_.sole_symbol(comparison);
  if (symbol != Algebra::kManySymbols && !facts_.is_related(symbol)) return comparison;
  // Cases within cases seldom settle a product of sizes that depend on data, and such products have many.
  if (suppositions_ > 0 && algebra_.is_open(comparison) && !is_piecewise_linear(algebra_, comparison))
    return comparison;
  const std::optional<Expr> choice = outermost_choice(algebra_, comparison);
  if (!choice || !may_suppose()) return comparison;
  const std::span<const Expr> parts = algebra_.operands(*choice);
  Cond split = parts[0];
  if (algebra_.kind(*choice) == Kind::broadcast) {
    if (parts.size() == 2) return by_broadcast_cases(comparison, parts[0], parts[1]);
    split = algebra_.equal(parts[0], algebra_.constant(1));
  } else if (algebra_.kind(*choice) != Kind::select) {
    split = algebra_.at_least(parts[0], parts[1]);
  }
  const std::array<Cond, 2> sides{split, algebra_.negate(split)};
  std::array<Cond, 2> results{};
  for (size_t side = 0; side < 2; ++side) {
    const Supposition supposition(*this, sides[side]);
    results[side] = supposition.possible() ? simplify(comparison) : kFalse;
  }
  // Where one side settles it, the other is all that is left to say.
  for (size_t side = 0; side < 2; ++side) {
    if (algebra_.kind(results[side]) != Kind::truth) continue;
    const Cond rest = results[side] == kTrue ? algebra_.either(sides[side], results[1 - side])
                                             : algebra_.both(sides[1 - side], results[1 - side]);
    if (algebra_.written_size(rest) < algebra_.written_size(comparison)) return simplify(rest);
  }
  return comparison;
}

// broadcast(a, b) is defined in three cases. Listing those where the comparison holds is often plainer than it is.
Cond Reasoner::by_broadcast_cases(Cond comparison, Expr a, Expr b) {
  const Expr one = algebra_.constant(1);
  std::vector<Cond> alternatives;
  bool always = true;
  for (const Cond side : {algebra_.equal(a, b), algebra_.equal(a, one), algebra_.equal(b, one)}) {
    const Supposition supposition(*this, side);
    if (!supposition.possible()) continue;
    const Cond here = simplify(comparison);
    always &= here == kTrue;
    if (!assume(here)) continue;
    const auto is_proved = [&](Cond earlier) { return proves(earlier); };
    if (std::none_of(alternatives.begin(), alternatives.end(), is_proved))
      alternatives.push_back(algebra_.both(side, here));
  }
  const Cond listed = always ? kTrue : algebra_.any(alternatives);
  const bool is_plainer =
      !algebra_.is_partial(listed) && algebra_.written_size(listed) <= algebra_.written_size(comparison) + 4;
  return is_plainer ? simplify(listed) : comparison;
}

}  // namespace symshape::core
