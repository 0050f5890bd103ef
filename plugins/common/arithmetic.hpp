// Arithmetic on single elements, exactly as their dtype does it. Where rounding could change the answer, the result is
// unknown. Each operation takes the operands' dtype last.
#pragma once

#include <algorithm>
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

// Sizes fit int32, so only a huge constant can make int64 wrap around, which no formula would show.
template <class Operation>
Element integer_result(const Element& a, const Element& b, DType dtype, Operation operation) {
  if (!both_whole(a, b)) return {};
  const auto is_huge = [](const Element& x) { return std::abs(x.constant().value_or(0)) > 0x1p32; };
  if (is_huge(a) != is_huge(b) && !(a.constant() && b.constant())) {
    const Bounds size = (is_huge(a) ? b : a).value().bounds();
    for (const int64_t bound : {size.lower, size.upper}) {
      const Dim end =
          bound == INT64_MIN || bound == INT64_MAX ? std::clamp<int64_t>(bound, INT32_MIN, INT32_MAX) : bound;
      if (!(is_huge(a) ? operation(a.value(), end) : operation(end, b.value())).constant()) return {};
    }
  }
  return held(operation(a.value(), b.value()), dtype);
}

inline Element add(const Element& a, const Element& b, DType dtype) {
  if (!is_float(dtype)) return integer_result(a, b, dtype, std::plus<>());
  if (const std::optional<Element> folded = fold_floats(a, b, dtype, std::plus<>())) return *folded;
  if (is_constant(a, 0) || is_constant(b, 0)) return is_constant(a, 0) ? b : a;
  const std::optional<Aligned> terms = align(exact_fraction(a), exact_fraction(b));
  return terms ? held_fraction({terms->a + terms->b, terms->divisor}, dtype) : Element();
}

inline Element subtract(const Element& a, const Element& b, DType dtype) {
  if (is_float(dtype)) return add(a, negate(b, dtype), dtype);
  return integer_result(a, b, dtype, std::minus<>());
}

// Far from underflow and overflow, where a factor's power of two can move freely.
inline Element float32_product(Dim value, double factor) {
  const bool moderate = std::abs(factor) > 0x1p-60 && std::abs(factor) < 0x1p20;
  return moderate ? Element::product(value, static_cast<float>(factor)) : Element();
}

// A power of two changes only the exponent, so it does not matter that x was rounded.
inline Element rescaled(const Element& x, double power_of_two, DType dtype) {
  const double magnitude = std::abs(power_of_two);
  if (magnitude <= 0x1p-24 || magnitude >= 0x1p24) return {};
  if (const std::optional<Fraction> near = nearest_fraction(x)) {
    const Dim value = power_of_two < 0 ? -near->value : near->value;
    if (magnitude >= 1) return held_fraction({value * static_cast<int64_t>(magnitude), near->divisor}, dtype);
    return held_fraction({value, near->divisor * static_cast<int64_t>(1 / magnitude)}, dtype);
  }
  return x.kind() == Kind::product ? float32_product(x.value(), x.factor() * power_of_two) : Element();
}

// A float that depends on sizes, times a constant.
inline Element scaled(const Element& x, double factor, DType dtype) {
  if (factor == 1) return x;
  if (is_power_of_two(factor)) return rescaled(x, factor, dtype);
  const std::optional<Fraction> exact = exact_fraction(x);
  if (!exact) return {};
  if (dtype == DType::float32 && factor != std::floor(factor)) {
    return float32_product(exact->value, factor / static_cast<double>(*exact->divisor.constant()));
  }
  const std::optional<Fraction> simple = simple_fraction(factor);
  return simple ? held_fraction({exact->value * simple->value, exact->divisor * simple->divisor}, dtype) : Element();
}

inline Element multiply(const Element& a, const Element& b, DType dtype) {
  if (!is_float(dtype)) {
    if (is_constant(a, 0) || is_constant(b, 0)) return Dim(0);
    return integer_result(a, b, dtype, std::multiplies<>());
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

template <Rounding rounding>
Element round_element(const Element& x, DType /*dtype*/) {
  return rounded<rounding>(x);
}

}  // namespace symshape::numeric
