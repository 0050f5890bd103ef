// Chooses the stacking orders that a plan tries for each request.
#pragma once

#include <vector>

#include "core/memory/stacks.hpp"

namespace symshape::core {

// A few orders, of which one stays near the live peak at most sizes in the analysis's ranges. The most useful comes
// first. It packs the blocks tightly at sampled sizes, and reads an order off each packing. The result is repeatable.
std::vector<StackingOrder> search_orders(const Analysis& analysis, const Blocks& blocks, const BlockSizes& sizes,
                                         int64_t alignment);

}  // namespace symshape::core
