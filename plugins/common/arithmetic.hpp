// Arithmetic on single elements, exactly as their dtype does it. Each operation takes the operands' dtype last.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "common/number_format.hpp"

namespace symshape::numeric {

inline bool both_whole(const Element& a, const Element& b) { return a.integer() && b.integer(); }

inline bool is_constant(const Element& x, int64_t number) { return whole_constant(x) == number; }

// Of a sum, a difference or a product, which wrap around.
template <class Operation>
Element integer_result(const Element& a, const Element& b, DType dtype, Operation operation) {
  if (!both_whole(a, b)) return {};
  const std::optional<int64_t> left = whole_constant(a), right = whole_constant(b);
  if (left && right) {
    return held(static_cast<int64_t>(operation(static_cast<uint64_t>(*left), static_cast<uint64_t>(*right))), dtype);
  }
  if (traits(dtype).bits < 64) return held(operation(a.value(), b.value()), dtype);
  // A huge constant, such as a slice's end, leaves room for a size on one side only.
  if (std::abs(a.constant().value_or(b.constant().value_or(0))) > 0x1p40) {
    const Dim size = left ? b.value() : a.value();
    for (const int64_t bound : {size.bounds().lower, size.bounds().upper}) {
      const Dim end = std::clamp<int64_t>(bound, INT32_MIN, INT32_MAX);
      if (!(left ? operation(a.value(), end) : operation(end, b.value())).constant()) return {};
    }
    return fits(size, DType::int32) ? held(operation(a.value(), b.value()), dtype) : Element();
  }
  return exactly(operation(a.value(), b.value()), dtype);
}

inline Element add(const Element& a, const Element& b, DType dtype) {
  return is_float(dtype) ? compute_float(SYMSHAPE_FLOAT_ADD, dtype, a, b) : integer_result(a, b, dtype, std::plus<>());
}

inline Element subtract(const Element& a, const Element& b, DType dtype) {
  if (is_float(dtype)) return compute_float(SYMSHAPE_FLOAT_SUBTRACT, dtype, a, b);
  return integer_result(a, b, dtype, std::minus<>());
}

inline Element negate(const Element& x, DType dtype) {
  return is_float(dtype) ? compute_float(SYMSHAPE_FLOAT_NEGATE, dtype, x) : subtract(Dim(0), x, dtype);
}

inline Element multiply(const Element& a, const Element& b, DType dtype) {
  if (is_float(dtype)) return compute_float(SYMSHAPE_FLOAT_MULTIPLY, dtype, a, b);
  if (is_constant(a, 0) || is_constant(b, 0)) return Dim(0);
  return integer_result(a, b, dtype, std::multiplies<>());
}

inline Element square(const Element& x, DType dtype) { return multiply(x, x, dtype); }

// Of integers, and not for halves to even.
inline Dim divide_rounding(Dim a, Dim b, Rounding rounding) {
  if (rounding == Rounding::down) return floor_div(a, b);
  return rounding == Rounding::up ? ceil_div(a, b) : trunc_div(a, b);
}

// Runtimes differ on how they round a quotient of other floats, so this and remainder take whole numbers only.
template <Rounding rounding>
Element whole_quotient(const Element& a, const Element& b, DType dtype) {
  if (!both_whole(a, b) || !(b.value() != 0).proved() || (is_float(dtype) && !fits(a.value(), dtype))) return {};
  return held(divide_rounding(a.value(), b.value(), rounding), dtype);
}

template <Rounding rounding>
Element remainder(const Element& a, const Element& b, DType dtype) {
  if (!both_whole(a, b) || !(b.value() != 0).proved()) return {};
  return held(a.value() - b.value() * divide_rounding(a.value(), b.value(), rounding), dtype);
}

// The / operator: it truncates integers and rounds floats.
inline Element divide(const Element& a, const Element& b, DType dtype) {
  if (is_float(dtype)) return compute_float(SYMSHAPE_FLOAT_DIVIDE, dtype, a, b);
  return whole_quotient<Rounding::toward_zero>(a, b, dtype);
}

inline Element reciprocal(const Element& x, DType dtype) { return divide(Dim(1), x, dtype); }

inline Element square_root(const Element& x, DType dtype) { return compute_float(SYMSHAPE_FLOAT_SQRT, dtype, x); }

// A power of constants that needs no rounding.
inline std::optional<double> exact_power(double base, double exponent) {
  const double result = exponent == 0.5 ? std::sqrt(base) : std::pow(base, exponent);
  const bool is_whole = base == std::floor(base) && result == std::floor(result) && std::abs(result) < 0x1p53;
  if (exponent == 0.5) return is_whole && result * result == base ? std::optional(result) : std::nullopt;
  const bool exact = exponent == std::floor(exponent) && (is_power_of_two(base) || (is_whole && exponent >= 0));
  return exact ? std::optional(result) : std::nullopt;
}

// pow() does not promise how it rounds, so a power that needs rounding is known only to be near the true one.
inline Element power(const Element& base, const Element& exponent, DType dtype) {
  constexpr int64_t kMaxDegree = 4;
  const std::optional<double> count = exponent.constant();
  if (!count || (is_float(dtype) && !is_wide_float(dtype))) return {};
  if (count == 1.0 && is_float(dtype)) return base;
  const DType precision = is_float(dtype) ? dtype : DType::float64;
  const auto near = [&](const Element& x) { return cast(compute_float(SYMSHAPE_FLOAT_NEAR, precision, x), dtype); };
  if (const std::optional<double> number = base.constant()) {
    if (!is_float(dtype) && std::abs(*number) >= 0x1p53) return {};
    const Element result = held_real(std::pow(*number, *count), precision);
    const std::optional<double> exact = exact_power(*number, *count);
    return exact && exact == result.constant() ? held_real(*exact, dtype) : near(result);
  }
  if (count == 0.5) return near(square_root(cast(base, precision), precision));
  if (is_float(dtype) && count == -1.0) return near(reciprocal(base, dtype));
  const std::optional<int64_t> degree = whole_constant(exponent);
  if (!degree || *degree < 0 || *degree > kMaxDegree) return {};
  if (is_float(dtype) && degree == 2) return near(square(base, dtype));
  return base.integer() ? exactly(product(Shape::filled(*degree, base.value())), dtype) : Element();
}

template <Rounding rounding>
Element round_element(const Element& x, DType dtype) {
  return is_float(dtype) ? compute_float(static_cast<int32_t>(rounding), dtype, x) : x;
}

}  // namespace symshape::numeric
