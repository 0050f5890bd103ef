#include "core/queries/nearest.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/base/limits.hpp"

namespace symshape::core {

NearestSearch::NearestSearch(const Analysis& analysis) : analysis_(analysis), evaluator_(analysis, analysis.algebra) {
  const InputSymbols symbols_in(analysis);
  for (const Cond condition : deciding_conditions(analysis)) {
    conditions_.push_back({evaluator_.add(condition), symbols_in(condition)});
  }
}

std::vector<Nearest> NearestSearch::around(const Box& request, std::span<const SymbolId> suspects) {
  std::vector<Nearest> best;
  size_t most_mended = 0;  // 0 for none, and otherwise 1 more than the conditions that hold afterwards
  for (const SymbolId symbol : suspects) {
    const std::vector<Slot> needed = needed_of(request, {&symbol, 1});
    const Nearest nearest = search(request, {&symbol, 1}, needed);
    const size_t mended = nearest.below || nearest.above ? needed.size() + 1 : 0;
    if (mended > most_mended) best.clear();
    most_mended = std::max(most_mended, mended);
    if (mended == most_mended) best.push_back(nearest);
  }
  return best;
}

std::optional<std::pair<std::vector<SymbolId>, int64_t>> NearestSearch::together(const Box& request, SymbolId suspect) {
  std::set<SymbolId> equals;
  for (const Condition& condition : conditions_) {
    if (!std::ranges::binary_search(condition.symbols, suspect)) continue;
    for (const SymbolId symbol : condition.symbols) {
      if (request[symbol] == request[suspect]) equals.insert(symbol);
    }
  }
  if (equals.size() < 2) return std::nullopt;
  const std::vector<SymbolId> symbols(equals.begin(), equals.end());
  const auto [first, below, above] = search(request, symbols, needed_of(request, symbols));
  if (!below && !above) return std::nullopt;
  const Wide given = request[first].lower;
  return std::pair(symbols, !above || (below && given - *below < *above - given) ? *below : *above);
}

std::vector<Slot> NearestSearch::needed_of(const Box& request, std::span<const SymbolId> symbols) {
  evaluator_.run(request);
  std::vector<Slot> needed;
  for (const Condition& condition : conditions_) {
    const bool has_part = std::ranges::find_first_of(condition.symbols, symbols) != condition.symbols.end();
    if (has_part || !is_unmet(evaluator_[condition.slot])) needed.push_back(condition.slot);
  }
  return needed;
}

Nearest NearestSearch::search(const Box& request, std::span<const SymbolId> symbols, std::span<const Slot> needed) {
  Interval range;
  for (const SymbolId symbol : symbols) range = intersect(range, analysis_.symbols[symbol].range);
  const int64_t given = request[symbols[0]].lower;
  Nearest nearest{symbols[0]};
  if (given > range.lower) {
    nearest.below =
        first_valid(request, symbols, {range.lower, std::min(given - 1, range.upper)}, End::highest, needed);
  }
  if (given < range.upper) {
    nearest.above = first_valid(request, symbols, {std::max(given + 1, range.lower), range.upper}, End::lowest, needed);
  }
  return nearest;
}

// Bisects, so a far limit costs a few dozen runs; residues cost about two for each size that is passed over.
std::optional<int64_t> NearestSearch::first_valid(Box box, std::span<const SymbolId> symbols, Interval among, End end,
                                                  std::span<const Slot> needed) {
  std::vector<Interval> pending{among};
  for (int64_t runs = 0; runs < kMaxNearestRuns && !pending.empty(); ++runs) {
    const Interval part = pending.back();
    pending.pop_back();
    for (const SymbolId symbol : symbols) box[symbol] = part;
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
