// Says why a request is refused.
#pragma once

#include <vector>

#include "core/queries/check.hpp"
#include "core/queries/evaluator.hpp"

namespace symshape::core {

// As CheckResult::violations, for inputs that have the declared ranks and fixed sizes.
std::vector<Violation> blame(const Analysis& analysis, Box request);

}  // namespace symshape::core
