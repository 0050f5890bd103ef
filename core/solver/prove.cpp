// A bounded search for a proof that a formula is not negative. Failing to find one means nothing.
#include <algorithm>

#include "core/algebra/exact.hpp"
#include "core/solver/linear_problem.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {

bool Reasoner::is_nonnegative(Expr e, int depth) {
  const Interval range = bounds(e);
  if (range.lower >= 0) return true;
  if (range.upper < 0 || depth == 0 || !spend()) return false;
  if (seems_possible(e, {INT64_MIN, -1})) return false;
  try {
    const auto by_refutation = [&] {
      return refutes_linearly(algebra_.is_nonnegative(algebra_.sum(-1, {{Term{e, -1}}})));
    };
    if (is_piecewise_linear(algebra_, e)) return by_refutation();
    return by_shifting(e) || by_choices(e, depth - 1) || by_relations(e, depth - 1) ||
           by_relaxing_floor(e, depth - 1) || (depth == kMaxProofDepth && facts_.has_ranges() && by_refutation());
  } catch (const Unrepresentable&) {
    ran_out(Reason::large_numbers);
    return false;
  }
}

// With each atom counted from its least value, a polynomial with no negative coefficient is not negative.
bool Reasoner::by_shifting(Expr e) {
  const std::span<const Expr> monomials = algebra_.operands(e);
  const auto is_product = [&](Expr monomial) { return algebra_.kind(monomial) == Kind::product; };
  if (algebra_.kind(e) != Kind::sum || monomials.size() < 2 ||
      std::none_of(monomials.begin(), monomials.end(), is_product)) {
    return false;
  }
  const Polynomial p(algebra_, e);
  if (p.terms()[0].coefficient < 0 || p.terms()[0].atoms.size() > kMaxShiftedDegree) return false;
  Polynomial shifted;
  for (const auto& [atoms, coefficient] : p.terms()) {
    Polynomial term(coefficient);
    for (const Expr atom : atoms) {
      const Interval range = bounds(atom);
      if (!range.has_lower()) return false;
      term = term * (Polynomial::atom(atom) + Polynomial(range.lower));
    }
    shifted = shifted + term;
  }
  return std::all_of(shifted.terms().begin(), shifted.terms().end(),
                     [](const auto& term) { return term.coefficient > 0; });
}

// A min, max or broadcast is one of its operands. Where it errs on the safe side, any one of them will do.
bool Reasoner::by_choices(Expr e, int depth) {
  const Linear form = algebra_.linear(e);
  for (auto term = form.terms.rbegin(); term != form.terms.rend(); ++term) {
    const bool is_product = algebra_.kind(term->monomial) == Kind::product;
    for (const Expr atom : is_product ? algebra_.operands(term->monomial) : std::span(&term->monomial, 1)) {
      const Kind kind = algebra_.kind(atom);
      if (kind != Kind::min && kind != Kind::max && kind != Kind::broadcast) continue;
      const std::span<const Expr> choices = algebra_.operands(atom);
      const auto is_positive = [&](Expr size) { return bounds(size).lower >= 1; };
      const bool is_greatest =
          kind == Kind::max || (kind == Kind::broadcast && std::all_of(choices.begin(), choices.end(), is_positive));
      if (!is_product && (term->coefficient > 0 ? is_greatest : kind == Kind::min)) {
        const auto suffices = [&](Expr choice) {
          return is_nonnegative(
              algebra_.sum(0, {{Term{e, 1}, Term{atom, -term->coefficient}, Term{choice, term->coefficient}}}), depth);
        };
        if (std::any_of(choices.begin(), choices.end(), suffices)) return true;
        continue;
      }
      return std::all_of(choices.begin(), choices.end(),
                         [&](Expr choice) { return is_nonnegative(algebra_.substitute(e, atom, choice), depth); });
    }
  }
  return false;
}

// For d > 0, d*(x // d) lies in [x - d + 1, x], and e >= 0 follows from d*e > -d.
bool Reasoner::by_relaxing_floor(Expr e, int depth) {
  const Polynomial p(algebra_, e);
  const std::vector<Expr> atoms = p.atoms();
  const auto floor =
      std::find_if(atoms.rbegin(), atoms.rend(), [&](Expr atom) { return algebra_.kind(atom) == Kind::floor_div; });
  if (floor == atoms.rend()) return false;
  const Expr x = algebra_.operands(*floor)[0];
  const Expr d = algebra_.operands(*floor)[1];
  const Expr cofactor = p.leading_coefficient(*floor).intern(algebra_);
  const Interval sign = bounds(cofactor);
  if (bounds(d).lower < 1 || (sign.lower < 0 && sign.upper > 0)) return false;
  const Expr rest = algebra_.subtract(e, algebra_.multiply(cofactor, *floor));
  const Expr worst = sign.lower >= 0 ? algebra_.add(algebra_.subtract(x, d), 1) : x;
  const std::array<Term, 3> terms{{{algebra_.multiply(cofactor, worst), 1}, {algebra_.multiply(d, rest), 1}, {d, 1}}};
  return is_nonnegative(algebra_.sum(-1, terms), depth);
}

// Subtracts the multiple of a fact that cancels a term.
bool Reasoner::by_relations(Expr e, int depth) {
  for (const auto& [monomial, coefficient] : algebra_.linear(e).terms) {
    const bool is_product = algebra_.kind(monomial) == Kind::product;
    const std::span<const Cond> relations =
        facts_.relations(is_product ? algebra_.operands(monomial).back() : monomial);
    for (const Cond fact : relations) {
      if (algebra_.kind(fact) == Kind::broadcastable || facts_.is_retired(fact)) continue;
      const Expr known = algebra_.operands(fact)[0];
      for (const Term& term : algebra_.linear(known).terms) {
        const bool same_sign = (term.coefficient > 0) == (coefficient > 0);
        if (term.monomial != monomial || (!same_sign && algebra_.kind(fact) != Kind::is_zero)) continue;
        const int64_t scale = std::abs(term.coefficient);
        const int64_t multiple = term.coefficient > 0 ? coefficient : -coefficient;
        if (is_nonnegative(algebra_.sum(scale - 1, {{Term{e, scale}, Term{known, -multiple}}}), depth)) return true;
      }
    }
  }
  return false;
}

}  // namespace symshape::core
