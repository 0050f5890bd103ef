#include "core/algebra/polynomial.hpp"

#include <algorithm>
#include <iterator>

#include "core/algebra/exact.hpp"
#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

using Monomial = Polynomial::Monomial;

std::optional<Monomial> monomial_quotient(const Monomial& a, const Monomial& b) {
  if (a.coefficient % b.coefficient != 0 ||
      !std::includes(a.atoms.begin(), a.atoms.end(), b.atoms.begin(), b.atoms.end())) {
    return std::nullopt;
  }
  Monomial quotient{{}, a.coefficient / b.coefficient};
  std::set_difference(a.atoms.begin(), a.atoms.end(), b.atoms.begin(), b.atoms.end(),
                      std::back_inserter(quotient.atoms));
  return quotient;
}

Monomial common_monomial(const Polynomial& polynomial) {
  Monomial common{polynomial.terms()[0].atoms, 0};
  for (const Monomial& term : polynomial.terms()) {
    SmallVector<Expr> shared;
    std::set_intersection(common.atoms.begin(), common.atoms.end(), term.atoms.begin(), term.atoms.end(),
                          std::back_inserter(shared));
    common = {std::move(shared), std::gcd(common.coefficient, term.coefficient)};
  }
  if (polynomial.terms()[0].coefficient < 0) common.coefficient = -common.coefficient;
  return common;
}

// A factor that lacks an atom divides that atom's leading coefficient, which is smaller and so easier to factor.
Factors factor_within(const Polynomial& polynomial, int depth) {
  if (polynomial.is_constant()) return {polynomial.constant(), {}};
  const Monomial common = common_monomial(polynomial);
  Factors factors{common.coefficient, {}};
  for (const Expr atom : common.atoms) factors.parts.push_back(Polynomial::atom(atom));
  std::vector<Monomial> reduced;
  for (const Monomial& term : polynomial.terms()) reduced.push_back(*monomial_quotient(term, common));
  Polynomial rest(std::move(reduced));

  const auto may_split = [&] {
    return rest.terms()[0].atoms.size() > 1 && rest.terms().size() > 2 && rest.terms().size() <= kMaxFactoredTerms;
  };
  if (const std::vector<Expr> atoms = rest.atoms(); depth > 0 && atoms.size() <= kMaxFactoredAtoms) {
    for (const Expr atom : atoms) {
      if (!may_split()) break;
      for (const Polynomial& part : factor_within(rest.leading_coefficient(atom), depth - 1).parts) {
        if (part.terms().size() == 1) continue;
        if (std::optional<Polynomial> quotient = exact_quotient(rest, part)) {
          factors.parts.push_back(part);
          rest = std::move(*quotient);
        }
      }
    }
  }
  if (!rest.is_constant()) factors.parts.push_back(std::move(rest));
  return factors;
}

}  // namespace

Polynomial::Polynomial(int64_t constant) : Polynomial({{{}, constant}}) {}

Polynomial::Polynomial(std::vector<Monomial> terms) {
  std::sort(terms.begin(), terms.end(), [](const Monomial& a, const Monomial& b) {
    return a.atoms.size() != b.atoms.size() ? a.atoms.size() > b.atoms.size() : a.atoms < b.atoms;
  });
  terms_.reserve(terms.size());
  for (Monomial& term : terms) {
    if (!terms_.empty() && terms_.back().atoms == term.atoms) {
      terms_.back().coefficient = exact_sum(terms_.back().coefficient, term.coefficient);
    } else {
      terms_.push_back(std::move(term));
    }
  }
  std::erase_if(terms_, [](const Monomial& term) { return term.coefficient == 0; });
  for (const Monomial& term : terms_) {
    if (term.coefficient == INT64_MIN) throw Unrepresentable();
  }
}

Polynomial::Polynomial(const Algebra& algebra, Expr e) {
  const Linear linear = algebra.linear(e);
  std::vector<Monomial> terms{{{}, linear.constant}};
  for (const auto& [monomial, coefficient] : linear.terms) {
    const auto atoms = algebra.kind(monomial) == Kind::product ? algebra.operands(monomial) : std::span(&monomial, 1);
    terms.push_back({{atoms.begin(), atoms.end()}, coefficient});
  }
  *this = Polynomial(std::move(terms));
}

Expr Polynomial::intern(Algebra& algebra) const {
  SmallVector<Term> sum;
  for (const Monomial& term : terms_) {
    Expr product = algebra.constant(1);
    for (const Expr atom : term.atoms) product = algebra.multiply(product, atom);
    sum.push_back({product, term.coefficient});
  }
  return algebra.sum(0, span_of(sum));
}

int64_t Polynomial::constant() const {
  return !terms_.empty() && terms_.back().atoms.empty() ? terms_.back().coefficient : 0;
}

std::vector<Expr> Polynomial::atoms() const {
  std::vector<Expr> all;
  for (const Monomial& term : terms_) all.insert(all.end(), term.atoms.begin(), term.atoms.end());
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

Polynomial Polynomial::leading_coefficient(Expr atom) const {
  std::vector<Monomial> leading;
  size_t highest = 0;
  for (Monomial term : terms_) {
    const auto power = static_cast<size_t>(std::count(term.atoms.begin(), term.atoms.end(), atom));
    erase_where(term.atoms, [&](Expr each) { return each == atom; });
    if (power > highest) leading.clear();
    highest = std::max(highest, power);
    if (power == highest) leading.push_back(std::move(term));
  }
  return Polynomial(std::move(leading));
}

Polynomial operator+(const Polynomial& a, const Polynomial& b) {
  std::vector<Monomial> terms = a.terms_;
  terms.insert(terms.end(), b.terms_.begin(), b.terms_.end());
  return Polynomial(std::move(terms));
}

Polynomial operator-(const Polynomial& a, const Polynomial& b) {
  std::vector<Monomial> terms = a.terms_;
  for (const Monomial& term : b.terms_) terms.push_back({term.atoms, -term.coefficient});
  return Polynomial(std::move(terms));
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  if (a.terms_.size() * b.terms_.size() > kMaxTerms) throw Unrepresentable();
  std::vector<Monomial> terms;
  for (const Monomial& x : a.terms_) {
    for (const Monomial& y : b.terms_) {
      Monomial& term = terms.emplace_back(Monomial{{}, exact_product(x.coefficient, y.coefficient)});
      std::merge(x.atoms.begin(), x.atoms.end(), y.atoms.begin(), y.atoms.end(), std::back_inserter(term.atoms));
    }
  }
  return Polynomial(std::move(terms));
}

Division divide(const Polynomial& dividend, const Polynomial& divisor) {
  std::vector<Monomial> quotient;
  Polynomial rest = dividend;
  // A step changes only the terms from the one that it removes on, so those before `at` are final.
  for (size_t at = 0; at < rest.terms().size();) {
    std::optional<Monomial> step = monomial_quotient(rest.terms()[at], divisor.terms()[0]);
    if (!step) {
      ++at;
      continue;
    }
    if (quotient.size() == kMaxTerms || rest.terms().size() > kMaxTerms) throw Unrepresentable();
    rest = rest - Polynomial({*step}) * divisor;
    quotient.push_back(std::move(*step));
  }
  return {Polynomial(std::move(quotient)), std::move(rest)};
}

std::optional<Polynomial> exact_quotient(const Polynomial& dividend, const Polynomial& divisor) {
  if (dividend.terms().empty()) return dividend;
  if (!monomial_quotient(dividend.terms().front(), divisor.terms().front()) ||
      !monomial_quotient(dividend.terms().back(), divisor.terms().back())) {
    return std::nullopt;
  }
  Division division = divide(dividend, divisor);
  return division.remainder.terms().empty() ? std::optional(std::move(division.quotient)) : std::nullopt;
}

Factors factor(const Polynomial& polynomial) { return factor_within(polynomial, kMaxFactorDepth); }

}  // namespace symshape::core
