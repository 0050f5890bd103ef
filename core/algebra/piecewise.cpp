// The normal form of min, max, broadcast and select.
#include <algorithm>

#include "core/algebra/exact.hpp"
#include "core/base/checked.hpp"

namespace symshape::core {
namespace {

int64_t offset_of(const Algebra& algebra, Expr e) {
  return algebra.kind(e) == Kind::sum || algebra.kind(e) == Kind::constant ? algebra.value(e) : 0;
}

bool differ_by_constant(const Algebra& algebra, Expr a, Expr b) {
  if (algebra.kind(b) == Kind::sum) std::swap(a, b);
  if (algebra.kind(a) != Kind::sum) return a == b || (algebra.as_constant(a) && algebra.as_constant(b));
  const auto monomials = algebra.operands(a);
  const auto coefficients = algebra.coefficients(a);
  if (algebra.kind(b) != Kind::sum) return monomials.size() == 1 && monomials[0] == b && coefficients[0] == 1;
  return monomials.size() == algebra.operands(b).size() &&
         std::equal(monomials.begin(), monomials.end(), algebra.operands(b).begin()) &&
         std::equal(coefficients.begin(), coefficients.end(), algebra.coefficients(b).begin());
}

// The k for which a is k*b, where b's terms have no common factor.
std::optional<int64_t> ratio(const Linear& a, const Linear& b) {
  if (a.terms.size() != b.terms.size()) return std::nullopt;
  const int64_t k = a.terms[0].coefficient / b.terms[0].coefficient;
  for (size_t i = 0; i < a.terms.size(); ++i) {
    if (a.terms[i].monomial != b.terms[i].monomial || a.terms[i].coefficient != Wide{k} * b.terms[i].coefficient) {
      return std::nullopt;
    }
  }
  return a.constant == Wide{k} * b.constant ? std::optional(k) : std::nullopt;
}

}  // namespace

// Whether it is a linear function of one formula that is clamped by a constant, such as 2*max(x, 1) + 3.
bool Algebra::is_clamp(const Linear& form) const {
  if (form.terms.size() != 1) return false;
  const Expr e = form.terms[0].monomial;
  return (kind(e) == Kind::min || kind(e) == Kind::max) && operands(e).size() == 2 &&
         (as_constant(operands(e)[0]) || as_constant(operands(e)[1]));
}

Expr Algebra::min(Expr a, Expr b) { return extremum(Kind::min, {{a, b}}); }
Expr Algebra::max(Expr a, Expr b) { return extremum(Kind::max, {{a, b}}); }

Expr Algebra::extremum(Kind which, std::span<const Expr> candidates) {
  const bool is_min = which == Kind::min;
  const Expr neutral = constant(is_min ? INT64_MAX : INT64_MIN);
  SmallVector<Expr> kept;
  const auto consider = [&](Expr e) {
    if (e == neutral) return;
    const auto rival = std::find_if(kept.begin(), kept.end(), [&](Expr k) { return differ_by_constant(*this, e, k); });
    if (rival == kept.end()) {
      kept.push_back(e);
    } else if ((offset_of(*this, e) < offset_of(*this, *rival)) == is_min) {
      *rival = e;
    }
  };
  for (const Expr e : candidates) {
    // max(max(x, 1) - 1, y) is max(x - 1, 0, y).
    if (const Linear form = kind(e) == Kind::sum ? linear(e) : Linear(); is_clamp(form)) {
      const auto [clamp, factor] = form.terms[0];
      if ((kind(clamp) == which) == (factor > 0)) {
        for (const Expr part : operands(clamp)) {
          const Expr mapped = sum(form.constant, {{Term{part, factor}}});
          for (const Expr leaf : kind(mapped) == which ? operands(mapped) : std::span(&mapped, 1)) consider(leaf);
        }
        continue;
      }
    }
    for (const Expr part : kind(e) == which ? operands(e) : std::span(&e, 1)) consider(part);
  }
  std::sort(kept.begin(), kept.end());

  // min(a, max(a, b)) is a.
  const SmallVector<Expr> rivals = kept;
  erase_where(kept, [&](Expr e) {
    return kind(e) == (is_min ? Kind::max : Kind::min) &&
           std::any_of(operands(e).begin(), operands(e).end(),
                       [&](Expr part) { return std::binary_search(rivals.begin(), rivals.end(), part); });
  });
  if (kept.empty()) return neutral;
  return kept.size() == 1 ? kept[0] : intern(which, 0, span_of(kept));
}

Expr Algebra::broadcast(Expr a, Expr b) { return broadcast({{a, b}}); }

std::vector<Expr> Algebra::sizes_other_than_one(std::span<const Expr> sizes) {
  std::vector<Expr> kept;
  for (const Expr e : sizes) {
    for (const Expr part : kind(e) == Kind::broadcast ? operands(e) : std::span(&e, 1)) {
      if (part != constant(1)) kept.push_back(part);
    }
  }
  std::sort(kept.begin(), kept.end());
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

Expr Algebra::broadcast(std::span<const Expr> sizes) {
  const std::vector<Expr> kept = sizes_other_than_one(sizes);
  if (kept.size() <= 1) return kept.empty() ? constant(1) : kept[0];
  std::optional<Expr> fixed;
  for (const Expr e : kept) {
    if (kind(e) != Kind::constant) continue;
    if (fixed) throw Unrepresentable();
    fixed = e;
  }
  return fixed ? *fixed : intern(Kind::broadcast, 0, kept);
}

Expr Algebra::select(Cond condition, Expr if_true, Expr if_false) {
  if (kind(condition) == Kind::truth) return condition == kTrue ? if_true : if_false;
  const Kind test = kind(condition);
  // Of a condition and its negation, one is always the one that is written.
  if (test == Kind::is_nonzero || test == Kind::not_broadcastable || test == Kind::any ||
      (test == Kind::is_nonnegative && linear(operands(condition)[0]).terms[0].coefficient < 0)) {
    const Cond opposite = negate(condition);
    if (kind(opposite) != Kind::any) return select(opposite, if_false, if_true);
  }
  if (kind(if_true) == Kind::select && operands(if_true)[0] == condition) if_true = operands(if_true)[1];
  if (kind(if_false) == Kind::select && operands(if_false)[0] == condition) if_false = operands(if_false)[2];
  if (if_true == if_false) return if_true;

  // Where the branches meet at the condition's edge, the choice is a plain formula. That evaluates both.
  const bool is_comparison = test == Kind::is_zero || test == Kind::is_nonnegative;
  if (is_comparison && !is_partial(if_true) && !is_partial(if_false) && !differ_by_constant(*this, if_true, if_false)) {
    const Linear gap = linear(subtract(if_true, if_false));
    Linear edge = linear(operands(condition)[0]);
    std::optional<int64_t> slope = ratio(gap, edge);
    if (slope && test == Kind::is_zero) return if_false;
    edge.constant = exact_sum(edge.constant, 1);
    if (!slope && test == Kind::is_nonnegative) slope = ratio(gap, edge);
    if (slope) return *slope > 0 ? max(if_true, if_false) : min(if_true, if_false);
  }
  return intern(Kind::select, 0, {{condition, if_true, if_false}});
}

}  // namespace symshape::core
