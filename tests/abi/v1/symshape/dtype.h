/* Element types, shared by the pack ABI and the embedding API. Valid as C11 and as C++11 or later. */
#ifndef SYMSHAPE_DTYPE_H
#define SYMSHAPE_DTYPE_H

#include <stdint.h>
#include <string.h>

/* Numbered as ONNX's TensorProto.DataType. New types are appended. */
typedef int32_t symshape_dtype;
enum {
  SYMSHAPE_DTYPE_UNKNOWN = 0,
  SYMSHAPE_FLOAT32 = 1,
  SYMSHAPE_UINT8 = 2,
  SYMSHAPE_INT8 = 3,
  SYMSHAPE_UINT16 = 4,
  SYMSHAPE_INT16 = 5,
  SYMSHAPE_INT32 = 6,
  SYMSHAPE_INT64 = 7,
  SYMSHAPE_STRING = 8,
  SYMSHAPE_BOOL = 9,
  SYMSHAPE_FLOAT16 = 10,
  SYMSHAPE_FLOAT64 = 11,
  SYMSHAPE_UINT32 = 12,
  SYMSHAPE_UINT64 = 13,
  SYMSHAPE_COMPLEX64 = 14,
  SYMSHAPE_COMPLEX128 = 15,
  SYMSHAPE_BFLOAT16 = 16,
  SYMSHAPE_FLOAT8_E4M3FN = 17,
  SYMSHAPE_FLOAT8_E4M3FNUZ = 18,
  SYMSHAPE_FLOAT8_E5M2 = 19,
  SYMSHAPE_FLOAT8_E5M2FNUZ = 20,
  SYMSHAPE_UINT4 = 21,
  SYMSHAPE_INT4 = 22,
  SYMSHAPE_FLOAT4_E2M1FN = 23,
  SYMSHAPE_FLOAT8_E8M0FNU = 24,
  SYMSHAPE_UINT2 = 25,
  SYMSHAPE_INT2 = 26,
  SYMSHAPE_FLOAT6_E2M3FN = 27,
  SYMSHAPE_FLOAT6_E3M2FN = 28
};

typedef struct symshape_dtype_traits {
  const char* name; /* NumPy's or ml_dtypes' */
  int32_t bits;     /* of one element; 0 where that has no fixed answer */
  char family;      /* 'i' signed, 'u' unsigned, 'b' bool, 'f' float, 'c' complex, 's' string, '?' unknown */
} symshape_dtype_traits;

/* A number that this header does not know has the traits of SYMSHAPE_DTYPE_UNKNOWN. */
static inline symshape_dtype_traits symshape_dtype_describe(symshape_dtype dtype) {
  static const symshape_dtype_traits traits[] = {{"unknown", 0, '?'},
                                                 {"float32", 32, 'f'},
                                                 {"uint8", 8, 'u'},
                                                 {"int8", 8, 'i'},
                                                 {"uint16", 16, 'u'},
                                                 {"int16", 16, 'i'},
                                                 {"int32", 32, 'i'},
                                                 {"int64", 64, 'i'},
                                                 {"string", 0, 's'},
                                                 {"bool", 8, 'b'},
                                                 {"float16", 16, 'f'},
                                                 {"float64", 64, 'f'},
                                                 {"uint32", 32, 'u'},
                                                 {"uint64", 64, 'u'},
                                                 {"complex64", 64, 'c'},
                                                 {"complex128", 128, 'c'},
                                                 {"bfloat16", 16, 'f'},
                                                 {"float8_e4m3fn", 8, 'f'},
                                                 {"float8_e4m3fnuz", 8, 'f'},
                                                 {"float8_e5m2", 8, 'f'},
                                                 {"float8_e5m2fnuz", 8, 'f'},
                                                 {"uint4", 4, 'u'},
                                                 {"int4", 4, 'i'},
                                                 {"float4_e2m1fn", 4, 'f'},
                                                 {"float8_e8m0fnu", 8, 'f'},
                                                 {"uint2", 2, 'u'},
                                                 {"int2", 2, 'i'},
                                                 {"float6_e2m3fn", 6, 'f'},
                                                 {"float6_e3m2fn", 6, 'f'}};
  return traits[dtype > 0 && dtype < (symshape_dtype)(sizeof traits / sizeof *traits) ? dtype : 0];
}

/* The dtype with this name, or SYMSHAPE_DTYPE_UNKNOWN. */
static inline symshape_dtype symshape_dtype_named(const char* name, size_t size) {
  for (symshape_dtype dtype = 1; symshape_dtype_describe(dtype).family != '?'; ++dtype) {
    const char* candidate = symshape_dtype_describe(dtype).name;
    if (strlen(candidate) == size && memcmp(candidate, name, size) == 0) return dtype;
  }
  return SYMSHAPE_DTYPE_UNKNOWN;
}

#endif
