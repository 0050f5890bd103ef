// Uses equations and divisibility to shorten polynomials and to cancel quotients.
#include <algorithm>

#include "core/algebra/exact.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {

// Each way of replacing one term by means of an equation.
std::vector<Reasoner::Rewriting> Reasoner::rewritings(const Polynomial& p) {
  std::vector<Cond> equations;
  for (const Expr atom : p.atoms()) {
    for (const Cond fact : facts_.relations(atom)) {
      if (algebra_.kind(fact) == Kind::is_zero && !facts_.is_retired(fact)) equations.push_back(fact);
    }
  }
  std::sort(equations.begin(), equations.end());
  equations.erase(std::unique(equations.begin(), equations.end()), equations.end());

  const auto weight = [&](const Polynomial::Monomial& term) {
    uint64_t size = 0;
    for (const Expr atom : term.atoms) size += algebra_.written_size(atom);
    return std::pair(size, term.atoms);
  };
  std::vector<Rewriting> found;
  for (const Cond equation : equations) {
    const Polynomial zero(algebra_, algebra_.operands(equation)[0]);
    if (std::max(zero.terms().size(), p.terms().size()) > kMaxRewrittenTerms || !spend()) continue;
    const auto heaviest = std::max_element(zero.terms().begin(), zero.terms().end(),
                                           [&](const auto& a, const auto& b) { return weight(a) < weight(b); });
    for (const Polynomial::Monomial& pivot : zero.terms()) {
      if (pivot.atoms.empty()) continue;
      const Polynomial multiple = divide(p, Polynomial({pivot})).quotient;
      if (!multiple.terms().empty()) found.push_back({p - multiple * zero, &pivot == &*heaviest});
    }
  }
  return found;
}

// As a*b is of 4 where a*b == 4*c*d.
bool Reasoner::is_multiple_by_equations(Expr dividend, int64_t divisor) {
  const auto is_equation = [&](Cond fact) { return algebra_.kind(fact) == Kind::is_zero; };
  const std::vector<Expr> atoms = Polynomial(algebra_, dividend).atoms();
  return std::ranges::any_of(facts_.relations(atoms.back()), is_equation) &&
         refutes(algebra_.negate(algebra_.is_zero(algebra_.mod(dividend, algebra_.constant(divisor)))));
}

// What `dividend % divisor` always is, where the symbols' residues or the equations settle that.
std::optional<int64_t> Reasoner::known_remainder(Expr dividend, int64_t divisor) {
  if (const SymbolId symbol = algebra_.sole_symbol(dividend); symbol != Algebra::kManySymbols) {
    if (facts_.domain(symbol).period() == 1) return std::nullopt;
    const Interval range = bounds(algebra_.mod(dividend, algebra_.constant(divisor)));
    return range.is_point() ? std::optional(range.lower) : std::nullopt;
  }
  const Polynomial p(algebra_, dividend);
  for (const auto& [atoms, coefficient] : p.terms()) {
    int64_t missing = atoms.empty() ? 1 : divisor / std::gcd(divisor, coefficient);
    for (const Expr atom : atoms) {
      if (algebra_.kind(atom) != Kind::symbol) continue;
      const IntegerSet& domain = facts_.domain(algebra_.sole_symbol(atom));
      int64_t divides_all = domain.period();
      for (const IntegerSet::Run run : domain.runs()) divides_all = std::gcd(divides_all, run.first % domain.period());
      missing /= std::gcd(missing, divides_all);
    }
    if (missing != 1) return is_multiple_by_equations(dividend, divisor) ? std::optional<int64_t>(0) : std::nullopt;
  }
  return floor_remainder(p.constant(), divisor);
}

// d*(x // d) is x - r where x % d is always r.
std::optional<Expr> Reasoner::undo_exact_division(Expr e) {
  if (algebra_.kind(e) != Kind::sum) return std::nullopt;
  for (const auto& [monomial, coefficient] : algebra_.linear(e).terms) {
    const Expr whole = monomial;
    for (const Expr atom : algebra_.kind(whole) == Kind::product ? algebra_.operands(whole) : std::span(&whole, 1)) {
      const std::optional<int64_t> divisor = algebra_.constant_divisor(atom);
      if (!divisor || coefficient % *divisor != 0) continue;
      const Expr dividend = algebra_.operands(atom)[0];
      const std::optional<int64_t> remainder = known_remainder(dividend, *divisor);
      if (!remainder) continue;
      const Expr cofactor = exact_quotient({algebra_, whole}, Polynomial::atom(atom))->intern(algebra_);
      const Expr undone = algebra_.multiply(cofactor, algebra_.add(dividend, -*remainder));
      return algebra_.sum(0, {{Term{e, 1}, Term{whole, -coefficient}, Term{undone, coefficient / *divisor}}});
    }
  }
  return std::nullopt;
}

Expr Reasoner::simplify_polynomial(Expr e) {
  if (facts_.has_periodic_domain() || facts_.has_equations()) {
    if (const std::optional<Expr> undone = undo_exact_division(e)) return *undone;
  }
  if (!facts_.has_equations()) return e;
  // Between two spellings of one length, the equation's own order decides, so that both end up as the same one.
  for (const auto& [result, removes_heaviest] : rewritings({algebra_, e})) {
    const Expr candidate = result.intern(algebra_);
    if (algebra_.written_size(candidate) < algebra_.written_size(e) + (removes_heaviest ? 1 : 0)) return candidate;
  }
  return e;
}

Expr Reasoner::simplify_quotient(Expr floor_div) {
  const Expr a = algebra_.operands(floor_div)[0];
  const Expr b = algebra_.operands(floor_div)[1];
  if (const std::optional<int64_t> d = algebra_.as_constant(b)) {
    // With a known remainder the dividend's constant moves out: (x + 1) // 2 is x // 2 for an even x.
    const int64_t offset = algebra_.kind(a) == Kind::sum ? algebra_.value(a) : 0;
    if (offset == 0 || !facts_.has_periodic_domain()) return floor_div;
    const Expr x = algebra_.add(a, -offset);
    const std::optional<int64_t> remainder = known_remainder(x, *d);
    if (!remainder || *remainder >= *d - offset) return floor_div;
    return algebra_.floor_div(x, *d);
  }
  if (!proves(algebra_.not_equal(b, algebra_.constant(0)))) return floor_div;

  Polynomial dividend(algebra_, a);
  Polynomial divisor(algebra_, b);
  if (const std::optional<Polynomial> whole = exact_quotient(dividend, divisor)) return whole->intern(algebra_);
  bool cancelled = false;
  for (const Polynomial& part : factor(divisor).parts) {
    std::optional<Polynomial> reduced = exact_quotient(dividend, part);
    if (!reduced) continue;
    dividend = std::move(*reduced);
    divisor = *exact_quotient(divisor, part);
    cancelled = true;
  }
  if (cancelled) return algebra_.floor_div(dividend.intern(algebra_), divisor.intern(algebra_));

  if (facts_.has_equations()) {
    for (const Rewriting& other : rewritings(dividend)) {
      if (const std::optional<Polynomial> whole = exact_quotient(other.result, divisor)) return whole->intern(algebra_);
    }
  }
  const Division division = divide(dividend, divisor);
  const Expr rest = division.remainder.intern(algebra_);
  const Interval fraction = core::floor_div(bounds(rest), bounds(b));
  if (fraction.is_point()) return algebra_.add(division.quotient.intern(algebra_), fraction.lower);
  const bool rest_is_small = is_nonnegative(rest) && is_nonnegative(algebra_.add(algebra_.subtract(b, rest), -1));
  return rest_is_small ? division.quotient.intern(algebra_) : floor_div;
}

}  // namespace symshape::core
