#include "core/memory/arena_plan.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <string>
#include <unordered_set>
#include <utility>

#include "core/base/error.hpp"

namespace symshape::core {
namespace {

void add_distinct_moments(const Blocks& blocks, std::span<const uint32_t> formula_of_block, ArenaPlan& plan) {
  std::vector<std::vector<ArenaPlan::Change>> at_moments(blocks.moment_count() + 1);
  for (BlockId block = 0; block < blocks.count(); ++block) {
    if (formula_of_block[block] == BlockSizes::kUnknown) continue;
    for (const Blocks::Stretch stretch : blocks.stretches(block)) {
      at_moments[stretch.first].push_back({formula_of_block[block], 1});
      at_moments[stretch.last + 1].push_back({formula_of_block[block], -1});
    }
  }
  // A moment is known by the sum of a random number for each formula. No offset rests on that.
  std::vector<uint64_t> tags(plan.sizes.size());
  std::ranges::generate(tags, std::mt19937_64());
  uint64_t sum = 0;
  std::unordered_set<uint64_t> seen{sum};
  std::map<uint32_t, int32_t> pending;
  for (const std::vector<ArenaPlan::Change>& changes : at_moments) {
    for (const auto [formula, count] : changes) {
      sum += tags[formula] * static_cast<uint64_t>(count);
      pending[formula] += count;
      if (pending[formula] == 0) pending.erase(formula);
    }
    if (!seen.insert(sum).second) continue;
    for (const auto& [formula, count] : pending) plan.changes.push_back({formula, count});
    plan.moment_ends.push_back(plan.changes.size());
    pending.clear();
  }
}

// Constants that take the same room are one formula here.
std::vector<uint32_t> formulas_by_room(const BlockSizes& sizes, int64_t alignment) {
  std::map<int64_t, uint32_t> by_room;
  std::vector<uint32_t> formulas = sizes.of_blocks;
  for (uint32_t& id : formulas) {
    if (id == BlockSizes::kUnknown || !sizes.formulas[id].dims.empty()) continue;
    id = by_room.try_emplace(padded_bytes(block_bytes(sizes.formulas[id].bits, {}, nullptr), alignment), id)
             .first->second;
  }
  return formulas;
}

}  // namespace

int64_t checked_alignment(uint64_t alignment) {
  if (!std::has_single_bit(alignment) || alignment > uint64_t{1} << 30) {
    throw Error(Fault::bad_argument,
                "the alignment must be a power of two up to 2^30, not " + std::to_string(alignment));
  }
  return static_cast<int64_t>(alignment);
}

ArenaPlan::ArenaPlan(const Blocks& blocks, const BlockSizes& block_sizes, std::span<const Slot> slots,
                     std::span<const StackingOrder> orders, int64_t align_to)
    : alignment(align_to),
      is_complete(blocks.is_complete() && !block_sizes.formulas[BlockSizes::kUnknown].is_read),
      dims(slots.begin(), slots.end()) {
  uint32_t first = 0;
  for (const BlockSizes::Formula& formula : block_sizes.formulas) {
    sizes.push_back({formula.bits, first, static_cast<uint32_t>(formula.dims.size()), formula.is_read});
    first += sizes.back().count;
  }

  for (const BlockId block : blocks.of_values()) {
    formulas.push_back(block < blocks.count() ? block_sizes.of_blocks[block] : BlockSizes::kUnknown);
  }

  const std::vector<uint32_t> by_room = formulas_by_room(block_sizes, alignment);
  add_distinct_moments(blocks, by_room, *this);
  StackBuilder builder(blocks, by_room);
  for (const StackingOrder& order : orders) {
    const StackBuilder::Stack built = builder.add(order);
    Stack& stack = stacks.emplace_back(Stack{built.summit, static_cast<uint32_t>(builder.levels().size()), {}});
    stack.places.reserve(blocks.of_values().size());
    for (const BlockId block : blocks.of_values()) {
      if (block < blocks.count()) {
        stack.places.push_back(kFirstLevel + built.tops[block]);
      } else {
        stack.places.push_back(block == Blocks::kNoRoom ? kNoRoom : kRuntime);
      }
    }
  }
  levels = builder.levels();
}

ArenaTotals ArenaPlan::run(const Interval* cells, int64_t* scratch) const {
  int64_t* const bytes = scratch + 2 * value_count();
  int64_t* const room = bytes + sizes.size();
  int64_t* const places = room + sizes.size();
  int64_t* const heights = places + kFirstLevel;

  ArenaTotals totals{INT64_MAX, 0, is_complete};
  bytes[BlockSizes::kUnknown] = kLeftToRuntime;
  room[BlockSizes::kUnknown] = 0;
  for (size_t i = 1; i < sizes.size(); ++i) {
    bytes[i] = block_bytes(sizes[i].bits, {dims.data() + sizes[i].first, sizes[i].count}, cells);
    room[i] = padded_bytes(bytes[i], alignment);
    totals.is_complete &= bytes[i] >= 0 || !sizes[i].is_read;
  }

  // This can wrap only where every stack overflows.
  uint64_t live = 0, peak = 0;
  const Change* change = changes.data();
  for (const uint32_t end : moment_ends) {
    for (; change != changes.data() + end; ++change) {
      live += static_cast<uint64_t>(room[change->formula]) * static_cast<uint64_t>(change->count);
    }
    peak = std::max(peak, live);
  }
  totals.live_bytes = static_cast<int64_t>(std::min<uint64_t>(peak, INT64_MAX));

  heights[0] = 0;
  const Stack* best = stacks.data();
  size_t raised = 1;
  for (const Stack& stack : stacks) {
    raise_levels(levels.data(), std::exchange(raised, stack.level_count), stack.level_count, room, heights);
    if (heights[stack.summit] < totals.bytes) {
      totals.bytes = heights[stack.summit];
      best = &stack;
    }
    if (totals.bytes - totals.live_bytes <= totals.live_bytes / kNegligibleShare) break;
  }

  // Each level's height gives way to the offset of the blocks that end there.
  places[kNoRoom] = kNeedsNoRoom;
  places[kRuntime] = kLeftToRuntime;
  for (size_t i = 0, end = best->level_count; i < end; ++i) {
    const uint32_t formula = levels[i].formula;
    heights[i] = bytes[formula] < 0 ? kLeftToRuntime : heights[i] - room[formula];
  }
  std::ranges::transform(best->places, scratch, [places](uint32_t place) { return places[place]; });
  for (size_t i = 0; i < sizes.size(); ++i) bytes[i] = std::max<int64_t>(bytes[i], 0);
  std::ranges::transform(formulas, scratch + value_count(), [bytes](uint32_t formula) { return bytes[formula]; });
  return totals;
}

ArenaTotals ArenaPlan::leave_to_runtime(int64_t* scratch) const {
  std::ranges::transform(stacks[0].places, scratch,
                         [](uint32_t place) { return place == kNoRoom ? kNeedsNoRoom : kLeftToRuntime; });
  std::fill_n(scratch + value_count(), value_count(), 0);
  return {};
}

}  // namespace symshape::core
