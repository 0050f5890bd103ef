// What an arena must hold: blocks of bytes, when each is live, and the formula of its size.
#pragma once

#include <span>
#include <vector>

#include "core/plan/program.hpp"
#include "core/queries/timeline.hpp"

namespace symshape::core {

using BlockId = uint32_t;

// In place of an offset, and the second also of a size.
inline constexpr int64_t kNeedsNoRoom = -1;
inline constexpr int64_t kLeftToRuntime = -2;

// Time goes by moments: the steps at which a set of blocks is live that no other step's set includes.
class Blocks {
 public:
  struct Stretch {
    uint32_t first;  // inclusive
    uint32_t last;
  };
  // Where a value's bytes are, if not in a block.
  static constexpr BlockId kNoRoom = UINT32_MAX;
  static constexpr BlockId kRuntime = UINT32_MAX - 1;

  explicit Blocks(const Timeline& timeline);

  [[nodiscard]] BlockId count() const { return owners_.size(); }
  [[nodiscard]] uint32_t moment_count() const { return moment_count_; }
  [[nodiscard]] ValueId owner(BlockId block) const { return owners_[block]; }
  // In order, and apart.
  [[nodiscard]] std::span<const Stretch> stretches(BlockId block) const {
    return {stretches_.data() + starts_[block], stretches_.data() + starts_[block + 1]};
  }
  // For each of the timeline's lives.
  [[nodiscard]] const std::vector<BlockId>& of_values() const { return of_values_; }
  // Whether every value that is read is in a block, or needs no room.
  [[nodiscard]] bool is_complete() const { return is_complete_; }

  // The greatest sum of these sizes, one for each block, at any moment. It stops at INT64_MAX.
  [[nodiscard]] int64_t live_peak(std::span<const int64_t> sizes) const;

 private:
  std::vector<ValueId> owners_;
  std::vector<Stretch> stretches_;
  std::vector<uint32_t> starts_;  // by BlockId, into stretches_, and then its end
  std::vector<BlockId> of_values_;
  uint32_t moment_count_ = 0;
  bool is_complete_ = true;
};

// Blocks by the formula of their bytes, of which even a deep model has few.
struct BlockSizes {
  struct Formula {
    int64_t bits;            // of an element, times the constant dimensions; it stops at INT64_MAX
    std::vector<Expr> dims;  // the others
    bool is_read = false;    // some block of it is
  };
  // The first formula is of blocks whose size is unknown.
  static constexpr uint32_t kUnknown = 0;

  // The analysis is the timeline's, or another of the same graph.
  BlockSizes(const Analysis& analysis, const Timeline& timeline, const Blocks& blocks);

  std::vector<Formula> formulas;
  std::vector<uint32_t> of_blocks;
};

// The most bytes that a formula takes, with its dimensions in these cells. One that has no value is of a region that
// does not run, and takes none. It is kLeftToRuntime without a bound, and INT64_MAX if an exact size overflows.
inline int64_t block_bytes(int64_t bits, std::span<const Slot> dims, const Interval* cells) {
  bool is_bounded = true, is_certain = true, overflowed = bits == INT64_MAX;
  for (const Slot dim : dims) {
    const Interval size = cells[dim];
    if (size == kOverflowed) {
      is_bounded = false;
      continue;
    }
    if (size.upper <= 0) return 0;
    is_certain &= is_exact(size);
    is_bounded &= is_exact(size) || size.has_upper();
    overflowed |= __builtin_mul_overflow(bits, size.upper, &bits);
  }
  if (!is_bounded || (overflowed && !is_certain)) return kLeftToRuntime;
  return overflowed ? INT64_MAX : bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

// Of two numbers that are not negative. It stops at INT64_MAX.
inline int64_t capped_sum(int64_t a, int64_t b) {
  return static_cast<int64_t>(std::min<uint64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b), INT64_MAX));
}

// The room that a result of block_bytes takes in an arena.
inline int64_t padded_bytes(int64_t bytes, int64_t alignment) {
  if (bytes > INT64_MAX - alignment) return INT64_MAX;
  return bytes < 0 ? 0 : (bytes + alignment - 1) & -alignment;
}

}  // namespace symshape::core
