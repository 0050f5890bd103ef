// One arena for all requests in an analysis's ranges.
#pragma once

#include "core/memory/planner.hpp"

namespace symshape::core {

// Each block has room for its greatest size, and `live_bytes` is the peak of those. Throws Error if an input size that
// matters has no limit, or if the ranges go past a guard.
ArenaLayout fixed_layout(const Analysis& analysis, int64_t alignment);

}  // namespace symshape::core
