// Whether a statement about whole ranges of sizes stays within the guards.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/queries/size_space.hpp"

namespace symshape::core {

// Its text is safe to print.
struct GuardReach {
  // Sizes within the limits may pass these, so nothing can be said of the limits as a whole. Each is a sentence.
  std::vector<std::string> passed;
  // Only a size that has no limit passes these. What is said holds as far as they do, and must name them.
  std::vector<std::string> bounding;
};

// The guards are in the space's algebra.
GuardReach guard_reach(SizeSpace& space, const Box& limits, std::span<const Guard> guards);

}  // namespace symshape::core
