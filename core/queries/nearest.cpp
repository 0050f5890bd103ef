#include "core/queries/nearest.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/limits.hpp"

namespace symshape::core {

NearestSearch::NearestSearch(const Analysis& analysis)
    : analysis_(analysis), evaluator_(analysis, analysis.algebra), conditions_(deciding_conditions(analysis)) {
  for (const Cond condition : conditions_) evaluator_.add(condition);
}

std::vector<Nearest> NearestSearch::around(const Box& request, std::span<const SymbolId> suspects) {
  struct Failure {
    Slot slot;
    std::vector<SymbolId> symbols;
  };
  std::vector<Slot> met;
  std::vector<Failure> failures;
  evaluator_.run(request);
  for (const Cond condition : conditions_) {
    const Slot slot = evaluator_.add(condition);
    if (is_unmet(evaluator_[slot])) {
      failures.push_back({slot, input_symbols_in(analysis_, condition)});
    } else {
      met.push_back(slot);
    }
  }

  std::vector<Nearest> best;
  size_t most_mended = 0;  // 0 for none, and otherwise 1 more than the conditions that hold afterwards
  for (const SymbolId symbol : suspects) {
    std::vector<Slot> needed = met;
    for (const Failure& failure : failures) {
      if (std::ranges::binary_search(failure.symbols, symbol)) needed.push_back(failure.slot);
    }
    const Interval range = analysis_.symbols[symbol].range;
    const int64_t given = request[symbol].lower;
    Box box = request;
    Nearest nearest{symbol};
    if (given > range.lower) {
      nearest.below = first_valid(box, symbol, {range.lower, std::min(given - 1, range.upper)}, End::highest, needed);
    }
    if (given < range.upper) {
      nearest.above = first_valid(box, symbol, {std::max(given + 1, range.lower), range.upper}, End::lowest, needed);
    }
    const size_t mended = nearest.below || nearest.above ? needed.size() + 1 : 0;
    if (mended > most_mended) best.clear();
    most_mended = std::max(most_mended, mended);
    if (mended == most_mended) best.push_back(nearest);
  }
  return best;
}

// Bisects, so a far limit costs a few dozen runs; residues cost about two for each size that is passed over.
std::optional<int64_t> NearestSearch::first_valid(Box& box, SymbolId symbol, Interval among, End end,
                                                  std::span<const Slot> needed) {
  constexpr int64_t kMostRuns = 4 * kMaxPeriod;
  std::vector<Interval> pending{among};
  for (int64_t runs = 0; runs < kMostRuns && !pending.empty(); ++runs) {
    const Interval part = pending.back();
    pending.pop_back();
    box[symbol] = part;
    evaluator_.run(box);
    const auto fails = [&](Slot slot) { return is_unmet(evaluator_[slot]) || evaluator_[slot] == kOverflowed; };
    if (std::ranges::any_of(needed, fails)) continue;
    if (is_exact(part)) return part.lower;
    const int64_t middle = std::midpoint(part.lower, part.upper);
    const Interval low{part.lower, middle}, high{middle + 1, part.upper};
    pending.push_back(end == End::lowest ? high : low);
    pending.push_back(end == End::lowest ? low : high);
  }
  return std::nullopt;
}

}  // namespace symshape::core
