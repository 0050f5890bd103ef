// A request and its verdict, between the C API's types and the core's.
#pragma once

#include <algorithm>
#include <span>

#include "core/plan/plan.hpp"
#include "symshape/symshape.h"

namespace symshape::api {

inline constexpr const char* kNullInputArray = "an input's 'shape' or 'elements' is null though its count is not 0";

inline bool has_null_array(std::span<const symshape_input> inputs) {
  return std::any_of(inputs.begin(), inputs.end(), [](const symshape_input& input) {
    return (input.shape == nullptr && input.rank != 0) || (input.elements == nullptr && input.element_count != 0);
  });
}

inline core::InputView input_view(const symshape_input& input) {
  return {{input.shape, input.rank}, {input.elements, input.element_count}};
}

inline symshape_verdict public_verdict(core::Verdict verdict) {
  if (verdict == core::Verdict::undecided) return SYMSHAPE_VERDICT_UNDECIDED;
  return verdict == core::Verdict::valid ? SYMSHAPE_VERDICT_VALID : SYMSHAPE_VERDICT_INVALID;
}

}  // namespace symshape::api
