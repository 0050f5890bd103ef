#include "core/memory/packing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include "core/base/interrupt.hpp"

namespace symshape::core {
namespace {

// Which bytes are taken at which moments, as a segment tree over the moments.
class Occupancy {
 public:
  explicit Occupancy(const Blocks& blocks)
      : blocks_(blocks),
        leaves_(std::bit_ceil(blocks.moment_count() + 1)),
        throughout_(2 * leaves_),
        at_times_(2 * leaves_) {}

  void clear() {
    for (Runs& runs : throughout_) runs.clear();
    for (Runs& runs : at_times_) runs.clear();
    gaps_left_ = kGapsPerBlock * int64_t{blocks_.count()};
  }

  int64_t lowest_gap(BlockId block, int64_t size) {
    cursors_.clear();
    const auto note = [&](const Runs& runs) {
      if (!runs.empty()) cursors_.emplace_back(runs);
    };
    for (const Blocks::Stretch stretch : blocks_.stretches(block)) {
      for_each_part(stretch, [&](size_t node) { note(at_times_[node]); });
      for (size_t a = (leaves_ + stretch.first) / 2, b = (leaves_ + stretch.last) / 2; a > 0; a /= 2, b /= 2) {
        note(throughout_[a]);
        if (b != a) note(throughout_[b]);
      }
    }
    int64_t offset = 0;
    for (bool has_moved = true; has_moved;) {
      has_moved = false;
      for (std::span<const Run>& runs : cursors_) {
        if (gaps_left_ <= 0 && !runs.empty()) offset = std::max(offset, std::exchange(runs, {}).back().end);
        for (; !runs.empty() && runs[0].start - size < offset; runs = runs.subspan(1), --gaps_left_) {
          has_moved |= runs[0].end > offset;
          offset = std::max(offset, runs[0].end);
        }
      }
    }
    return offset;
  }

  void take(BlockId block, int64_t start, int64_t end) {
    for (const Blocks::Stretch stretch : blocks_.stretches(block)) {
      for_each_part(stretch, [&](size_t node) {
        if (node < leaves_) add(throughout_[node], {start, end});
        while (node > 0 && add(at_times_[node], {start, end})) node /= 2;
      });
    }
  }

 private:
  // Once a pass has looked at this many for each block, the rest go on top, so that it cannot turn quadratic.
  static constexpr int64_t kGapsPerBlock = 256;

  struct Run {
    int64_t start;
    int64_t end;
  };
  using Runs = std::vector<Run>;  // in order, with gaps between them

  // Whether it was not there yet.
  static bool add(Runs& runs, Run run) {
    const auto first = std::ranges::lower_bound(runs, run.start, {}, &Run::end);
    auto last = first;
    while (last != runs.end() && last->start <= run.end) ++last;
    if (first == last) {
      runs.insert(first, run);
      return true;
    }
    if (first->start <= run.start && run.end <= first->end) return false;
    *first = {std::min(first->start, run.start), std::max(last[-1].end, run.end)};
    runs.erase(first + 1, last);
    return true;
  }

  // The fewest nodes that make up the stretch.
  template <class Visit>
  void for_each_part(Blocks::Stretch stretch, Visit visit) const {
    for (size_t a = leaves_ + stretch.first, b = leaves_ + stretch.last + 1; a < b; a /= 2, b /= 2) {
      if (a % 2 == 1) visit(a++);
      if (b % 2 == 1) visit(--b);
    }
  }

  const Blocks& blocks_;
  size_t leaves_;
  std::vector<Runs> throughout_;  // by inner node: of the blocks that it is a part of
  std::vector<Runs> at_times_;    // by node: of those, and of all below it
  std::vector<std::span<const Run>> cursors_;
  int64_t gaps_left_ = 0;
};

class Packer {
 public:
  Packer(const Blocks& blocks, std::span<const int64_t> sizes)
      : blocks_(blocks), sizes_(sizes), live_(blocks.live_peak(sizes)), taken_(blocks), turns_(blocks.count()) {
    current_.offsets.resize(blocks.count());
  }

  Packing run(int64_t good_enough, int most_passes, int attempt) && {
    random_.seed(attempt + 1);
    Packing best;
    int pass = 0;
    for (; pass == 0 || (pass < most_passes && best.height > std::max(good_enough, live_)); ++pass) {
      stop_if_asked();
      if (pass % kPassesPerStart == 0) {
        start_afresh(2 * attempt + pass / kPassesPerStart);
      } else {
        hurry_the_highest();
      }
      place_in_turn();
      if (pass == 0 || current_.height < best.height) best = current_;
    }
    best.passes = pass;
    return best;
  }

 private:
  static constexpr int kPassesPerStart = 4;
  static constexpr int kKindsOfStart = 5;

  // From 0 up to 1.
  double random_share() { return static_cast<double>(random_() % 1024) / 1024; }

  void start_afresh(int start) {
    constexpr double kFirstOfAll = 1e6;
    std::vector<std::pair<double, double>> keys;
    for (BlockId block = 0; block < blocks_.count(); ++block) {
      const uint32_t first = blocks_.stretches(block).front().first, last = blocks_.stretches(block).back().last;
      const double length = last - first + 1;
      // Inputs and outputs, such as a decoder's caches, pack well among themselves.
      const bool is_at_an_end = first == 0 || last + 1 == blocks_.moment_count();
      const auto size = static_cast<double>(sizes_[block]);
      const std::array<double, kKindsOfStart> ranks{size, length, is_at_an_end ? kFirstOfAll * size : size,
                                                    size * length, size * std::sqrt(length)};
      const double luck = start / kKindsOfStart % 2 == 0 ? 1 : 1 + 2 * random_share();
      keys.emplace_back(-ranks[start % kKindsOfStart] * luck, -size * length);
    }
    std::iota(turns_.begin(), turns_.end(), 0);
    std::ranges::stable_sort(turns_, {}, [&](BlockId block) { return keys[block]; });
  }

  void hurry_the_highest() {
    const double tolerated = static_cast<double>(current_.height - live_) * random_share();
    const double most_kept = random_() % 3 == 0 ? 0 : 0.5;  // of its place in the queue
    std::vector<double> turn_of(blocks_.count());
    for (size_t turn = 0; turn < turns_.size(); ++turn) {
      const bool is_too_high = static_cast<double>(top_of(turns_[turn]) - live_) > tolerated;
      turn_of[turns_[turn]] = static_cast<double>(turn) * (is_too_high ? random_share() * most_kept : 1);
    }
    std::ranges::stable_sort(turns_, {}, [&](BlockId block) { return turn_of[block]; });
  }

  void place_in_turn() {
    taken_.clear();
    current_.height = 0;
    for (const BlockId block : turns_) {
      if (sizes_[block] == 0) continue;
      current_.offsets[block] = taken_.lowest_gap(block, sizes_[block]);
      taken_.take(block, current_.offsets[block], top_of(block));
      current_.height = std::max(current_.height, top_of(block));
    }
  }

  [[nodiscard]] int64_t top_of(BlockId block) const { return capped_sum(current_.offsets[block], sizes_[block]); }

  const Blocks& blocks_;
  std::span<const int64_t> sizes_;
  int64_t live_;
  Occupancy taken_;
  std::vector<BlockId> turns_;
  Packing current_;
  std::mt19937 random_;
};

}  // namespace

Packing pack_blocks(const Blocks& blocks, std::span<const int64_t> sizes, int64_t good_enough, int most_passes,
                    int attempt) {
  return Packer(blocks, sizes).run(good_enough, most_passes, attempt);
}

}  // namespace symshape::core
