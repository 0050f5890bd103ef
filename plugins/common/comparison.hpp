// Comparison, logic and choice on single elements. A bool element is 1 where its condition holds, and otherwise 0.
#pragma once

#include <cmath>
#include <optional>

#include "common/arithmetic.hpp"

namespace symshape::numeric {

// a < b. A whole number is compared with the floor or ceiling of the other side.
inline std::optional<Cond> is_less(const Element& a, const Element& b) {
  if (both_whole(a, b)) return a.value() < b.value();
  if (a.kind() == Kind::unknown || b.kind() == Kind::unknown) return std::nullopt;
  if (a.constant() && b.constant()) return Cond(*a.constant() < *b.constant());
  // What depends on sizes is far from these, and from the infinities. NaN is neither less nor greater.
  if (a.constant() && !(std::abs(*a.constant()) <= 0x1p53)) return Cond(*a.constant() < 0);
  if (b.constant() && !(std::abs(*b.constant()) <= 0x1p53)) return Cond(*b.constant() > 0);
  const Element low = b.kind() == Kind::integer ? rounded<Rounding::down>(a) : a;
  const Element high = a.kind() == Kind::integer ? rounded<Rounding::up>(b) : b;
  if (both_whole(low, high)) return low.value() < high.value();
  const std::optional<Aligned> sides = align(exact_fraction(a), exact_fraction(b));
  return sides ? std::optional(sides->a < sides->b) : std::nullopt;
}

inline bool is_nan(const Element& x) { return x.kind() == Kind::real && std::isnan(x.factor()); }

inline std::optional<Cond> is_at_most(const Element& a, const Element& b) {
  if (is_nan(a) || is_nan(b)) return Cond(false);
  const std::optional<Cond> greater = is_less(b, a);
  return greater ? std::optional(!*greater) : std::nullopt;
}

inline std::optional<Cond> is_equal(const Element& a, const Element& b) {
  if (both_whole(a, b)) return a.value() == b.value();
  const std::optional<Cond> below = is_at_most(a, b);
  const std::optional<Cond> above = is_at_most(b, a);
  return below && above ? std::optional(*below && *above) : std::nullopt;
}

inline Element as_bool(const std::optional<Cond>& condition) {
  return condition ? from_condition(*condition) : Element();
}

inline Element less(const Element& a, const Element& b, DType /*dtype*/) { return as_bool(is_less(a, b)); }
inline Element less_equal(const Element& a, const Element& b, DType /*dtype*/) { return as_bool(is_at_most(a, b)); }
inline Element greater(const Element& a, const Element& b, DType dtype) { return less(b, a, dtype); }
inline Element greater_equal(const Element& a, const Element& b, DType dtype) { return less_equal(b, a, dtype); }
inline Element equal(const Element& a, const Element& b, DType /*dtype*/) { return as_bool(is_equal(a, b)); }
inline Element not_equal(const Element& a, const Element& b, DType /*dtype*/) {
  const std::optional<Cond> same = is_equal(a, b);
  return same ? from_condition(!*same) : Element();
}

inline Element logical_not(const Element& x, DType /*dtype*/) {
  const std::optional<Cond> holds = truth(x);
  return holds ? from_condition(!*holds) : Element();
}

inline Element logical_and(const Element& a, const Element& b, DType /*dtype*/) {
  const std::optional<Cond> left = truth(a);
  const std::optional<Cond> right = truth(b);
  if (left && right) return from_condition(*left && *right);
  return left.value_or(right.value_or(true)).refuted() ? Element(Dim(0)) : Element();
}

inline Element logical_or(const Element& a, const Element& b, DType /*dtype*/) {
  const std::optional<Cond> left = truth(a);
  const std::optional<Cond> right = truth(b);
  if (left && right) return from_condition(*left || *right);
  return left.value_or(right.value_or(false)).proved() ? Element(Dim(1)) : Element();
}

inline Element logical_xor(const Element& a, const Element& b, DType /*dtype*/) {
  const std::optional<Cond> left = truth(a);
  const std::optional<Cond> right = truth(b);
  return left && right ? from_condition((*left && !*right) || (!*left && *right)) : Element();
}

inline Element choose(const std::optional<Cond>& condition, const Element& if_true, const Element& if_false) {
  if (condition && condition->proved()) return if_true;
  if (condition && condition->refuted()) return if_false;
  if (!both_whole(if_true, if_false)) return {};
  if (if_true.value().is(if_false.value())) return if_true;
  return condition ? Element(select(*condition, if_true.value(), if_false.value())) : Element();
}

// Rounding keeps order, so the extreme of two rounded fractions is the rounded extreme.
template <bool greatest>
Element extreme(const Element& a, const Element& b, DType dtype) {
  const auto pick = [](Dim left, Dim right) { return greatest ? max(left, right) : min(left, right); };
  if (is_nan(a) || is_nan(b)) return {};
  if (both_whole(a, b) && !(a.constant() && b.constant())) return pick(a.value(), b.value());
  const Element chosen = choose(greatest ? is_less(b, a) : is_less(a, b), a, b);
  if (chosen.kind() != Kind::unknown) return chosen;
  const std::optional<Aligned> sides = align(nearest_fraction(a), nearest_fraction(b));
  return sides ? held_fraction({pick(sides->a, sides->b), sides->divisor}, dtype) : Element();
}

inline Element minimum(const Element& a, const Element& b, DType dtype) { return extreme<false>(a, b, dtype); }
inline Element maximum(const Element& a, const Element& b, DType dtype) { return extreme<true>(a, b, dtype); }
inline Element relu(const Element& x, DType dtype) { return maximum(x, Dim(0), dtype); }

inline Element absolute(const Element& x, DType dtype) {
  return traits(dtype).family == 'u' ? x : maximum(x, negate(x, dtype), dtype);
}

inline Element sign(const Element& x, DType /*dtype*/) {
  if (is_nan(x)) return {};
  return choose(is_less(Dim(0), x), Dim(1), choose(is_less(x, Dim(0)), Dim(-1), Dim(0)));
}

}  // namespace symshape::numeric
