// What a dtype makes of a number: rounding, wrapping and casts. Where that is not known exactly, nor is the element.
//
// A whole number or numerator that is computed from sizes is assumed to fit int32 and to be exact in float32, as the
// report says. Nothing is assumed for narrower types.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "symshape/pack.hpp"

namespace symshape::numeric {

using Kind = Element::Kind;

struct FloatFormat {
  int digits;  // of the significand; 0 for a type whose arithmetic is not followed
  int min_exponent;
  int max_exponent;
};

inline FloatFormat float_format(DType dtype) {
  switch (dtype) {
    case DType::float16: return {11, -13, 16};
    case DType::bfloat16: return {8, -125, 128};
    case DType::float32: return {24, -125, 128};
    case DType::float64: return {53, -1021, 1024};
    default: return {0, 0, 0};
  }
}

inline bool is_wide_float(DType dtype) { return dtype == DType::float32 || dtype == DType::float64; }

inline std::optional<int64_t> whole_constant(const Element& x) {
  return x.kind() == Kind::integer ? x.value().constant() : std::nullopt;
}

inline bool is_power_of_two(double number) {
  int exponent = 0;
  return std::abs(std::frexp(number, &exponent)) == 0.5;
}

// To nearest, ties to even.
inline double round_to(double number, FloatFormat format) {
  if (!std::isfinite(number)) return number;
  int exponent = 0;
  std::frexp(number, &exponent);
  const int shift = format.digits - std::max(exponent, format.min_exponent);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(number, shift)), -shift);
  return std::abs(rounded) < std::ldexp(1.0, format.max_exponent) ? rounded : std::copysign(HUGE_VAL, number);
}

inline Element from_condition(Cond condition) {
  if (condition.proved()) return Dim(1);
  return condition.refuted() ? Dim(0) : select(condition, 1, 0);
}

inline Element wrap_integer(Dim value, DType dtype) {
  const int bits = traits(dtype).bits;
  const bool is_signed = traits(dtype).family == 'i';
  if (bits == 64) return is_signed || (value >= 0).proved() ? Element(value) : Element();
  const int64_t period = int64_t{1} << bits;
  const int64_t least = is_signed ? -period / 2 : 0;
  const Bounds bounds = value.bounds();
  if (bounds.lower >= least && bounds.upper < least + period) return value;
  const bool may_fit = bounds.lower < least + period && bounds.upper >= least;
  if (bits == 32 && may_fit && (is_signed || bounds.lower >= 0)) return value;
  return (value - least) % period + least;
}

inline Element round_integer(Dim value, DType dtype) {
  const FloatFormat format = float_format(dtype);
  if (format.digits == 0) return {};
  const int64_t limit = int64_t{1} << format.digits;
  const Bounds bounds = value.bounds();
  if (bounds.lower >= -limit && bounds.upper <= limit) return value;
  if (value.constant()) {
    const auto number = static_cast<double>(bounds.lower);
    // Past 2^53 a detour through double would round twice.
    return Element::real(dtype == DType::float32 ? static_cast<float>(bounds.lower) : round_to(number, format));
  }
  if (bounds.lower > limit || bounds.upper < -limit) return {};
  return is_wide_float(dtype) ? value : select(value >= -limit && value <= limit, value, unknown_integer());
}

// A whole number, as `dtype` holds it.
inline Element held(Dim value, DType dtype) {
  if (dtype == DType::int64) return value;
  if (dtype == DType::boolean) return from_condition(value != 0);
  return is_integer(dtype) ? wrap_integer(value, dtype) : round_integer(value, dtype);
}

// Any number, as `dtype` holds it. Conversion to an integer type truncates, and is undefined out of its range.
inline Element held_real(double number, DType dtype) {
  if (dtype == DType::boolean) return Dim(number != 0 ? 1 : 0);
  if (!is_integer(dtype)) {
    const FloatFormat format = float_format(dtype);
    return format.digits == 0 ? Element() : Element::real(round_to(number, format));
  }
  if (!(number >= -0x1p63 && number < 0x1p63)) return {};
  const Dim whole = static_cast<int64_t>(number);
  const Element wrapped = held(whole, dtype);
  return wrapped.kind() == Kind::integer && wrapped.value().is(whole) ? wrapped : Element();
}

// value / divisor, with a positive divisor.
struct Fraction {
  Dim value;
  Dim divisor;
};

// Each doubling of a divisor doubles the numerator too, and so halves the sizes for which it is exact.
inline constexpr int64_t kFinestFraction = 16;

// A constant such as 3, 0.5 or 1.25, which is small enough to be added to a size without rounding.
inline std::optional<Fraction> simple_fraction(double number) {
  for (int64_t divisor = 1; divisor <= kFinestFraction; divisor *= 2) {
    const double value = number * static_cast<double>(divisor);
    if (std::abs(value) < 0x1p24 && value == std::floor(value)) return Fraction{static_cast<int64_t>(value), divisor};
  }
  return std::nullopt;
}

// The fraction that a float element is exactly, with no rounding. Its divisor is a constant power of two.
inline std::optional<Fraction> exact_fraction(const Element& x) {
  if (const std::optional<double> number = x.constant()) return simple_fraction(*number);
  if (x.kind() == Kind::integer) return Fraction{x.value(), 1};
  if (x.kind() == Kind::quotient && is_power_of_two(static_cast<double>(x.divisor().constant().value_or(0)))) {
    return Fraction{x.value(), x.divisor()};
  }
  if (x.kind() != Kind::product) return std::nullopt;
  const std::optional<Fraction> factor = simple_fraction(x.factor());
  return factor ? std::optional(Fraction{x.value() * factor->value, factor->divisor}) : std::nullopt;
}

// The fraction that a float element is, give or take one rounding. That is too little to reach or pass a whole number.
inline std::optional<Fraction> nearest_fraction(const Element& x) {
  return x.kind() == Kind::quotient ? Fraction{x.value(), x.divisor()} : exact_fraction(x);
}

// A fraction, as a float type holds it.
inline Element held_fraction(Fraction x, DType dtype) {
  if (x.divisor.is(1)) return held(x.value, dtype);
  if (x.value.constant() && x.divisor.constant()) {
    return held_real(static_cast<double>(*x.value.constant()) / static_cast<double>(*x.divisor.constant()), dtype);
  }
  const Dim whole = floor_div(x.value, x.divisor);
  if ((whole * x.divisor == x.value).proved()) return held(whole, dtype);
  if (is_wide_float(dtype)) return Element::quotient(x.value, x.divisor);
  // A narrow type changes only the exponent when it divides by a power of two, short of underflow.
  const auto divisor = static_cast<double>(x.divisor.constant().value_or(0));
  const std::optional<Dim> value = held(x.value, dtype).integer();
  return value && is_power_of_two(divisor) && divisor <= 0x1p14 ? Element::quotient(*value, x.divisor) : Element();
}

enum class Rounding { down, up, toward_zero, half_to_even };

inline Dim divide_rounding(Dim a, Dim b, Rounding rounding) {
  if (rounding == Rounding::down) return floor_div(a, b);
  if (rounding == Rounding::up) return ceil_div(a, b);
  if (rounding == Rounding::toward_zero) return trunc_div(a, b);
  // Rounding halves up is one too many just where a / b is an even number and a half.
  return floor_div(2 * a + b, 2 * b) - select((2 * a) % (4 * b) == b, 1, 0);
}

// The whole number next to x.
template <Rounding rounding>
Element rounded(const Element& x) {
  if (x.kind() == Kind::integer || x.kind() == Kind::unknown) return x;
  if (const std::optional<double> number = x.constant()) {
    if (rounding == Rounding::down) return Element::real(std::floor(*number));
    if (rounding == Rounding::up) return Element::real(std::ceil(*number));
    return Element::real(rounding == Rounding::toward_zero ? std::trunc(*number) : std::nearbyint(*number));
  }
  if (const std::optional<Fraction> near = nearest_fraction(x)) {
    return divide_rounding(near->value, near->divisor, rounding);
  }
  const auto factor = static_cast<float>(x.factor());
  if (rounding == Rounding::toward_zero || (rounding == Rounding::down && factor > 0 && (x.value() >= 0).proved())) {
    return scale32(x.value(), factor);
  }
  if (!(std::abs(factor) > 0x1p-20F && std::abs(factor) < 0x1p20F)) return {};
  // With the factor scaled past 2^24 the product rounds in the same way, and has no fraction left to truncate.
  const int shift = 24 - std::ilogb(factor);
  return divide_rounding(scale32(x.value(), std::ldexp(factor, shift)), int64_t{1} << shift, rounding);
}

// Whether x is nonzero.
inline std::optional<Cond> truth(const Element& x) {
  if (x.kind() == Kind::unknown) return std::nullopt;
  if (x.kind() == Kind::real) return Cond(x.factor() != 0);
  if (x.kind() == Kind::product && !std::isnormal(x.factor())) return std::nullopt;
  return x.value() != 0;
}

inline Element cast(const Element& x, DType dtype) {
  if (x.kind() == Kind::unknown) return x;
  if (x.kind() == Kind::integer) return held(x.value(), dtype);
  if (const std::optional<double> number = x.constant()) return held_real(*number, dtype);
  if (is_wide_float(dtype)) return x;
  if (dtype == DType::boolean) return truth(x) ? from_condition(*truth(x)) : Element();
  if (is_integer(dtype)) {
    const std::optional<Dim> whole = rounded<Rounding::toward_zero>(x).integer();
    return whole ? held(*whole, dtype) : Element();
  }
  const std::optional<Fraction> exact = exact_fraction(x);
  return exact ? held_fraction(*exact, dtype) : Element();
}

}  // namespace symshape::numeric
