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

// Likewise, for a longer one to be summed up, since it may hold indices.
size_t summary_limit(symshape_dtype dtype);

// Of the int32 or int64 elements in `raw`, of which there are at least two.
core::ElementSummary summarise_elements(std::string_view raw, symshape_dtype dtype);

}  // namespace symshape::host::onnx
