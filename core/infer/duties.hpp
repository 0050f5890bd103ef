// The ranges that the caller must keep to in inputs that the model uses as indices.
#pragma once

#include <string>

#include "core/infer/context.hpp"

namespace symshape::core {

// Simplifies Analysis::duties, and drops those that another implies.
void finish_duties(ShapeContext& context);

// "input_ids within 0..30521". Safe to print.
std::string duty_text(const Analysis& analysis, const Duty& duty);

}  // namespace symshape::core
