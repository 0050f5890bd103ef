#include "core/memory/blocks.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

namespace symshape::core {

Blocks::Blocks(const Timeline& timeline) : of_values_(timeline.lives.size(), kRuntime) {
  std::vector<Activation> placed;
  std::vector<bool> begins(timeline.steps.size() + 1), ends(begins.size());
  for (const Activation& activation : timeline.activations) {
    if (activation.tensor == nullptr || timeline.lives[activation.owner].is_written_elsewhere) continue;
    placed.push_back(activation);
    begins[activation.first] = true;
    ends[activation.last] = true;
  }
  // A moment closes where a block ends, if one has begun since the last.
  std::vector<uint32_t> closed_before(begins.size() + 1);
  bool is_open = false;
  for (size_t step = 0; step < begins.size(); ++step) {
    is_open = is_open || begins[step];
    if (is_open && ends[step]) ++moment_count_;
    is_open = is_open && !ends[step];
    closed_before[step + 1] = moment_count_;
  }
  for (const Activation& activation : placed) {
    if (of_values_[activation.owner] == kRuntime) {
      of_values_[activation.owner] = count();
      owners_.push_back(activation.owner);
      starts_.push_back(stretches_.size());
    }
    stretches_.push_back({closed_before[activation.first], closed_before[activation.last + 1] - 1});
  }
  starts_.push_back(stretches_.size());

  for (ValueId id = 0; id < of_values_.size(); ++id) {
    const Life& life = timeline.lives[id];
    const Life& owner = timeline.lives[life.owner];
    const bool needs_room = owner.role != Life::Role::weight && owner.exists && !owner.is_list;
    of_values_[id] = needs_room ? of_values_[life.owner] : kNoRoom;
    is_complete_ &= of_values_[id] != kRuntime || !life.is_read;
  }
}

int64_t Blocks::live_peak(std::span<const int64_t> sizes) const {
  std::vector<Wide> changes(moment_count_ + 1);
  for (BlockId block = 0; block < count(); ++block) {
    for (const Stretch stretch : stretches(block)) {
      changes[stretch.first] += sizes[block];
      changes[stretch.last + 1] -= sizes[block];
    }
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  return static_cast<int64_t>(std::min<Wide>(std::ranges::max(changes), INT64_MAX));
}

BlockSizes::BlockSizes(const Analysis& analysis, const Timeline& timeline, const Blocks& blocks) : formulas(1) {
  std::map<std::pair<int64_t, std::vector<Expr>>, uint32_t> by_meaning;
  const auto intern = [&](Formula formula) {
    const auto [entry, is_new] = by_meaning.try_emplace({formula.bits, formula.dims}, formulas.size());
    if (is_new) formulas.push_back(std::move(formula));
    return entry->second;
  };
  const auto formula_of = [&](const Value& tensor) {
    Formula formula{symshape_dtype_describe(tensor.dtype).bits, {}};
    for (const Expr dim : tensor.dims) {
      const std::optional<int64_t> size = analysis.algebra.as_constant(dim);
      if (size) formula.bits = static_cast<int64_t>(std::clamp<Wide>(Wide{formula.bits} * *size, 0, INT64_MAX));
      if (!size) formula.dims.push_back(dim);
    }
    if (formula.bits == 0) formula.dims.clear();
    std::sort(formula.dims.begin(), formula.dims.end());
    return intern(std::move(formula));
  };
  std::unordered_map<const Value*, uint32_t> by_tensor{{nullptr, kUnknown}};
  for (BlockId block = 0; block < blocks.count(); ++block) {
    const Value* tensor = sized_tensor(analysis, timeline, blocks.owner(block));
    const auto [entry, is_new] = by_tensor.try_emplace(tensor);
    if (is_new) entry->second = formula_of(*tensor);
    const Life& life = timeline.lives[blocks.owner(block)];
    of_blocks.push_back(tensor == nullptr && life.is_only_from_zero ? intern({0, {}}) : entry->second);
    formulas[of_blocks.back()].is_read |= life.is_read;
  }
}

}  // namespace symshape::core
