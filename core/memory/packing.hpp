// Packs blocks whose sizes are numbers.
//
// A pass takes the blocks in some order, and puts each in the lowest gap that it fits. The search starts several times,
// from orders by size and length of life. After each start it gives an earlier turn to the blocks that ended up above
// the live peak, as in Joslin and Clements's "squeaky wheel" optimisation.
#pragma once

#include <span>
#include <vector>

#include "core/memory/blocks.hpp"

namespace symshape::core {

struct Packing {
  std::vector<int64_t> offsets;  // by BlockId
  int64_t height = INT64_MAX;    // which also stands for an overflow
  int passes = 0;                // that it took
};

// The lowest packing that up to `most_passes` find, at least one. It stops at one that is no higher than `good_enough`.
// A pass is near linear in the count of blocks. Each `attempt` searches in its own way.
Packing pack_blocks(const Blocks& blocks, std::span<const int64_t> sizes, int64_t good_enough, int most_passes,
                    int attempt = 0);

}  // namespace symshape::core
