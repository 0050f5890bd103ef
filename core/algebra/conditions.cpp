// The normal form of conditions: comparisons with 0 whose terms have no common factor, joined by flat, sorted
// junctions. Negation is pushed to the leaves.
#include <algorithm>
#include <iterator>

#include "core/algebra/exact.hpp"
#include "core/base/checked.hpp"

namespace symshape::core {

Cond Algebra::equal(Expr a, Expr b) {
  if (a == b) return kTrue;
  if (as_constant(a) && as_constant(b)) return kFalse;
  return remembered(Builder::equal, a, b, [&] { return is_zero(subtract(a, b)); });
}

Cond Algebra::at_least(Expr a, Expr b) {
  if (as_constant(a) && as_constant(b)) return value(a) >= value(b) ? kTrue : kFalse;
  if (as_constant(a) == INT64_MAX || as_constant(b) == INT64_MIN) return kTrue;
  return remembered(Builder::at_least, a, b, [&] { return is_nonnegative(subtract(a, b)); });
}

// A test of a select in which a branch settles the matter is a test of the select's own condition.
std::optional<Cond> Algebra::compare_select(Kind test, const Linear& e) {
  const auto [choice, factor] = e.terms[0];
  if (e.terms.size() != 1 || kind(choice) != Kind::select) return std::nullopt;
  const std::span<const Expr> parts = operands(choice);
  if (!as_constant(parts[1]) && !as_constant(parts[2])) return std::nullopt;
  const auto test_branch = [&, factor = factor](Expr branch) {
    const Expr compared = sum(e.constant, {{Term{branch, factor}}});
    return test == Kind::is_zero ? is_zero(compared) : is_nonnegative(compared);
  };
  const Cond if_true = test_branch(parts[1]);
  const Cond if_false = test_branch(parts[2]);
  if (if_true == kTrue) return either(parts[0], if_false);
  if (if_true == kFalse) return both(negate(parts[0]), if_false);
  return if_false == kTrue ? either(negate(parts[0]), if_true) : both(parts[0], if_true);
}

Cond Algebra::is_zero(Expr e) {
  if (kind(e) == Kind::constant) return value(e) == 0 ? kTrue : kFalse;
  return remembered(Builder::is_zero, e, e, [&] { return normal_is_zero(e); });
}

Cond Algebra::normal_is_zero(Expr e) {
  Linear form = linear(e);
  const int64_t factor = common_factor(form);
  if (form.constant % factor != 0) return kFalse;
  const int64_t sign = form.terms[0].coefficient < 0 ? -1 : 1;
  form.constant = exact_product(form.constant / factor, sign);
  for (Term& term : form.terms) term.coefficient = term.coefficient / factor * sign;

  if (const std::optional<Cond> settled = compare_select(Kind::is_zero, form)) return *settled;
  const Expr normal = from_sorted(form);
  // A quotient or a rounded float has one value over a range of the integer in it.
  const Expr atom = form.terms[0].monomial;
  if (form.terms.size() == 1 &&
      (constant_divisor(atom) ||
       (kind(atom) == Kind::rounded && (compare_rounded(form) || compare_rounded(linear(multiply(normal, -1))))))) {
    return both(is_nonnegative(normal), is_nonnegative(multiply(normal, -1)));
  }
  return intern(Kind::is_zero, 0, {&normal, 1});
}

Cond Algebra::is_nonnegative(Expr e) {
  if (kind(e) == Kind::constant) return value(e) >= 0 ? kTrue : kFalse;
  return remembered(Builder::is_nonnegative, e, e, [&] { return normal_is_nonnegative(e); });
}

Cond Algebra::normal_is_nonnegative(Expr e) {
  Linear form = linear(e);
  const int64_t factor = common_factor(form);
  form.constant = floor_quotient(form.constant, factor);
  for (Term& term : form.terms) term.coefficient /= factor;

  if (const std::optional<Cond> settled = compare_select(Kind::is_nonnegative, form)) return *settled;
  if (const std::optional<Cond> on_size = compare_rounded(form)) return *on_size;
  const auto [first, sign] = form.terms[0];
  if (const auto divisor = constant_divisor(first); divisor && form.terms.size() == 1) {
    // x // d >= k is x >= k*d, and x // d <= k is x <= k*d + d - 1.
    const Wide offset = Wide{form.constant} * *divisor + (sign < 0 ? *divisor - 1 : 0);
    if (fits_int64(2 * offset))
      return is_nonnegative(sum(static_cast<int64_t>(offset), {{Term{operands(first)[0], sign}}}));
  }
  const Expr normal = from_sorted(form);
  return intern(Kind::is_nonnegative, 0, {&normal, 1});
}

Cond Algebra::broadcastable(std::span<const Expr> sizes) {
  const std::vector<Expr> kept = sizes_other_than_one(sizes);
  if (kept.size() <= 1) return kTrue;
  const auto fixed = std::find_if(kept.begin(), kept.end(), [&](Expr e) { return kind(e) == Kind::constant; });
  if (fixed == kept.end()) return intern(Kind::broadcastable, 0, kept);
  std::vector<Cond> each;
  each.reserve(kept.size());
  for (const Expr size : kept) each.push_back(either(equal(size, constant(1)), equal(size, *fixed)));
  return all(each);
}

Cond Algebra::negate(Cond condition) {
  return remembered(Builder::negate, condition, kFalse, [&] { return opposite_of(condition); });
}

Cond Algebra::opposite_of(Cond condition) {
  const std::span<const Expr> parts = operands(condition);
  switch (kind(condition)) {
    case Kind::is_zero: return intern(Kind::is_nonzero, 0, parts);
    case Kind::is_nonzero: return intern(Kind::is_zero, 0, parts);
    case Kind::broadcastable: return intern(Kind::not_broadcastable, 0, parts);
    case Kind::not_broadcastable: return intern(Kind::broadcastable, 0, parts);
    case Kind::is_nonnegative: {
      // ~c is -c - 1, and never overflows.
      Linear form = linear(parts[0]);
      form.constant = ~form.constant;
      for (Term& term : form.terms) term.coefficient = -term.coefficient;
      return intern(Kind::is_nonnegative, 0, {{from_sorted(form)}});
    }
    case Kind::all:
    case Kind::any: {
      std::vector<Cond> negated;
      negated.reserve(parts.size());
      for (const Cond part : parts) negated.push_back(negate(part));
      std::sort(negated.begin(), negated.end());
      return intern(kind(condition) == Kind::all ? Kind::any : Kind::all, 0, negated);
    }
    case Kind::truth: return condition == kTrue ? kFalse : kTrue;
    case SYMSHAPE_NUMBER_KINDS: break;
  }
  unreachable_kind();
}

// (a and b) or (a and c) is a and (b or c).
std::optional<Cond> Algebra::factor_alternatives(std::span<const Cond> alternatives) {
  const auto conjuncts = [&](const Cond& c) { return kind(c) == Kind::all ? operands(c) : std::span(&c, 1); };
  SmallVector<Cond> shared(conjuncts(alternatives[0]).begin(), conjuncts(alternatives[0]).end());
  for (const Cond& alternative : alternatives.subspan(1)) {
    const std::span<const Cond> own = conjuncts(alternative);
    erase_where(shared, [&](Cond c) { return !std::binary_search(own.begin(), own.end(), c); });
  }
  if (shared.empty()) return std::nullopt;
  std::vector<Cond> rests;
  for (const Cond& alternative : alternatives) {
    const std::span<const Cond> own = conjuncts(alternative);
    std::vector<Cond> rest;
    std::set_difference(own.begin(), own.end(), shared.begin(), shared.end(), std::back_inserter(rest));
    rests.push_back(all(rest));
  }
  shared.push_back(any(rests));
  return all(span_of(shared));
}

Cond Algebra::junction(Kind which, std::span<const Cond> conditions) {
  const Cond neutral = which == Kind::all ? kTrue : kFalse;
  const Cond decisive = which == Kind::all ? kFalse : kTrue;
  SmallVector<Cond> kept;
  for (const Cond condition : conditions) {
    if (condition == decisive) return decisive;
    if (kind(condition) == which) {
      kept.insert(kept.end(), operands(condition).begin(), operands(condition).end());
    } else if (condition != neutral) {
      kept.push_back(condition);
    }
  }
  std::sort(kept.begin(), kept.end());
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  if (kept.size() <= 1) return kept.empty() ? neutral : kept[0];
  for (const Cond condition : kept) {
    const bool is_leaf = kind(condition) != Kind::all && kind(condition) != Kind::any;
    if (is_leaf && std::binary_search(kept.begin(), kept.end(), negate(condition))) return decisive;
  }
  const std::optional<Cond> factored = which == Kind::any ? factor_alternatives(span_of(kept)) : std::nullopt;
  return factored ? *factored : intern(which, 0, span_of(kept));
}

Cond Algebra::all(std::span<const Cond> conditions) { return junction(Kind::all, conditions); }
Cond Algebra::any(std::span<const Cond> conditions) { return junction(Kind::any, conditions); }
Cond Algebra::both(Cond a, Cond b) {
  return remembered(Builder::both, a, b, [&] { return junction(Kind::all, {{a, b}}); });
}
Cond Algebra::either(Cond a, Cond b) {
  return remembered(Builder::either, a, b, [&] { return junction(Kind::any, {{a, b}}); });
}

}  // namespace symshape::core
