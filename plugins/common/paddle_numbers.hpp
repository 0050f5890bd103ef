// How Paddle's ops read their numeric arguments, and the dtypes that they derive.
#pragma once

#include <optional>

#include "common/number_format.hpp"
#include "symshape/rules/axes.hpp"

namespace symshape::paddle {

// An argument that is an operand, or an attribute in programs that fix it. The kernel converts it to `dtype`.
inline Element scalar_argument(Op& op, int64_t index, const char* name, DType dtype) {
  const Value operand = op.input(index);
  if (!operand.present() && op.attr(name).present()) return numeric::held_real(op.attr(name).real(), dtype);
  return numeric::cast(operand.scalar(), dtype);
}

// Likewise, for a count.
inline Dim integer_argument(Op& op, int64_t index, const char* name) {
  const std::optional<Dim> integer = scalar_argument(op, index, name, DType::int64).integer();
  return integer ? *integer : unknown_integer();
}

// The `dtype` attribute, which may be undefined.
inline DType dtype_or(Op& op, DType fallback) {
  const DType dtype = op.attr("dtype").dtype(DType::unknown);
  return dtype == DType::unknown ? fallback : dtype;
}

// A scalar has the axes 0 and -1, as if it were a vector.
inline int64_t axis_of(Op& op, int64_t axis, int64_t rank) { return normalize_axis(op, axis, rank == 0 ? 1 : rank); }

// What a sum is taken in, unless the op says otherwise.
inline DType sum_dtype(DType dtype) { return dtype == DType::boolean || dtype == DType::int32 ? DType::int64 : dtype; }

}  // namespace symshape::paddle
