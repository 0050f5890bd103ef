// Decodes the elements of a small constant from the layout of TensorProto.raw_data.
#pragma once

#include <string_view>

#include "core/graph/graph.hpp"

namespace symshape::host::onnx {

// How many elements a constant of this dtype may have for them to be read; 0 if they never are.
size_t element_limit(symshape_dtype dtype);

size_t raw_size(symshape_dtype dtype, size_t count);

// Sets the type's integers or reals from `raw`, which has raw_size(type.dtype, count) bytes. Sets neither if an
// element does not fit an int64.
void decode_elements(std::string_view raw, size_t count, core::Arena& arena, core::DeclaredType& type);

}  // namespace symshape::host::onnx
