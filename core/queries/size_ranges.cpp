// Intervals bound every size at once from outside, and each point of the space that is found bounds them all from
// inside. Only a size whose two bounds differ needs a search of its own, and the point that it finds often settles
// many others.
#include "core/queries/size_ranges.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

class SizeRanger {
 public:
  SizeRanger(SizeSpace& space, std::span<const Expr> sizes, std::optional<Box> witness)
      : space_(space),
        all_(space.evaluator()),
        witness_(std::move(witness)),
        has_open_range_(space.hull() != SizeSpace::capped(space.hull())) {
    std::unordered_map<uint32_t, size_t> places;
    for (const Expr size : sizes) {
      const Expr simplest = space.solver().simplify(size);
      const auto [place, is_new] = places.try_emplace(simplest.id, entries_.size());
      if (is_new) entries_.push_back({size, all_.add(size), space.solver().bounds(size)});
      entry_of_.push_back(place->second);
    }
  }

  std::vector<SizeRange> run() && {
    bound_from_outside();
    if (witness_) {
      observe(*witness_);
      std::vector<int64_t> top;
      for (const Interval range : SizeSpace::capped(space_.hull())) top.push_back(range.upper);
      if (const std::optional<Box> large = space_.nearest(top, space_.hull()).sizes) observe(*large);
    }
    most_work_ = space_.work_done() + kRangeSteps + kRangeStepsPerCell * all_.program().cell_count();
    std::vector<SizeRange> distinct, ranges;
    distinct.reserve(entries_.size());
    for (const Entry& entry : entries_) distinct.push_back(range_of(entry));
    ranges.reserve(entry_of_.size());
    for (const size_t entry : entry_of_) ranges.push_back(distinct[entry]);
    return ranges;
  }

 private:
  struct Entry {
    Expr size;
    Slot slot;
    Interval outer;
    int64_t most_within_half = INT64_MAX;  // while no size passes half of kUnstatedLimit
    std::optional<Extreme> least{};        // of the points so far
    std::optional<Extreme> greatest{};
  };

  [[nodiscard]] Interval bounds(const Entry& entry) const {
    return all_[entry.slot].empty() ? entry.outer : intersect(entry.outer, all_[entry.slot]);
  }

  void bound_from_outside() {
    all_.run(space_.hull());
    for (Entry& entry : entries_) entry.outer = bounds(entry);
    all_.run(SizeSpace::capped(space_.hull(), SizeSpace::kUnstatedLimit / 2));
    for (Entry& entry : entries_) entry.most_within_half = bounds(entry).upper;
  }

  void observe(const Box& point) {
    all_.run(point);
    for (Entry& entry : entries_) {
      const Interval reading = all_[entry.slot], value = bounds(entry);
      if (reading == kUndefined || value.empty()) continue;
      if (reading != kOverflowed && (!entry.least || value.lower < entry.least->bound)) {
        entry.least = {value.lower, is_exact(reading)};
      }
      if (!entry.greatest || value.upper > entry.greatest->bound) {
        entry.greatest = {value.upper, is_exact(reading), {}, reading};
      }
    }
  }

  // A point is worth trying on all sizes if finding it took about as long as that will.
  template <class Ask>
  std::optional<Extreme> searched(int64_t outer_bound, Ask ask) {
    const size_t before = space_.work_done();
    if (before > most_work_) return Extreme{outer_bound};
    std::optional<Extreme> found = ask();
    if (witness_ && found && found->at && space_.work_done() - before >= all_.program().cell_count()) {
      Box point = *found->at;
      for (SymbolId id = 0; id < point.size(); ++id) {
        if (!is_exact(point[id])) point[id] = (*witness_)[id];
      }
      observe(point);
    }
    return found;
  }

  std::optional<Extreme> least_of(const Entry& entry) {
    if (entry.least && entry.least->bound == entry.outer.lower) return entry.least;
    return searched(entry.outer.lower, [&] { return space_.extreme(Goal::least, entry.size, space_.hull()); });
  }

  std::optional<Extreme> greatest_of(const Entry& entry) {
    if (entry.greatest && entry.outer.has_upper() && entry.greatest->bound == entry.outer.upper) return entry.greatest;
    if (entry.greatest && !entry.outer.has_upper()) {
      const Extreme& seen = *entry.greatest;
      if (seen.bound == INT64_MAX) return Extreme{INT64_MAX, seen.reading == kOverflowed && has_open_range_};
      if (seen.bound > entry.most_within_half) return Extreme{INT64_MAX, seen.reached};
    }
    return searched(entry.outer.upper, [&] { return space_.greatest_or_unlimited(entry.size, space_.hull()); });
  }

  SizeRange range_of(const Entry& entry) {
    const std::optional<Extreme> least = least_of(entry), greatest = greatest_of(entry);
    // Only a formula in a region that does not run at these sizes has no value, or a negative one.
    if (!least || !greatest) return {0, 0, false};
    return {least->bound, greatest->bound == INT64_MAX ? std::nullopt : std::optional(greatest->bound),
            least->reached && greatest->reached};
  }

  SizeSpace& space_;
  Evaluator all_;
  std::optional<Box> witness_;
  bool has_open_range_;
  std::vector<Entry> entries_;    // one for each set of sizes that are equal throughout the space
  std::vector<size_t> entry_of_;  // by size
  size_t most_work_ = 0;
};

}  // namespace

std::vector<SizeRange> size_ranges(SizeSpace& space, std::span<const Expr> sizes, const std::optional<Box>& witness) {
  return SizeRanger(space, sizes, witness).run();
}

}  // namespace symshape::core
