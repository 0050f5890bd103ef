// Identities of min and max, by which the pieces that slices cut from an axis add up again.
//
//   identity                                                guard
//   min(a, b)            = b + hinge(a - b)                 where hinge(d) is min(d, 0)
//   max(a, b)            = a - hinge(a - b)
//   hinge(d)             = d + hinge(-d)
//   hinge(k*d)           = k*hinge(d)                       k > 0
//   max(min(x, hi), lo)  = hi + hinge(x - hi) - hinge(x - lo)    lo <= hi
//   min(max(x, lo), hi)  = the same                              lo <= hi
//
// Read from left to right, they write a term as a line and its hinges. Where two terms have a hinge that cancels, what
// is left is read from right to left. So max(n - 2, 0) + min(n, 2) is n, and min(n, 2) + max(min(n - 2, 3), 0) is
// min(n, 5).
#include <algorithm>

#include "core/algebra/exact.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {
namespace {

bool is_extremum_of_two(const Algebra& algebra, Expr e) {
  return (algebra.kind(e) == Kind::min || algebra.kind(e) == Kind::max) && algebra.operands(e).size() == 2;
}

Expr shorter_of(const Algebra& algebra, Expr a, Expr b) {
  return algebra.written_size(b) < algebra.written_size(a) ? b : a;
}

}  // namespace

// line + hinges[i].coefficient * min(hinges[i].monomial, 0) + …, where no two hinges are the same or opposite.
struct Reasoner::Hinged {
  Expr line;
  std::vector<Term> hinges{};

  void add_hinge(Algebra& algebra, Expr d, int64_t factor) {
    const Linear form = algebra.linear(d);
    if (form.terms.empty()) {
      line = algebra.add(line, exact_product(std::min<int64_t>(form.constant, 0), factor));
      return;
    }
    if (const int64_t shared = std::gcd(common_factor(form), form.constant % common_factor(form)); shared > 1) {
      d = algebra.floor_div(d, shared);
      factor = exact_product(factor, shared);
      if (factor == INT64_MIN) throw Unrepresentable();
    }
    if (form.terms[0].coefficient < 0) {
      line = algebra.sum(0, {{Term{line, 1}, Term{d, factor}}});
      d = algebra.multiply(d, -1);
    }
    const auto same =
        std::find_if(hinges.begin(), hinges.end(), [&](const Term& hinge) { return hinge.monomial == d; });
    if (same == hinges.end()) return hinges.push_back({d, factor});
    same->coefficient = exact_sum(same->coefficient, factor);
    if (same->coefficient == INT64_MIN) throw Unrepresentable();
    if (same->coefficient == 0) hinges.erase(same);
  }
};

Reasoner::Hinged Reasoner::as_hinges(Term term) {
  const auto [extremum, factor] = term;
  const bool is_min = algebra_.kind(extremum) == Kind::min;
  const std::span<const Expr> outer = algebra_.operands(extremum);
  for (size_t i = 0; i < 2; ++i) {
    if (!is_extremum_of_two(algebra_, outer[i])) continue;
    const std::span<const Expr> inner = algebra_.operands(outer[i]);
    for (size_t j = 0; j < 2; ++j) {
      const Expr lo = is_min ? inner[j] : outer[1 - i];
      const Expr hi = is_min ? outer[1 - i] : inner[j];
      if (bounds(algebra_.subtract(hi, lo)).lower < 0) continue;
      Hinged clamp{algebra_.multiply(hi, factor)};
      clamp.add_hinge(algebra_, algebra_.subtract(inner[1 - j], hi), factor);
      clamp.add_hinge(algebra_, algebra_.subtract(inner[1 - j], lo), -factor);
      return clamp;
    }
  }
  Hinged single{algebra_.multiply(outer[is_min ? 1 : 0], factor)};
  single.add_hinge(algebra_, algebra_.subtract(outer[0], outer[1]), is_min ? factor : -factor);
  return single;
}

// As one term at most, apart from the line.
std::optional<Expr> Reasoner::from_hinges(const Hinged& sum) {
  if (sum.hinges.empty()) return sum.line;
  const Expr zero = algebra_.constant(0);
  const auto [d, factor] = sum.hinges[0];
  if (sum.hinges.size() == 1) {
    const Expr bent = algebra_.sum(0, {{Term{sum.line, 1}, Term{d, factor}}});
    return shorter_of(algebra_, factor > 0 ? algebra_.min(sum.line, bent) : algebra_.max(sum.line, bent),
                      algebra_.sum(0, {{Term{sum.line, 1}, Term{algebra_.min(d, zero), factor}}}));
  }
  if (sum.hinges.size() > 2 || sum.hinges[1].coefficient != -factor) return std::nullopt;
  // It is a clamp of x, and also one of -x.
  std::optional<Expr> shortest;
  for (const int64_t sign : {1, -1}) {
    for (size_t first = 0; first < 2; ++first) {
      const auto [past_lo, times] = sum.hinges[first];
      const Expr width = algebra_.sum(0, {{Term{past_lo, sign}, Term{sum.hinges[1 - first].monomial, -sign}}});
      if (bounds(width).lower < 0) continue;
      const Expr clamp = algebra_.max(algebra_.min(algebra_.multiply(past_lo, sign), width), zero);
      const Expr whole = algebra_.sum(0, {{Term{sum.line, 1}, Term{clamp, -times}, Term{width, sign > 0 ? times : 0}}});
      shortest = shorter_of(algebra_, shortest.value_or(whole), whole);
    }
  }
  return shortest;
}

Expr Reasoner::with_pieces_joined(Expr sum) {
  const std::span<const Expr> monomials = algebra_.operands(sum);
  const auto is_piece = [&](Expr monomial) { return is_extremum_of_two(algebra_, monomial); };
  const auto count = static_cast<size_t>(std::count_if(monomials.begin(), monomials.end(), is_piece));
  if (count < 2 || count > kMaxRewrittenTerms) return sum;
  std::vector<std::pair<Term, Hinged>> pieces;
  for (const Term& term : algebra_.linear(sum).terms) {
    if (!is_piece(term.monomial)) continue;
    const Hinged own = as_hinges(term);
    for (const auto& [other_term, other] : pieces) {
      const auto cancels = [](const Term& a, const Term& b) {
        return a.monomial == b.monomial && a.coefficient == -b.coefficient;
      };
      if (std::ranges::find_first_of(own.hinges, other.hinges, cancels) == own.hinges.end()) continue;
      Hinged both{algebra_.add(own.line, other.line), other.hinges};
      for (const auto& [d, factor] : own.hinges) both.add_hinge(algebra_, d, factor);
      if (const std::optional<Expr> joined = from_hinges(both)) {
        const Term without_own{term.monomial, -term.coefficient};
        const Term without_other{other_term.monomial, -other_term.coefficient};
        const Expr result = algebra_.sum(0, {{Term{sum, 1}, without_own, without_other, Term{*joined, 1}}});
        if (algebra_.written_size(result) < algebra_.written_size(sum)) return result;
      }
    }
    pieces.emplace_back(term, own);
  }
  return sum;
}

}  // namespace symshape::core
