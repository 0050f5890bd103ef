// The normal form of floor division. Under a constant divisor d, the dividend has no term that d divides, no factor
// in common with d, a positive first term, and a constant in [0, d).
#include <algorithm>

#include "core/algebra/exact.hpp"
#include "core/base/checked.hpp"
#include "core/base/limits.hpp"

namespace symshape::core {

// (x // a + rest) // d is (x + a*rest) // (a*d).
std::optional<Expr> Algebra::merge_nested_floor(const Linear& dividend, int64_t divisor) {
  const auto is_floor = [&](const Term& term) { return constant_divisor(term.monomial).has_value(); };
  if (std::count_if(dividend.terms.begin(), dividend.terms.end(), is_floor) != 1) return std::nullopt;
  const Term inner = *std::find_if(dividend.terms.begin(), dividend.terms.end(), is_floor);
  const int64_t inner_divisor = *constant_divisor(inner.monomial);
  if (std::abs(inner.coefficient) != 1) return std::nullopt;
  if (Wide{inner_divisor} * divisor > kMaxMergedDivisor) {
    // One huge divisor, such as a slice's step, can stand apart. Strides that pile up would nest without end.
    if (divisor < inner_divisor) throw Unrepresentable();
    return std::nullopt;
  }

  std::vector<Term> terms{{operands(inner.monomial)[0], inner.coefficient}};
  for (const Term& term : dividend.terms) {
    if (!is_floor(term)) terms.push_back({term.monomial, exact_product(term.coefficient, inner_divisor)});
  }
  // -(x // a) is (a - 1 - x) // a.
  const int64_t offset = dividend.constant * inner_divisor + (inner.coefficient < 0 ? inner_divisor - 1 : 0);
  return floor_div(sum(offset, terms), inner_divisor * divisor);
}

// max(x, 1) // 2 is max(x // 2, 0), where the division can merge with x's own; min(3*x, 3*y) // 3 is min(x, y).
std::optional<Expr> Algebra::divide_extremum(const Linear& dividend, int64_t divisor) {
  const auto [extreme, factor] = dividend.terms[0];
  if (dividend.terms.size() != 1 || (kind(extreme) != Kind::min && kind(extreme) != Kind::max)) return std::nullopt;
  const std::span<const Expr> parts = operands(extreme);
  const auto stays_divided = [&](Expr part) { return common_factor(linear(part)) % divisor != 0; };
  if (factor % divisor == 0 ||
      std::count_if(parts.begin(), parts.end(), stays_divided) > (is_clamp(dividend) ? 1 : 0)) {
    return std::nullopt;
  }
  std::vector<Expr> divided;
  for (const Expr part : parts) divided.push_back(floor_div(sum(dividend.constant, {{Term{part, factor}}}), divisor));
  return extremum((kind(extreme) == Kind::max) == (factor > 0) ? Kind::max : Kind::min, divided);
}

Expr Algebra::floor_div(Expr a, int64_t b) {
  if (b == 0) throw Unrepresentable();
  if (b == 1) return a;
  if (kind(a) == Kind::constant) {
    return constant(b == -1 ? exact_product(value(a), -1) : floor_quotient(value(a), b));
  }
  if (b < 0) return floor_div(multiply(a, -1), exact_product(b, -1));

  Linear inside = linear(a);
  if (const std::optional<Expr> distributed = divide_extremum(inside, b)) return *distributed;
  SmallVector<Term> outside;
  erase_where(inside.terms, [&](const Term& term) {
    if (term.coefficient % b != 0) return false;
    outside.push_back({term.monomial, term.coefficient / b});
    return true;
  });
  int64_t offset = floor_quotient(inside.constant, b);
  inside.constant = floor_remainder(inside.constant, b);
  if (inside.terms.empty()) return sum(offset, span_of(outside));

  const int64_t shared = std::gcd(common_factor(inside), b);
  const int64_t divisor = b / shared;
  const int64_t sign = inside.terms[0].coefficient < 0 ? -1 : 1;
  for (Term& term : inside.terms) term.coefficient = term.coefficient / shared * sign;
  inside.constant /= shared;
  if (sign < 0) inside.constant = divisor - 1 - inside.constant;  // (c - x) // d is -((x + d - 1 - c) // d)

  std::optional<Expr> floor = merge_nested_floor(inside, divisor);
  if (!floor) floor = intern(Kind::floor_div, 0, {{from_sorted(inside), constant(divisor)}});
  outside.push_back({*floor, sign});
  return sum(offset, span_of(outside));
}

// Only constant factors cancel here. The solver cancels the others, once it knows that they are not 0.
Expr Algebra::floor_div(Expr a, Expr b) {
  if (kind(b) == Kind::constant) return remembered(Builder::floor_div, a, b, [&] { return floor_div(a, value(b)); });
  Linear dividend = linear(a);
  Linear divisor = linear(b);
  if (dividend.constant == INT64_MIN || divisor.constant == INT64_MIN) throw Unrepresentable();
  const int64_t shared = std::gcd(std::gcd(common_factor(dividend), dividend.constant),
                                  std::gcd(common_factor(divisor), divisor.constant));
  for (Linear* side : {&dividend, &divisor}) {
    side->constant /= shared;
    for (Term& term : side->terms) term.coefficient /= shared;
  }
  return intern(Kind::floor_div, 0, {{from_sorted(dividend), from_sorted(divisor)}});
}

Expr Algebra::mod(Expr a, Expr b) { return subtract(a, multiply(b, floor_div(a, b))); }

}  // namespace symshape::core
