// Element types, for C++ rules.
#pragma once

#include <string_view>

#include "symshape/dtype.h"

namespace symshape {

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
  float8_e4m3fn = SYMSHAPE_FLOAT8_E4M3FN,
  float8_e4m3fnuz = SYMSHAPE_FLOAT8_E4M3FNUZ,
  float8_e5m2 = SYMSHAPE_FLOAT8_E5M2,
  float8_e5m2fnuz = SYMSHAPE_FLOAT8_E5M2FNUZ,
  float8_e8m0fnu = SYMSHAPE_FLOAT8_E8M0FNU,
  float6_e2m3fn = SYMSHAPE_FLOAT6_E2M3FN,
  float6_e3m2fn = SYMSHAPE_FLOAT6_E3M2FN,
  float4_e2m1fn = SYMSHAPE_FLOAT4_E2M1FN,
  int4 = SYMSHAPE_INT4,
  uint4 = SYMSHAPE_UINT4,
  int2 = SYMSHAPE_INT2,
  uint2 = SYMSHAPE_UINT2,
};

inline symshape_dtype_traits traits(DType dtype) { return symshape_dtype_describe(static_cast<symshape_dtype>(dtype)); }
inline DType dtype_named(std::string_view name) {
  return static_cast<DType>(symshape_dtype_named(name.data(), name.size()));
}
inline bool is_integer(DType dtype) { return traits(dtype).family == 'i' || traits(dtype).family == 'u'; }
inline bool is_float(DType dtype) { return traits(dtype).family == 'f'; }
inline bool is_complex(DType dtype) { return traits(dtype).family == 'c'; }

}  // namespace symshape
