// Checks a symbolic answer against the same rules' answers at concrete sizes.
#pragma once

#include "answer.hpp"

namespace symshape::testing {

// The first disagreement in words, or nothing.
std::string check_at_concrete_sizes(const Sketch& sketch, const Answer& symbolic, const symshape_engine* engine);

}  // namespace symshape::testing
