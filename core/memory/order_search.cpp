#include "core/memory/order_search.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>
#include <utility>

#include "core/memory/packing.hpp"
#include "core/queries/size_space.hpp"

namespace symshape::core {
namespace {

constexpr int kSizeSamples = 96;
constexpr size_t kSamplingSteps = 2'000'000;  // of compiled programs, to move samples to sizes that work
constexpr size_t kMostOrders = 12;
constexpr double kTolerableWaste = 0.002;  // of the live peak
constexpr int kPassesPerSample = 18;
// All the passes together place this many blocks, or make the least count of passes.
constexpr int64_t kPlacements = 300'000;
constexpr int64_t kLeastPasses = 4;

// Draws input sizes such as requests have: evenly on a log scale, with a batch that is mostly small.
class SizeSampler {
 public:
  explicit SizeSampler(const Analysis& analysis)
      : analysis_(analysis), algebra_(analysis.algebra), space_(analysis, algebra_) {}

  Box next() {
    const Box& hull = space_.hull();
    // Each sample has a scale, since the sides of an image are alike.
    const int scale = static_cast<int>(random_() % 8 == 0 ? random_() % 18 : 2 + random_() % 9);
    const bool are_alike = random_() % 2 == 0;
    std::vector<int64_t> targets;
    for (SymbolId id = 0; id < hull.size(); ++id) {
      const Symbol& symbol = analysis_.symbols[id];
      const bool is_batch = symbol.position == 0 && analysis_.inputs[symbol.input]->dims.size() > 1;
      int bits = are_alike ? scale : static_cast<int>(random_() % (scale + 2));
      if (is_batch && random_() % 4 != 0) bits = static_cast<int>(random_() % 3);
      const int64_t size = (int64_t{1} << bits) + static_cast<int64_t>(random_() % (uint64_t{1} << bits));
      targets.push_back(std::max(std::min(size, hull[id].upper), hull[id].lower));
    }
    if (std::exchange(is_first_, false)) {
      for (SymbolId id = 0; id < hull.size(); ++id) {
        if (analysis_.symbols[id].is_stated && hull[id].has_upper()) targets[id] = hull[id].upper;
      }
    }
    if (space_.work_done() < kSamplingSteps) {
      if (std::optional<Box> valid = space_.nearest(targets, hull).sizes) return *std::move(valid);
    }
    // Multiples of a power of two are the likeliest to work.
    Box box;
    for (const int64_t target : targets) {
      box.push_back(
          point_at(target > 0 ? static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(target))) : target));
    }
    return box;
  }

 private:
  const Analysis& analysis_;
  Algebra algebra_;
  SizeSpace space_;
  std::mt19937 random_;
  bool is_first_ = true;
};

// The room that each formula takes, at each of some distinct sizes.
std::vector<std::vector<int64_t>> sampled_room(const Analysis& analysis, const BlockSizes& sizes, int64_t alignment) {
  Evaluator evaluator(analysis, analysis.algebra);
  std::vector<std::vector<Slot>> dims;
  for (const BlockSizes::Formula& formula : sizes.formulas) {
    dims.emplace_back();
    for (const Expr dim : formula.dims) dims.back().push_back(evaluator.add(dim));
  }
  std::optional<SizeSampler> sampler;
  if (!evaluator.parameters().empty()) sampler.emplace(analysis);
  std::vector<std::vector<int64_t>> samples;
  for (int i = 0; i < (sampler ? kSizeSamples : 1); ++i) {
    evaluator.run(sampler ? sampler->next() : Box{});
    std::vector<int64_t> room{0};
    for (size_t formula = 1; formula < dims.size(); ++formula) {
      const int64_t bytes = block_bytes(sizes.formulas[formula].bits, dims[formula], evaluator.cells().data());
      // A block that is empty here must still get a sensible place.
      room.push_back(std::max(padded_bytes(bytes, alignment), alignment));
    }
    if (std::ranges::find(samples, room) == samples.end()) samples.push_back(std::move(room));
  }
  return samples;
}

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
      const Packing packing =
          pack_blocks(blocks_, block_sizes(sample), capped_sum(live_[sample], slack), static_cast<int>(passes));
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
