// Gives each activation its offset in one arena at the sizes of a request, with no allocation and no lock.
//
// It works out each size formula, then raises its stacks in turn until one is as low as the live peak allows, and takes
// the lowest.
#pragma once

#include <span>
#include <vector>

#include "core/memory/stacks.hpp"

namespace symshape::core {

inline constexpr int64_t kDefaultAlignment = 64;

// Throws Error unless it is a power of two up to 2^30.
int64_t checked_alignment(uint64_t alignment);

struct ArenaTotals {
  int64_t bytes = 0;         // INT64_MAX if it overflows, and then nothing else holds
  int64_t live_bytes = 0;    // the peak, with each value rounded up to the alignment
  bool is_complete = false;  // no value that is read is left to the runtime
};

// Constant once made, and plain data, which a guard writes out as tables.
struct ArenaPlan {
  struct Size {
    int64_t bits;
    uint32_t first;  // index into dims
    uint32_t count;
    bool is_read;
  };
  // To the count of live blocks of one formula.
  struct Change {
    uint32_t formula;
    int32_t count;
  };
  struct Stack {
    uint32_t summit;
    uint32_t level_count;          // that it and the stacks before it use
    std::vector<uint32_t> places;  // by value: kFirstLevel plus the level at which it ends, or one of those below
  };
  enum Place : uint32_t { kNoRoom, kRuntime, kFirstLevel };
  // A stack that wastes no more than the live peak over this ends the search.
  static constexpr int64_t kNegligibleShare = 512;

  // `slots` are the cells of the formulas' dimensions, one formula after another.
  ArenaPlan(const Blocks& blocks, const BlockSizes& block_sizes, std::span<const Slot> slots,
            std::span<const StackingOrder> orders, int64_t align_to);

  [[nodiscard]] size_t value_count() const { return formulas.size(); }
  [[nodiscard]] size_t scratch_words() const {
    return 2 * value_count() + 2 * sizes.size() + kFirstLevel + levels.size();
  }

  // Both leave the values' offsets at the start of the scratch, and then their bytes. The cells are those of a plan
  // that has given sizes.
  ArenaTotals run(const Interval* cells, int64_t* scratch) const;
  // For a request at which the formulas do not hold.
  ArenaTotals leave_to_runtime(int64_t* scratch) const;

  int64_t alignment;
  bool is_complete;  // if each size has a bound
  std::vector<Size> sizes;
  std::vector<Slot> dims;
  std::vector<uint32_t> formulas;  // by value
  // From each moment to the next, without those whose blocks have the same formulas as an earlier one's.
  std::vector<Change> changes;
  std::vector<uint32_t> moment_ends;  // into changes
  std::vector<Level> levels;
  std::vector<Stack> stacks;
};

}  // namespace symshape::core
