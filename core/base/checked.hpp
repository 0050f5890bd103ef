// Integer arithmetic that never wraps, and rounds as formulas do.
#pragma once

#include <cstdint>
#include <optional>

namespace symshape::core {

using Wide = __int128_t;

// The divisor is not 0, and the quotient fits.
template <class Integer>
constexpr Integer floor_quotient(Integer a, Integer b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

// Has the divisor's sign.
template <class Integer>
constexpr Integer floor_remainder(Integer a, Integer b) {
  const Integer remainder = b == -1 ? 0 : a % b;
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

constexpr bool fits_int64(Wide number) { return number >= INT64_MIN && number <= INT64_MAX; }

// size * scale, taken in float32 and truncated; nothing if that is not an int64.
inline std::optional<int64_t> scale_in_float32(int64_t size, float scale) {
  const float product = static_cast<float>(size) * scale;
  return product >= -0x1p63F && product < 0x1p63F ? std::optional(static_cast<int64_t>(product)) : std::nullopt;
}

}  // namespace symshape::core
