// Arithmetic on coefficients, which throws Unrepresentable rather than wrap.
#pragma once

#include <numeric>

#include "core/algebra/algebra.hpp"

namespace symshape::core {

inline int64_t exact_sum(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) throw Unrepresentable();
  return sum;
}

inline int64_t exact_product(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) throw Unrepresentable();
  return product;
}

// Of the terms alone; 0 if there are none. No coefficient is INT64_MIN.
inline int64_t common_factor(const Linear& linear) {
  int64_t factor = 0;
  for (const Term& term : linear.terms) factor = std::gcd(factor, term.coefficient);
  return factor;
}

}  // namespace symshape::core
