// The least and greatest value of each of many sizes, in time that is about linear in their number.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/queries/size_space.hpp"

namespace symshape::core {

struct SizeRange {
  int64_t least = 0;
  std::optional<int64_t> greatest;  // none if no limit is known
  bool exact = false;  // sizes in the space reach each end, or grow without one; otherwise these are bounds
};

// One for each size. `witness` is some sizes in the space, if any are known.
std::vector<SizeRange> size_ranges(SizeSpace& space, std::span<const Expr> sizes, const std::optional<Box>& witness);

}  // namespace symshape::core
