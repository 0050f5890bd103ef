// Comparison, logic and choice on single elements. A bool element is 1 where its condition holds, and otherwise 0.
#pragma once

#include <cmath>
#include <optional>

#include "common/arithmetic.hpp"

namespace symshape::numeric {

// a < b. A whole number is compared with the floor or ceiling of the other side, and otherwise the sign of a difference
// tells, which no rounding changes.
inline std::optional<Cond> is_less(const Element& a, const Element& b) {
  if (a.kind() == Kind::unknown || b.kind() == Kind::unknown) return std::nullopt;
  if (a.kind() == Kind::integer && b.kind() == Kind::integer) return a.value() < b.value();
  if (a.constant() && b.constant()) return Cond(*a.constant() < *b.constant());
  // Rounding a float to an integer guards that it is short of these, and finite. NaN is neither less nor greater.
  if (const double far = a.constant().value_or(b.constant().value_or(0)); !(std::abs(far) <= 0x1p53)) {
    const std::optional<Dim> whole = rounded<Rounding::down>(a.constant() ? b : a).integer();
    if (!whole || !fits(*whole, DType::int64)) return std::nullopt;
    return Cond(a.constant() ? far < 0 : far > 0);
  }
  const auto compare = [](const Element& low, const Element& high) {
    return both_whole(low, high) ? std::optional(low.value() < high.value()) : std::nullopt;
  };
  if (b.integer()) return compare(rounded<Rounding::down>(a), b);
  if (a.integer()) return compare(a, rounded<Rounding::up>(b));
  return compare(rounded<Rounding::down>(subtract(a, b, DType::float64)), Dim(0));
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

// An operand as a kernel that compares it sees it. Only float16 may have more digits there than its type.
inline Element compared(const Element& x, DType dtype) {
  return dtype == DType::float16 ? multiply(x, Dim(1), dtype) : x;
}

inline Element less(const Element& a, const Element& b, DType dtype) {
  return as_bool(is_less(compared(a, dtype), compared(b, dtype)));
}
inline Element less_equal(const Element& a, const Element& b, DType dtype) {
  return as_bool(is_at_most(compared(a, dtype), compared(b, dtype)));
}
inline Element greater(const Element& a, const Element& b, DType dtype) { return less(b, a, dtype); }
inline Element greater_equal(const Element& a, const Element& b, DType dtype) { return less_equal(b, a, dtype); }
inline Element equal(const Element& a, const Element& b, DType dtype) {
  return as_bool(is_equal(compared(a, dtype), compared(b, dtype)));
}
inline Element not_equal(const Element& a, const Element& b, DType dtype) {
  const std::optional<Cond> same = is_equal(compared(a, dtype), compared(b, dtype));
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
  if (if_true.kind() != Kind::integer || if_false.kind() != Kind::integer) {
    return condition ? select_float(*condition, if_true, if_false) : Element();
  }
  if (if_true.value().is(if_false.value())) return if_true;
  return condition ? Element(select(*condition, if_true.value(), if_false.value())) : Element();
}

template <bool greatest>
Element extreme(const Element& a, const Element& b, DType dtype) {
  if (is_float(dtype)) return compute_float(greatest ? SYMSHAPE_FLOAT_MAX : SYMSHAPE_FLOAT_MIN, dtype, a, b);
  if (!both_whole(a, b)) return {};
  return greatest ? max(a.value(), b.value()) : min(a.value(), b.value());
}

inline Element minimum(const Element& a, const Element& b, DType dtype) { return extreme<false>(a, b, dtype); }
inline Element maximum(const Element& a, const Element& b, DType dtype) { return extreme<true>(a, b, dtype); }
inline Element relu(const Element& x, DType dtype) { return maximum(x, Dim(0), dtype); }

inline Element absolute(const Element& x, DType dtype) {
  if (is_float(dtype)) return compute_float(SYMSHAPE_FLOAT_ABS, dtype, x);
  return traits(dtype).family == 'u' ? x : maximum(x, negate(x, dtype), dtype);
}

inline Element sign(const Element& x, DType /*dtype*/) {
  if (is_nan(x)) return {};
  return choose(is_less(Dim(0), x), Dim(1), choose(is_less(x, Dim(0)), Dim(-1), Dim(0)));
}

}  // namespace symshape::numeric
