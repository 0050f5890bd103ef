// Bit operations on single elements: any on constants, and on sizes the masks and shifts that stand for arithmetic.
#pragma once

#include <functional>
#include <optional>

#include "common/comparison.hpp"

namespace symshape::numeric {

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
