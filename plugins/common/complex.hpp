// Between real and complex dtypes of one precision.
#pragma once

#include "symshape/pack.hpp"

namespace symshape {

// The dtype of a number's real part.
inline DType real_dtype(DType dtype) {
  if (dtype == DType::complex64) return DType::float32;
  return dtype == DType::complex128 ? DType::float64 : dtype;
}

inline DType complex_dtype(DType dtype) {
  if (dtype == DType::unknown) return dtype;
  return real_dtype(dtype) == DType::float64 ? DType::complex128 : DType::complex64;
}

}  // namespace symshape
