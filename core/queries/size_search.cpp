#include "core/queries/size_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/base/limits.hpp"

namespace symshape::core {

SizeSpace::Search::Search(SizeSpace& space, Goal goal, const Measure& measure, const Box& limits, Box& box,
                          std::span<const int64_t> targets)
    : space_(space), goal_(goal), measure_(measure), limits_(limits), box_(box), targets_(targets) {
  std::set<size_t> groups;
  for (const Compiler::Parameter entry : measure.evaluator.parameters()) {
    groups.insert(space.group_of_[entry.symbol]);
    measured_.push_back(entry.symbol);
  }
  for (const size_t index : groups) {
    const Group& group = space.groups_[index];
    for (const Cond condition : group.conditions) conditions_.push_back({condition, measure.evaluator.add(condition)});
    for (const SymbolId symbol : group.symbols) {
      symbols_.push_back({symbol, measure.evaluator.add(space.analysis_.symbols[symbol].expr)});
      if (space.definitions_.contains(symbol)) continue;
      place_in_free_.emplace(symbol, free_.size());
      free_.push_back(symbol);
    }
  }
}

std::optional<Extreme> SizeSpace::Search::run() {
  constexpr size_t kCostOfVisit = 20;
  for (const SymbolId symbol : free_) root_.push_back(limits_[symbol]);
  if (space_.is_empty_ || !tighten(root_)) return std::nullopt;
  for (int64_t Interval::*end : {&Interval::lower, &Interval::upper}) {
    Ranges corner = root_;
    for (Interval& range : corner) range = {range.*end, range.*end};
    if (targets_.empty()) assess(std::move(corner));
  }
  keep(assess(root_));

  const size_t cost = measure_.cost + measure_.evaluator.program().cell_count() + kCostOfVisit;
  const size_t most_runs = std::max(space_.allowance_ / cost, kLeastSearchRuns);
  while (can_improve() && runs_ < most_runs) {
    std::optional<Part> part = pending_.top();
    pending_.pop();
    // Until there is a point to beat, it follows the better half down, since going by score alone may never reach one.
    do {
      part = split(*part);
    } while (part && best_at_.empty() && runs_ < most_runs);
    keep(std::move(part));
  }
  space_.work_done_ += runs_ * cost;
  if (can_improve()) {
    space_.allowance_ = std::max(space_.allowance_ / 2, kLeastSearchSteps);
    undecided_ = std::max(pending_.top().score, undecided_.value_or(pending_.top().score));
  }
  if (undecided_ && beats_best(*undecided_)) return Extreme{unscored(*undecided_), false, {}, best_reading_};
  if (best_at_.empty()) return std::nullopt;
  return Extreme{unscored(best_), is_exact(best_reading_), {}, best_reading_};
}

bool SizeSpace::Search::write_best(Box& sizes) const {
  for (size_t i = 0; i + 1 < best_at_.size(); ++i) sizes[symbols_[i].symbol] = best_at_[i];
  return !best_at_.empty();
}

int64_t SizeSpace::Search::unscored(Wide score) const {
  return static_cast<int64_t>(goal_ == Goal::greatest ? score : -score);
}

int64_t SizeSpace::Search::aim(size_t symbol) const {
  if (!targets_.empty()) return targets_[free_[symbol]];
  return goal_ == Goal::greatest ? INT64_MAX : INT64_MIN;
}

// Moves each range's ends to values that the symbol can take. False if there are none.
bool SizeSpace::Search::tighten(Ranges& ranges) const {
  for (size_t i = 0; i < free_.size(); ++i) {
    const IntegerSet& domain = space_.solver_.domain(free_[i]);
    const std::optional<int64_t> first = domain.first_from(ranges[i].lower), last = domain.last_to(ranges[i].upper);
    if (!first || !last || *first > *last) return false;
    ranges[i] = {*first, *last};
  }
  return true;
}

// After a run: a condition that fails, or a symbol that leaves its limits. A point must do better than not fail.
std::optional<Expr> SizeSpace::Search::obstacle(bool is_point) const {
  const Evaluator& cells = measure_.evaluator;
  for (const auto& [condition, slot] : conditions_) {
    const bool is_unproved = cells[slot] == kOverflowed || (condition == space_.sure_ && !is_true(cells[slot]));
    if (is_unmet(cells[slot]) || (is_point && is_unproved)) return condition;
  }
  for (const auto& [symbol, slot] : symbols_) {
    if (intersect(cells[slot], limits_[symbol]).empty()) return space_.analysis_.symbols[symbol].expr;
  }
  return std::nullopt;
}

// Nothing if it holds no sizes of the space. A point that beats the best so far takes its place.
std::optional<SizeSpace::Search::Part> SizeSpace::Search::assess(Ranges ranges) {
  ++runs_;
  if (!tighten(ranges)) return std::nullopt;
  Evaluator& cells = measure_.evaluator;
  for (size_t i = 0; i < free_.size(); ++i) box_[free_[i]] = ranges[i];
  cells.run(box_);
  if (obstacle(false)) return std::nullopt;
  const Interval reading = measure_.read();
  const Interval value = intersect(reading == kOverflowed ? Interval{} : reading, measure_.known);
  if (value.empty()) return std::nullopt;
  const Wide score = goal_ == Goal::greatest ? Wide{value.upper} : -Wide{value.lower};
  if (beats_best(score) && std::ranges::all_of(ranges, is_exact) && !obstacle(true)) {
    best_ = score;
    best_reading_ = reading;
    best_at_.clear();
    for (const Compiler::Parameter entry : symbols_) best_at_.push_back(cells[entry.slot]);
    best_at_.emplace_back();
  }
  return Part{score, runs_, std::move(ranges)};
}

// Gives what is in its way, if anything.
std::optional<Expr> SizeSpace::Search::try_guess(Ranges ranges) {
  for (size_t i = 0; i < free_.size(); ++i) {
    const int64_t wanted = std::clamp(aim(i), ranges[i].lower, ranges[i].upper);
    const IntegerSet& domain = space_.solver_.domain(free_[i]);
    const int64_t below = domain.last_to(wanted).value_or(wanted), above = domain.first_from(wanted).value_or(wanted);
    const int64_t guess = Wide{wanted} - below < Wide{above} - wanted ? below : above;
    ranges[i] = {guess, guess};
  }
  assess(std::move(ranges));
  return obstacle(true);
}

void SizeSpace::Search::keep(std::optional<Part> part) {
  if (part && beats_best(part->score)) pending_.push(std::move(*part));
}

// As places in free_: those that have been split least, and can be split.
std::vector<size_t> SizeSpace::Search::widest(const Part& part, std::span<const SymbolId> among, size_t most) const {
  std::vector<size_t> places;
  for (const SymbolId symbol : among) {
    const size_t place = place_in_free_.at(symbol);
    if (!is_exact(part.ranges[place])) places.push_back(place);
  }
  const auto width = [](Interval range) { return static_cast<double>(Wide{range.upper} - range.lower); };
  std::ranges::stable_sort(places, std::greater(), [&](size_t i) { return width(part.ranges[i]) / width(root_[i]); });
  places.resize(std::min(places.size(), most));
  return places;
}

// The half that is likelier to hold the extreme comes last.
SizeSpace::Search::Halves SizeSpace::Search::halve(const Part& part, size_t symbol) {
  const Interval range = part.ranges[symbol];
  const int64_t target = aim(symbol);
  int64_t cut = std::midpoint(range.lower, range.upper);
  if (!targets_.empty() && range.lower < target && target < range.upper) {
    cut = target;
  } else if (!targets_.empty()) {
    // What is sought is usually close to its target, so a wide range is cut by orders of magnitude.
    const auto distance = [&](int64_t size) { return std::abs(static_cast<double>(Wide{size} - target)); };
    const auto [near, far] = std::minmax({distance(range.lower), distance(range.upper)});
    const auto step = static_cast<int64_t>(std::sqrt((near + 1) * far) - near);
    if (far > 16 * (near + 1)) cut = target <= range.lower ? range.lower + step : range.upper - step;
  }
  Ranges low = part.ranges, high = part.ranges;
  low[symbol].upper = cut;
  high[symbol].lower = cut + 1;
  if (target <= cut) low.swap(high);
  return {assess(std::move(low)), assess(std::move(high))};
}

// Keeps the worse half and gives the better. Splitting a symbol that changes nothing only doubles the work. So this
// tries a few, and takes one that rules a half out, or else one that lowers a half's score.
std::optional<SizeSpace::Search::Part> SizeSpace::Search::split(const Part& part) {
  constexpr size_t kMostTried = 8;
  const std::optional<Expr> in_the_way = try_guess(part.ranges);
  if (!beats_best(part.score)) return std::nullopt;
  std::vector<size_t> symbols;
  if (in_the_way) symbols = widest(part, space_.free_symbols_behind(*in_the_way), kMostTried / 2);
  if (!in_the_way || (!symbols.empty() && targets_.empty() && !best_at_.empty())) {
    for (const size_t symbol : widest(part, measured_, kMostTried - symbols.size())) {
      if (std::ranges::find(symbols, symbol) == symbols.end()) symbols.push_back(symbol);
    }
  }
  if (symbols.empty() && in_the_way) undecided_ = std::max(part.score, undecided_.value_or(part.score));

  Halves chosen;
  int most_gained = -1;
  for (const size_t symbol : symbols) {
    Halves halves = halve(part, symbol);
    const bool rules_out = !halves[0] || !halves[1];
    const int gained = rules_out ? 2 : std::min(halves[0]->score, halves[1]->score) < part.score ? 1 : 0;
    if (gained > most_gained) chosen = std::move(halves);
    most_gained = std::max(most_gained, gained);
    if (rules_out) break;
  }
  if (chosen[1] < chosen[0]) chosen[0].swap(chosen[1]);
  keep(std::move(chosen[0]));
  return std::move(chosen[1]);
}

}  // namespace symshape::core
