// What a dtype makes of a number: wrapping, and casts. The host does all rounding. Where a result is not known exactly,
// nor is the element.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "symshape/pack.hpp"

namespace symshape::numeric {

using Kind = Element::Kind;

// Runtimes take some of their int64 sums, products and powers in float64.
inline constexpr int64_t kExactInFloat64 = int64_t{1} << 53;

inline bool is_wide_float(DType dtype) { return dtype == DType::float32 || dtype == DType::float64; }

inline std::optional<int64_t> whole_constant(const Element& x) {
  return x.kind() == Kind::integer ? x.value().constant() : std::nullopt;
}

inline bool is_power_of_two(double number) {
  int exponent = 0;
  return std::abs(std::frexp(number, &exponent)) == 0.5;
}

inline Element from_condition(Cond condition) {
  if (condition.proved()) return Dim(1);
  return condition.refuted() ? Dim(0) : select(condition, 1, 0);
}

// The whole numbers that a type holds, and that no kernel changes on their way through it.
inline Bounds exact_range(DType dtype) {
  const int bits = traits(dtype).bits;
  if (!is_integer(dtype)) {
    const int digits = dtype == DType::float64 ? 53 : dtype == DType::float32 ? 24 : dtype == DType::float16 ? 11 : 0;
    return {-(int64_t{1} << digits), int64_t{1} << digits};
  }
  const bool is_signed = traits(dtype).family == 'i';
  if (bits == 64) return {is_signed ? -kExactInFloat64 : 0, kExactInFloat64};
  const int64_t count = int64_t{1} << bits;
  return is_signed ? Bounds{-count / 2, count / 2 - 1} : Bounds{0, count - 1};
}

// Whether the number may be taken to be in that range. Only a wide type's is far enough out to be guarded.
inline bool fits(Dim value, DType dtype) {
  const auto [lower, upper] = exact_range(dtype);
  if (traits(dtype).bits >= 32) return guard(value, lower, upper);
  const Bounds bounds = value.bounds();
  return bounds.lower >= lower && bounds.upper <= upper;
}

// For a result that kernels agree on only if the type holds it.
inline Element exactly(Dim value, DType dtype) { return fits(value, dtype) ? Element(value) : Element(); }

inline Element wrap_integer(Dim value, DType dtype) {
  if (traits(dtype).bits == 64) return traits(dtype).family == 'i' || (value >= 0).proved() ? value : Element();
  if (fits(value, dtype)) return value;
  const auto [least, greatest] = exact_range(dtype);
  const int64_t period = greatest - least + 1;
  return ((value.constant() ? value % period : value) - least) % period + least;
}

// A whole number, as `dtype` holds it.
inline Element held(Dim value, DType dtype) {
  if (dtype == DType::int64) return value;
  if (dtype == DType::boolean) return from_condition(value != 0);
  return is_integer(dtype) ? wrap_integer(value, dtype) : compute_float(SYMSHAPE_FLOAT_CONVERT, dtype, value);
}

enum class Rounding : int32_t {
  down = SYMSHAPE_FLOAT_FLOOR,
  up = SYMSHAPE_FLOAT_CEIL,
  toward_zero = SYMSHAPE_FLOAT_TRUNC,
  half_to_even = SYMSHAPE_FLOAT_ROUND
};

// The integer next to x.
template <Rounding rounding>
Element rounded(const Element& x) {
  return x.kind() == Kind::integer ? x : compute_float(static_cast<int32_t>(rounding), DType::int64, x);
}

// Whether x is nonzero.
inline std::optional<Cond> truth(const Element& x) {
  if (x.constant()) return Cond(*x.constant() != 0);
  if (const std::optional<Dim> whole = x.integer()) return *whole != 0;
  const std::optional<Dim> size = rounded<Rounding::up>(compute_float(SYMSHAPE_FLOAT_ABS, DType::float64, x)).integer();
  return size ? std::optional(*size > 0) : std::nullopt;
}

// Conversion of a float to an integer type truncates, and is undefined out of its range.
inline Element cast_float(const Element& x, DType dtype) {
  if (dtype == DType::boolean) {
    const std::optional<Cond> holds = truth(x);
    return holds ? from_condition(*holds) : Element();
  }
  if (!is_integer(dtype)) return compute_float(SYMSHAPE_FLOAT_CONVERT, dtype, x);
  const std::optional<Dim> whole = rounded<Rounding::toward_zero>(x).integer();
  if (!whole) return {};
  return traits(dtype).bits == 64 ? wrap_integer(*whole, dtype) : exactly(*whole, dtype);
}

// A whole number is taken for an integer, and so wraps. Where it may be a float's, use cast_float.
inline Element cast(const Element& x, DType dtype) {
  return x.kind() == Kind::integer ? held(x.value(), dtype) : cast_float(x, dtype);
}

// A constant, as `dtype` holds it.
inline Element held_real(double number, DType dtype) {
  return cast_float(Element({SYMSHAPE_ELEMENT_REAL, {}, {}, number}), dtype).plain();
}

}  // namespace symshape::numeric
