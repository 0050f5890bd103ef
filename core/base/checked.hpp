// Integer arithmetic that never wraps, and rounds as formulas do.
#pragma once

#include <cstdint>

namespace symshape::core {

using Wide = __int128_t;

constexpr bool fits_int64(Wide number) { return number >= INT64_MIN && number <= INT64_MAX; }

// The divisor is not 0, and the quotient fits.
template <class Integer>
constexpr Integer floor_quotient(Integer a, Integer b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

// A division of 128 bits is a slow library call, and most numbers need only 64.
template <>
constexpr Wide floor_quotient(Wide a, Wide b) {
  if (b > 0 && fits_int64(a) && fits_int64(b)) return floor_quotient(static_cast<int64_t>(a), static_cast<int64_t>(b));
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

// Has the divisor's sign.
template <class Integer>
constexpr Integer floor_remainder(Integer a, Integer b) {
  const Integer remainder = b == -1 ? 0 : a % b;
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

}  // namespace symshape::core
