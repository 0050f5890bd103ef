// Whether a statement about whole ranges of sizes stays within the guards.
#pragma once

#include <string>
#include <vector>

#include "core/queries/size_space.hpp"

namespace symshape::core {

// Each is an index into Analysis::guards.
struct GuardReach {
  // Sizes within the limits may pass these, so nothing can be said of the limits as a whole.
  std::vector<size_t> passed;
  // Only a size that has no limit passes these. What is said holds as far as they do, and must name them.
  std::vector<size_t> bounding;
};

GuardReach guard_reach(SizeSpace& space, const Box& limits);

// "N*S <= 2147483647"
std::string guard_text(const Analysis& analysis, size_t guard);
// "Cast #3 wraps or rounds unless N*S <= 2147483647, and these ranges go further"
std::string passed_guard_text(const Analysis& analysis, size_t guard);

}  // namespace symshape::core
