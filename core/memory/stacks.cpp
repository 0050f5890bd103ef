#include "core/memory/stacks.hpp"

#include <algorithm>
#include <functional>

#include "core/base/interrupt.hpp"

namespace symshape::core {

StackBuilder::Stack StackBuilder::add(const StackingOrder& order) {
  stop_if_asked();
  Stack stack{std::vector<uint32_t>(blocks_.count()), 0};
  // The topmost level from each of these moments on. A block hides what it rests on, so the work is near linear.
  std::map<uint32_t, uint32_t> skyline{{0, 0}};
  const auto split_at = [&](uint32_t moment) {
    const auto after = skyline.upper_bound(moment);
    return skyline.try_emplace(after, moment, std::prev(after)->second);
  };
  std::vector<uint32_t> beneath;
  for (const BlockId block : order) {
    beneath.clear();
    for (const Blocks::Stretch stretch : blocks_.stretches(block)) {
      const auto first = split_at(stretch.first), end = split_at(stretch.last + 1);
      for (auto part = first; part != end; ++part) beneath.push_back(part->second);
      skyline.erase(std::next(first), end);
    }
    stack.tops[block] = level_on(beneath, formula_of_block_[block]);
    for (const Blocks::Stretch stretch : blocks_.stretches(block)) skyline[stretch.first] = stack.tops[block];
  }
  beneath.clear();
  for (const auto& [moment, level] : skyline) beneath.push_back(level);
  stack.summit = level_on(beneath, BlockSizes::kUnknown);
  return stack;
}

uint32_t StackBuilder::level_on(std::vector<uint32_t>& beneath, uint32_t formula) {
  constexpr int kProofSteps = 24;
  std::ranges::sort(beneath, std::greater());
  beneath.erase(std::unique(beneath.begin(), beneath.end()), beneath.end());
  Level level{beneath[0], 0, formula};
  for (const uint32_t other : std::span(beneath).subspan(1)) {
    const auto is_under = [&](uint32_t high) {
      int steps_left = kProofSteps;
      return never_exceeds(other, high, steps_left);
    };
    if (is_under(level.a) || is_under(level.b)) continue;
    if (level.b != 0) level.a = intern({level.a, level.b});
    level.b = other;
  }
  return intern(level);
}

uint32_t StackBuilder::intern(Level level) {
  const auto [entry, is_new] = known_.try_emplace(level, levels_.size());
  if (is_new) levels_.push_back(level);
  return entry->second;
}

// True only if that is so at all sizes.
bool StackBuilder::never_exceeds(uint32_t low, uint32_t high, int& steps_left) const {
  if (low == 0 || low == high) return true;
  if (high == 0 || --steps_left < 0) return false;
  const Level &x = levels_[low], &y = levels_[high];
  if (y.a == low || y.b == low) return true;
  const auto is_under_y = [&](uint32_t part) {
    return never_exceeds(part, y.a, steps_left) || never_exceeds(part, y.b, steps_left);
  };
  return (x.formula == y.formula && is_under_y(x.a) && is_under_y(x.b)) || is_under_y(low);
}

}  // namespace symshape::core
