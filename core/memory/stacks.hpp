// Offsets as formulas of the blocks' sizes.
//
// Take the blocks in any order, and let each rest on the highest of the earlier ones that it is ever live with. Then no
// two overlap, whatever their sizes. The order only decides how high the stack gets.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/memory/blocks.hpp"

namespace symshape::core {

using StackingOrder = std::vector<BlockId>;

// A height: the greater of two earlier levels, plus the room for a size formula. Level 0 is the floor.
struct Level {
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t formula = BlockSizes::kUnknown;  // which takes no room
  friend auto operator<=>(const Level&, const Level&) = default;
};

// Fills in the heights of the levels from `first` up to `end`, given each formula's room. They stop at INT64_MAX.
inline void raise_levels(const Level* levels, size_t first, size_t end, const int64_t* room, int64_t* heights) {
  for (size_t i = first; i < end; ++i) {
    heights[i] = capped_sum(std::max(heights[levels[i].a], heights[levels[i].b]), room[levels[i].formula]);
  }
}

// Equal levels are made once, so the layers of a deep model share theirs, and so do several stacks.
class StackBuilder {
 public:
  struct Stack {
    std::vector<uint32_t> tops;  // by BlockId: the level at which it ends
    uint32_t summit;
  };

  // Both must outlive it.
  StackBuilder(const Blocks& blocks, std::span<const uint32_t> formula_of_block)
      : blocks_(blocks), formula_of_block_(formula_of_block) {}

  Stack add(const StackingOrder& order);
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }

 private:
  uint32_t level_on(std::vector<uint32_t>& beneath, uint32_t formula);
  uint32_t intern(Level level);
  [[nodiscard]] bool never_exceeds(uint32_t low, uint32_t high, int& steps_left) const;

  const Blocks& blocks_;
  std::span<const uint32_t> formula_of_block_;
  std::vector<Level> levels_{Level{}};
  std::map<Level, uint32_t> known_;
};

}  // namespace symshape::core
