#include "core/memory/order_search.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/memory/packing.hpp"
#include "core/memory/size_samples.hpp"

namespace symshape::core {
namespace {

constexpr size_t kMostOrders = 24;
constexpr double kTolerableWaste = 0.002;  // of the live peak
constexpr int kPassesPerSample = 20;
// All the passes together place this many blocks, or make the least count of passes.
constexpr int64_t kPlacements = 500'000;
constexpr int64_t kLeastPasses = 4;

class OrderSearch {
 public:
  OrderSearch(const Blocks& blocks, const BlockSizes& sizes, std::vector<std::vector<int64_t>> room)
      : blocks_(blocks), sizes_(sizes), room_(std::move(room)) {
    for (size_t sample = 0; sample < room_.size(); ++sample) {
      live_.push_back(std::max<int64_t>(blocks.live_peak(block_sizes(sample)), 1));
    }
  }

  std::vector<StackingOrder> run() && {
    gather_candidates();
    return choose();
  }

 private:
  struct Candidate {
    StackingOrder order;
    std::vector<double> waste;  // at each sample, as a share of the live peak
  };

  [[nodiscard]] std::vector<int64_t> block_sizes(size_t sample) const {
    std::vector<int64_t> sizes;
    sizes.reserve(blocks_.count());
    for (const uint32_t formula : sizes_.of_blocks) sizes.push_back(room_[sample][formula]);
    return sizes;
  }

  [[nodiscard]] Candidate candidate_from(const Packing& packing) const {
    Candidate candidate{StackingOrder(blocks_.count()), {}};
    std::iota(candidate.order.begin(), candidate.order.end(), 0);
    std::ranges::stable_sort(candidate.order, {}, [&](BlockId block) { return packing.offsets[block]; });
    StackBuilder builder(blocks_, sizes_.of_blocks);
    const uint32_t summit = builder.add(candidate.order).summit;
    std::vector<int64_t> heights(builder.levels().size());
    for (size_t sample = 0; sample < room_.size(); ++sample) {
      raise_levels(builder.levels().data(), 1, heights.size(), room_[sample].data(), heights.data());
      candidate.waste.push_back(static_cast<double>(heights[summit] - live_[sample]) /
                                static_cast<double>(live_[sample]));
    }
    return candidate;
  }

  // Each time for the sample that those so far serve worst.
  void gather_candidates() {
    int64_t passes_left = std::max(kPlacements / (blocks_.count() + 1), kLeastPasses);
    std::vector<double> waste(room_.size(), 1e30);
    while (passes_left > 0) {
      const size_t sample = std::ranges::max_element(waste) - waste.begin();
      if (waste[sample] <= kTolerableWaste) break;
      const auto slack = static_cast<int64_t>(static_cast<double>(live_[sample]) * kTolerableWaste);
      const int64_t passes = room_.size() == 1 ? passes_left : std::min<int64_t>(passes_left / 4 + 1, kPassesPerSample);
      const Packing packing = pack_blocks(blocks_, block_sizes(sample), capped_sum(live_[sample], slack),
                                          static_cast<int>(passes), static_cast<int>(candidates_.size()));
      passes_left -= packing.passes + 1;
      candidates_.push_back(candidate_from(packing));
      for (size_t i = 0; i < waste.size(); ++i) waste[i] = std::min(waste[i], candidates_.back().waste[i]);
      waste[sample] = 0;
    }
  }

  // Each time the one that saves most.
  std::vector<StackingOrder> choose() {
    std::vector<StackingOrder> chosen;
    std::vector<double> waste(room_.size(), 1e30);
    const auto total_with = [&](const Candidate& candidate) {
      double total = 0;
      for (size_t i = 0; i < waste.size(); ++i) total += std::min(waste[i], candidate.waste[i]);
      return total;
    };
    while (chosen.size() < kMostOrders) {
      Candidate& best = *std::ranges::min_element(candidates_, {}, total_with);
      if (!chosen.empty() && std::accumulate(waste.begin(), waste.end(), 0.0) - total_with(best) <= kTolerableWaste)
        break;
      for (size_t i = 0; i < waste.size(); ++i) waste[i] = std::min(waste[i], best.waste[i]);
      chosen.push_back(std::move(best.order));
    }
    return chosen;
  }

  const Blocks& blocks_;
  const BlockSizes& sizes_;
  std::vector<std::vector<int64_t>> room_;  // by sample and formula
  std::vector<int64_t> live_;               // by sample
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<StackingOrder> search_orders(const Analysis& analysis, const Blocks& blocks, const BlockSizes& sizes,
                                         int64_t alignment) {
  return OrderSearch(blocks, sizes, sampled_room(analysis, sizes, alignment)).run();
}

}  // namespace symshape::core
