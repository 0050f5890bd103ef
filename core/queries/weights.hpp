// The memory that a model's own tensors take.
#pragma once

#include <cstdint>
#include <optional>

#include "core/infer/analysis.hpp"

namespace symshape::core {

// Of the initializers and parameters, and of the tensors that ops without operands hold as attributes. Strings are left
// out. None if it overflows.
std::optional<int64_t> weight_bytes(const Analysis& analysis);

}  // namespace symshape::core
