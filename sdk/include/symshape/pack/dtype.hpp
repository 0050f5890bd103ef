// Element types, for C++ rules.
#pragma once

#include <string_view>

#include "symshape/dtype.h"

namespace symshape {

// Any number from dtype.h may be cast to it.
enum class DType : symshape_dtype {
  unknown = SYMSHAPE_DTYPE_UNKNOWN,
  boolean = SYMSHAPE_BOOL,
  int8 = SYMSHAPE_INT8,
  int16 = SYMSHAPE_INT16,
  int32 = SYMSHAPE_INT32,
  int64 = SYMSHAPE_INT64,
  uint8 = SYMSHAPE_UINT8,
  uint16 = SYMSHAPE_UINT16,
  uint32 = SYMSHAPE_UINT32,
  uint64 = SYMSHAPE_UINT64,
  float16 = SYMSHAPE_FLOAT16,
  bfloat16 = SYMSHAPE_BFLOAT16,
  float32 = SYMSHAPE_FLOAT32,
  float64 = SYMSHAPE_FLOAT64,
  complex64 = SYMSHAPE_COMPLEX64,
  complex128 = SYMSHAPE_COMPLEX128,
  string = SYMSHAPE_STRING,
};

inline symshape_dtype_traits traits(DType dtype) { return symshape_dtype_describe(static_cast<symshape_dtype>(dtype)); }
inline DType dtype_named(std::string_view name) {
  return static_cast<DType>(symshape_dtype_named(name.data(), name.size()));
}
inline bool is_integer(DType dtype) { return traits(dtype).family == 'i' || traits(dtype).family == 'u'; }
inline bool is_float(DType dtype) { return traits(dtype).family == 'f'; }
inline bool is_complex(DType dtype) { return traits(dtype).family == 'c'; }

}  // namespace symshape
