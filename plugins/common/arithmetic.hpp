// Arithmetic, comparison and logic on single elements, exactly as their dtype does it. Where rounding could change the
// answer, the result is unknown. Each operation takes the operands' dtype last.
#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include "common/number_format.hpp"

namespace symshape::numeric {

inline bool both_whole(const Element& a, const Element& b) {
  return a.kind() == Kind::integer && b.kind() == Kind::integer;
}

inline bool is_constant(const Element& x, int64_t number) { return x.kind() == Kind::integer && x.value().is(number); }

// A double has enough spare digits that + - * / and sqrt, rounded again to a narrower type, come out right.
template <class Operation>
std::optional<Element> fold_floats(const Element& a, const Element& b, DType dtype, Operation operation) {
  if (!a.constant() || !b.constant()) return std::nullopt;
  return held_real(operation(*a.constant(), *b.constant()), dtype);
}

// Two fractions over one divisor, where one's constant divisor is a multiple of the other's.
struct Aligned {
  Dim a;
  Dim b;
  Dim divisor;
};

inline std::optional<Aligned> align(const std::optional<Fraction>& a, const std::optional<Fraction>& b) {
  if (!a || !b || !a->divisor.constant() || !b->divisor.constant()) return std::nullopt;
  const int64_t left = *a->divisor.constant();
  const int64_t right = *b->divisor.constant();
  const int64_t common = std::max(left, right);
  if (common % left != 0 || common % right != 0) return std::nullopt;
  return Aligned{a->value * (common / left), b->value * (common / right), common};
}

inline Element negate(const Element& x, DType dtype) {
  switch (x.kind()) {
    case Kind::integer: return is_float(dtype) ? Element(-x.value()) : held(-x.value(), dtype);
    case Kind::real: return Element::real(-x.factor());
    case Kind::quotient: return Element::quotient(-x.value(), x.divisor());
    case Kind::product: return Element::product(x.value(), static_cast<float>(-x.factor()));
    default: return x;
  }
}

inline Element add(const Element& a, const Element& b, DType dtype) {
  if (!is_float(dtype)) return both_whole(a, b) ? held(a.value() + b.value(), dtype) : Element();
  if (const std::optional<Element> folded = fold_floats(a, b, dtype, std::plus<>())) return *folded;
  if (is_constant(a, 0) || is_constant(b, 0)) return is_constant(a, 0) ? b : a;
  const std::optional<Aligned> terms = align(exact_fraction(a), exact_fraction(b));
  return terms ? held_fraction({terms->a + terms->b, terms->divisor}, dtype) : Element();
}

inline Element subtract(const Element& a, const Element& b, DType dtype) {
  if (is_float(dtype)) return add(a, negate(b, dtype), dtype);
  return both_whole(a, b) ? held(a.value() - b.value(), dtype) : Element();
}

// A float that depends on sizes, times a constant.
inline Element scaled(const Element& x, double factor, DType dtype) {
  if (factor == 1) return x;
  if (factor == -1) return negate(x, dtype);
  const std::optional<Fraction> near = nearest_fraction(x);
  // A power of two changes only the exponent, so it does not matter that x was rounded.
  if (near && is_power_of_two(factor) && std::abs(factor) > 0x1p-24 && std::abs(factor) < 0x1p24) {
    if (std::abs(factor) > 1) return held_fraction({near->value * static_cast<int64_t>(factor), near->divisor}, dtype);
    const auto divisor = static_cast<int64_t>(1 / std::abs(factor));
    return held_fraction({factor < 0 ? -near->value : near->value, near->divisor * divisor}, dtype);
  }
  const std::optional<Fraction> simple = simple_fraction(factor);
  if (x.kind() == Kind::integer && dtype == DType::float32 && std::isnormal(factor) && factor != std::floor(factor)) {
    return Element::product(x.value(), static_cast<float>(factor));
  }
  const std::optional<Fraction> exact = exact_fraction(x);
  if (!exact || !simple) return {};
  return held_fraction({exact->value * simple->value, exact->divisor * simple->divisor}, dtype);
}

inline Element multiply(const Element& a, const Element& b, DType dtype) {
  if (!is_float(dtype)) {
    if (is_constant(a, 0) || is_constant(b, 0)) return Dim(0);
    return both_whole(a, b) ? held(a.value() * b.value(), dtype) : Element();
  }
  if (const std::optional<Element> folded = fold_floats(a, b, dtype, std::multiplies<>())) return *folded;
  if (a.constant()) return scaled(b, *a.constant(), dtype);
  if (b.constant()) return scaled(a, *b.constant(), dtype);
  const std::optional<Fraction> left = exact_fraction(a);
  const std::optional<Fraction> right = exact_fraction(b);
  return left && right ? held_fraction({left->value * right->value, left->divisor * right->divisor}, dtype) : Element();
}

inline Element square(const Element& x, DType dtype) { return multiply(x, x, dtype); }

// The / operator: it truncates integers and rounds floats.
inline Element divide(const Element& a, const Element& b, DType dtype) {
  if (!is_float(dtype)) {
    return both_whole(a, b) && (b.value() != 0).proved() ? held(trunc_div(a.value(), b.value()), dtype) : Element();
  }
  // An element does not keep the sign of a zero.
  if (is_constant(b, 0)) return {};
  if (const std::optional<Element> folded = fold_floats(a, b, dtype, std::divides<>())) return *folded;
  if (b.constant() && is_power_of_two(*b.constant())) return scaled(a, 1 / *b.constant(), dtype);
  const std::optional<Fraction> left = exact_fraction(a);
  const std::optional<Fraction> right = exact_fraction(b);
  if (!left || !right) return {};
  const Fraction result{left->value * right->divisor, left->divisor * right->value};
  if ((result.divisor > 0).proved()) return held_fraction(result, dtype);
  return (result.divisor < 0).proved() ? held_fraction({-result.value, -result.divisor}, dtype) : Element();
}

inline Element reciprocal(const Element& x, DType dtype) { return divide(Dim(1), x, dtype); }

// Runtimes differ on how they round a quotient of other floats, so this and remainder take whole numbers only.
template <Rounding rounding>
Element whole_quotient(const Element& a, const Element& b, DType dtype) {
  if (!both_whole(a, b) || !(b.value() != 0).proved()) return {};
  return held(divide_rounding(a.value(), b.value(), rounding), dtype);
}

template <Rounding rounding>
Element remainder(const Element& a, const Element& b, DType dtype) {
  if (!both_whole(a, b) || !(b.value() != 0).proved()) return {};
  return held(a.value() - b.value() * divide_rounding(a.value(), b.value(), rounding), dtype);
}

inline Element square_root(const Element& x, DType dtype) {
  return is_float(dtype) && x.constant() ? held_real(std::sqrt(*x.constant()), dtype) : Element();
}

// Only powers that need no rounding, since pow() does not promise how it rounds.
inline Element power(const Element& base, const Element& exponent, DType dtype) {
  if (exponent.constant() == 0.5) {
    const Element root = square_root(base, DType::float64);
    return root.kind() == Kind::integer ? cast(root, dtype) : Element();
  }
  constexpr int64_t kMaxExponent = 64;
  const std::optional<int64_t> count = whole_constant(exponent);
  if (count == 1) return base;
  if (!count || *count < -kMaxExponent || *count > kMaxExponent) return {};
  if (const std::optional<double> number = base.constant()) {
    const double result = std::pow(*number, static_cast<double>(*count));
    const bool exact = (is_float(dtype) && is_power_of_two(*number)) ||
                       (base.kind() == Kind::integer && *count >= 0 && std::abs(result) < 0x1p53);
    const Element element = held_real(result, dtype);
    return exact && element.constant() == result ? element : Element();
  }
  constexpr int64_t kMaxDegree = 4;
  if (base.kind() != Kind::integer || *count < 0 || *count > kMaxDegree) return {};
  return held(product(Shape::filled(*count, base.value())), dtype);
}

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

template <Rounding rounding>
Element round_element(const Element& x, DType /*dtype*/) {
  return rounded<rounding>(x);
}

inline Element bitwise_not(const Element& x, DType dtype) {
  return dtype == DType::boolean ? logical_not(x, dtype) : subtract(Dim(-1), x, dtype);
}

template <class Operation>
Element fold_bits(const Element& a, const Element& b, DType dtype, Operation operation) {
  if (!whole_constant(a) || !whole_constant(b)) return {};
  return held(operation(*whole_constant(a), *whole_constant(b)), dtype);
}

inline Element bitwise_and(const Element& a, const Element& b, DType dtype) {
  if (dtype == DType::boolean) return logical_and(a, b, dtype);
  if (!both_whole(a, b) || (a.constant() && b.constant())) return fold_bits(a, b, dtype, std::bit_and<>());
  // Sizes are aligned with masks: n & 7 is n % 8, and n & ~7 is the rest.
  const Dim size = a.constant() ? b.value() : a.value();
  const std::optional<int64_t> mask = a.constant() ? whole_constant(a) : whole_constant(b);
  if (!mask) return {};
  const int64_t low_bits = *mask < 0 ? ~*mask : *mask;
  if (low_bits == INT64_MAX || (low_bits & (low_bits + 1)) != 0) return {};
  return *mask < 0 ? size - size % (low_bits + 1) : size % (low_bits + 1);
}

inline Element bitwise_or(const Element& a, const Element& b, DType dtype) {
  return dtype == DType::boolean ? logical_or(a, b, dtype) : fold_bits(a, b, dtype, std::bit_or<>());
}

inline Element bitwise_xor(const Element& a, const Element& b, DType dtype) {
  return dtype == DType::boolean ? logical_xor(a, b, dtype) : fold_bits(a, b, dtype, std::bit_xor<>());
}

// 2^count, for a shift that stays inside the type.
inline Element shift_factor(const Element& count, DType dtype) {
  const int64_t places = whole_constant(count).value_or(-1);
  return places >= 0 && places < traits(dtype).bits - 1 && places < 63 ? Element(Dim(int64_t{1} << places)) : Element();
}

inline Element shift_left(const Element& x, const Element& count, DType dtype) {
  return multiply(x, shift_factor(count, dtype), dtype);
}

// Only of numbers that are not negative, where arithmetic and logical shifts agree.
inline Element shift_right(const Element& x, const Element& count, DType dtype) {
  if (x.kind() != Kind::integer || !(x.value() >= 0).proved()) return {};
  return whole_quotient<Rounding::down>(x, shift_factor(count, dtype), dtype);
}

}  // namespace symshape::numeric
