// A size times a scale, taken in float64 and truncated, as a formula in integers.
#pragma once

#include <cmath>
#include <optional>
#include <utility>

#include "symshape/pack.hpp"

namespace symshape::scale64 {

// Sizes are assumed to be below this.
inline constexpr int64_t kSizeLimit = int64_t{1} << 24;

struct Fraction {
  int64_t numerator;
  int64_t denominator;
};

// The simplest fraction that rounds to a scale in (0, kSizeLimit). Its denominator is small enough that float64 moves
// no product across a whole number, unless the exact product is one.
inline std::optional<Fraction> as_fraction(double scale) {
  constexpr int64_t kMaxDenominator = int64_t{1} << 27;
  Fraction previous{0, 1}, current{1, 0};
  for (long double rest = scale; rest <= kMaxDenominator;) {
    const auto whole = static_cast<int64_t>(rest);
    previous = std::exchange(
        current, {whole * current.numerator + previous.numerator, whole * current.denominator + previous.denominator});
    if (current.denominator > kMaxDenominator) break;
    if (static_cast<double>(current.numerator) / static_cast<double>(current.denominator) == scale) return current;
    rest = 1 / (rest - static_cast<long double>(whole));
  }
  return std::nullopt;
}

// Where the product should be whole, but falls just short: 90 * 0.7 is 62.99999999999999. Between two powers of two
// the shortfall grows and the rounding does not, so those products form one run that ends at the higher power.
inline Cond falls_short(Dim size, double scale, Fraction fraction) {
  const auto [numerator, denominator] = fraction;
  if (std::fma(scale, static_cast<double>(denominator), -static_cast<double>(numerator)) >= 0) return false;
  const Bounds bounds = size.bounds();
  Cond in_a_run = false;
  for (int64_t power = 1; power < kSizeLimit; power *= 2) {
    const int64_t last = 2 * power / numerator;
    int64_t first = power / numerator + 1;
    for (int64_t end = last + 1; first < end;) {
      const int64_t middle = first + (end - first) / 2;
      if (static_cast<double>(middle * denominator) * scale < static_cast<double>(middle * numerator)) {
        end = middle;
      } else {
        first = middle + 1;
      }
    }
    const int64_t low = first * denominator, high = last * denominator;
    if (low > high || low > bounds.upper || high < bounds.lower || low >= kSizeLimit) continue;
    in_a_run = in_a_run || (low == high ? size == low : size >= low && size <= high);
  }
  return in_a_run && size % denominator == 0;
}

inline Dim multiply(Dim size, double scale) {
  if (!(scale > 0 && scale < kSizeLimit)) return unknown_size();
  if (const std::optional<int64_t> constant = size.constant(); constant && *constant < kSizeLimit) {
    return static_cast<int64_t>(static_cast<double>(*constant) * scale);
  }
  const std::optional<Fraction> fraction = as_fraction(scale);
  if (!fraction) return unknown_size();
  const Dim exact = floor_div(size * fraction->numerator, fraction->denominator);
  return exact - select(falls_short(size, scale, *fraction), 1, 0);
}

}  // namespace symshape::scale64
