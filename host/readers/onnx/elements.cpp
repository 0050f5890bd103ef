#include "host/readers/onnx/elements.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/base/checked.hpp"
#include "core/base/limits.hpp"

namespace symshape::host::onnx {
namespace {

static_assert(std::endian::native == std::endian::little, "raw_data is little-endian");

// Elements narrower than a byte fill it from its low bits.
uint64_t element_bits(std::string_view raw, size_t index, unsigned width) {
  uint64_t bits = 0;
  std::memcpy(&bits, raw.data() + index * width / 8, (width + 7) / 8);
  return width < 8 ? (bits >> (index * width % 8)) & ((1U << width) - 1) : bits;
}

// Which bit patterns of a narrow float are not numbers.
enum class Specials : uint8_t { none, as_ieee, all_ones, negative_zero };

double narrow_float(uint64_t bits, unsigned exponent_width, unsigned fraction_width, int bias, Specials specials) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const uint64_t sign = uint64_t{1} << (exponent_width + fraction_width);
  const uint64_t unit = uint64_t{1} << fraction_width;
  const uint64_t magnitude = bits & (sign - 1);
  const auto exponent = static_cast<int>(magnitude >> fraction_width);
  const uint64_t significand = exponent == 0 ? 2 * magnitude : unit + (magnitude & (unit - 1));
  double number = std::ldexp(static_cast<double>(significand), exponent - bias - static_cast<int>(fraction_width));
  if (specials == Specials::as_ieee && magnitude >= sign - unit) {
    number = magnitude == sign - unit ? std::numeric_limits<double>::infinity() : kNan;
  }
  if (specials == Specials::all_ones && magnitude == sign - 1) return kNan;
  if (specials == Specials::negative_zero && bits == sign) return kNan;
  return (bits & sign) != 0 ? -number : number;
}

double real_from_bits(symshape_dtype dtype, uint64_t bits) {
  switch (dtype) {
    case SYMSHAPE_FLOAT32: return std::bit_cast<float>(static_cast<uint32_t>(bits));
    case SYMSHAPE_FLOAT16: return narrow_float(bits, 5, 10, 15, Specials::as_ieee);
    case SYMSHAPE_BFLOAT16: return narrow_float(bits, 8, 7, 127, Specials::as_ieee);
    case SYMSHAPE_FLOAT8_E4M3FN: return narrow_float(bits, 4, 3, 7, Specials::all_ones);
    case SYMSHAPE_FLOAT8_E4M3FNUZ: return narrow_float(bits, 4, 3, 8, Specials::negative_zero);
    case SYMSHAPE_FLOAT8_E5M2: return narrow_float(bits, 5, 2, 15, Specials::as_ieee);
    case SYMSHAPE_FLOAT8_E5M2FNUZ: return narrow_float(bits, 5, 2, 16, Specials::negative_zero);
    case SYMSHAPE_FLOAT4_E2M1FN: return narrow_float(bits, 2, 1, 1, Specials::none);
    case SYMSHAPE_FLOAT8_E8M0FNU:
      return bits == 255 ? std::numeric_limits<double>::quiet_NaN() : std::ldexp(1.0, static_cast<int>(bits) - 127);
    default: return std::bit_cast<double>(bits);
  }
}

}  // namespace

size_t element_limit(symshape_dtype dtype) {
  const symshape_dtype_traits traits = symshape_dtype_describe(dtype);
  if (traits.family == 'i' || traits.family == 'u' || traits.family == 'b') return core::kMaxElements;
  return traits.family == 'f' && std::has_single_bit(static_cast<unsigned>(traits.bits)) ? core::kMaxFloatElements : 0;
}

// Packed weights come as int32 too, and there are gigabytes of those.
size_t summary_limit(symshape_dtype dtype) {
  return dtype == SYMSHAPE_INT64 ? core::kMaxSummarised : dtype == SYMSHAPE_INT32 ? core::kMaxSummarised / 64 : 0;
}

core::ElementSummary summarise_elements(std::string_view raw, symshape_dtype dtype) {
  const unsigned width = dtype == SYMSHAPE_INT64 ? 64 : 32;
  const auto at = [&](size_t i) {
    return static_cast<int64_t>(element_bits(raw, i, width) << (64 - width)) >> (64 - width);
  };
  const core::Wide step = core::Wide{at(1)} - at(0);
  core::ElementSummary summary{at(0), at(0), at(0),
                               core::fits_int64(step) ? std::optional<int64_t>(step) : std::nullopt};
  for (size_t i = 1; i < raw.size() * 8 / width; ++i) {
    summary.least = std::min(summary.least, at(i));
    summary.greatest = std::max(summary.greatest, at(i));
    if (core::Wide{at(i)} - at(i - 1) != step) summary.step.reset();
  }
  return summary;
}

size_t raw_size(symshape_dtype dtype, size_t count) { return (count * symshape_dtype_describe(dtype).bits + 7) / 8; }

void decode_elements(std::string_view raw, size_t count, core::Arena& arena, core::DeclaredType& type) {
  const symshape_dtype_traits traits = symshape_dtype_describe(type.dtype);
  const auto width = static_cast<unsigned>(traits.bits);
  if (traits.family == 'f') {
    const std::span<double> reals = arena.allocate<double>(count);
    for (size_t i = 0; i < count; ++i) reals[i] = real_from_bits(type.dtype, element_bits(raw, i, width));
    type.reals = reals;
    return;
  }
  const std::span<int64_t> integers = arena.allocate<int64_t>(count);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t bits = element_bits(raw, i, width);
    if (traits.family == 'i') {
      integers[i] = static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
    } else if (bits <= INT64_MAX) {
      integers[i] = static_cast<int64_t>(traits.family == 'b' && bits != 0 ? 1 : bits);
    } else {
      return;
    }
  }
  type.integers = integers;
}

}  // namespace symshape::host::onnx
