// Intervals for formulas, from those of their parts and from the facts.
#include <algorithm>

#include "core/algebra/exact.hpp"
#include "core/algebra/ratios.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {
namespace {

// Interval arithmetic is loose only where the symbol stands in more than one place.
bool repeats_symbol(const Algebra& algebra, Expr e) {
  const std::span<const Expr> operands = algebra.operands(e);
  return std::count_if(operands.begin(), operands.end(), [&](Expr part) { return !algebra.as_constant(part); }) > 1 ||
         algebra.kind(e) == Kind::select;
}

}  // namespace

Reasoner::Scaled Reasoner::linear_part(Expr e) {
  if (algebra_.kind(e) != Kind::sum) return {e, 1, 0};
  if (algebra_.value(e) == 0 && algebra_.coefficients(e)[0] == 1) return {e, 1, 0};
  Linear form = algebra_.linear(e);
  const int64_t factor = form.terms[0].coefficient < 0 ? -common_factor(form) : common_factor(form);
  for (Term& term : form.terms) term.coefficient /= factor;
  return {algebra_.sum(0, span_of(form.terms)), factor, form.constant};
}

Interval Reasoner::bounds(Expr e) {
  if (algebra_.kind(e) == Kind::constant) return point_at(algebra_.value(e));
  if (const Memo& known = memo(e); known.bounded_at == facts_.epoch()) return known.bounds;
  if (depth_ >= kMaxSolverDepth) {
    ran_out(Reason::depth);
    return {};
  }
  const Level level(depth_);
  memo(e).bounded_at = facts_.epoch();
  memo(e).bounds = {};  // what a cycle of replacements sees

  Interval range = bounds_afresh(e);
  if (const SymbolId symbol = algebra_.sole_symbol(e); symbol < Algebra::kManySymbols && repeats_symbol(algebra_, e)) {
    range = intersect(range, exact_range(algebra_, e, facts_.domain(symbol), range).value_or(range));
  }
  if (facts_.has_ranges()) {
    const Scaled scaled = linear_part(e);
    range = intersect(range, facts_.range(scaled.part) * point_at(scaled.factor) + point_at(scaled.constant));
  }
  // An empty range means that the formula is nowhere defined, and then any range is true of it.
  return memo(e).bounds = range.empty() ? Interval{} : range;
}

Interval Reasoner::bounds_afresh(Expr e) {
  const std::span<const Expr> operands = algebra_.operands(e);
  const auto of_operand = [this](Expr operand) { return bounds(operand); };
  switch (algebra_.kind(e)) {
    case Kind::constant: return point_at(algebra_.value(e));
    case Kind::symbol: return bounds_of_symbol(algebra_.sole_symbol(e));
    case Kind::sum: return bounds_of_sum(e);
    case Kind::product: return bounds_of_product(e);
    case Kind::floor_div: return floor_div(bounds(operands[0]), bounds(operands[1]));
    case Kind::min: return folded(operands, least, of_operand);
    case Kind::max: return folded(operands, greatest, of_operand);
    case Kind::broadcast: return bounds_of_broadcast(e);
    case Kind::select: return hull(bounds(operands[1]), bounds(operands[2]));
    case Kind::rounded:
      return as_integers(rounded_range(algebra_, e, [this](Expr part) { return as_reals(bounds(part)); }));
    case SYMSHAPE_REAL_KINDS: return {};
    case SYMSHAPE_CONDITION_KINDS: return {0, 1};
  }
  unreachable_kind();
}

Interval Reasoner::bounds_of_symbol(SymbolId symbol) {
  Interval range = facts_.domain(symbol).hull();
  if (const std::optional<Expr> replacement = facts_.replacement(symbol)) return intersect(range, bounds(*replacement));
  // Its ends may have narrowed since it was put between them.
  if (const auto [lower, upper] = facts_.ends(symbol); depth_ < kMaxFollowedEnds) {
    if (lower) range.lower = std::max(range.lower, bounds(*lower).lower);
    if (upper) range.upper = std::min(range.upper, bounds(*upper).upper);
  }
  return range;
}

Interval Reasoner::bounds_of_sum(Expr sum) {
  const std::span<const Expr> monomials = algebra_.operands(sum);
  const std::span<const int64_t> coefficients = algebra_.coefficients(sum);
  Interval range = point_at(algebra_.value(sum));
  for (size_t i = 0; i < monomials.size(); ++i) range = range + bounds(monomials[i]) * point_at(coefficients[i]);
  if (monomials.size() < 2) return range;

  // d*(x // d) is x less a remainder, which tells more where x cancels against the other terms.
  const Expr floor = monomials.back();
  const std::optional<int64_t> divisor = algebra_.constant_divisor(floor);
  if (!divisor || coefficients.back() % *divisor != 0) return range;
  try {
    const int64_t times = coefficients.back() / *divisor;
    const Expr rest =
        algebra_.sum(0, {{Term{sum, 1}, Term{floor, -coefficients.back()}, Term{algebra_.operands(floor)[0], times}}});
    if (algebra_.written_size(rest) + algebra_.written_size(floor) >= algebra_.written_size(sum)) return range;
    return intersect(range, bounds(rest) + Interval{0, *divisor - 1} * point_at(-times));
  } catch (const Unrepresentable&) {
    return range;
  }
}

Interval Reasoner::bounds_of_product(Expr product) {
  const std::span<const Expr> factors = algebra_.operands(product);
  Interval range = point_at(1);
  for (size_t i = 0; i < factors.size(); ++i) {
    Interval factor = bounds(factors[i]);
    if (i + 1 < factors.size() && factors[i + 1] == factors[i]) {
      factor = intersect(factor * factor, {0, INT64_MAX});
      ++i;
    }
    range = range * factor;
  }
  return range;
}

Interval Reasoner::bounds_of_broadcast(Expr broadcast) {
  Interval any_size{INT64_MAX, INT64_MIN};
  for (const Expr size : algebra_.operands(broadcast)) {
    const Interval range = bounds(size);
    if (!range.contains(1)) return range;
    any_size = hull(any_size, range);
  }
  return any_size;
}

}  // namespace symshape::core
