#include "core/queries/size_space.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "core/base/checked.hpp"

namespace symshape::core {
namespace {

// Each search that runs out halves the allowance of the next, so that many hard formulas cannot add up to a hang.
constexpr size_t kFirstAllowance = 2'000'000;
constexpr size_t kLeastAllowance = 20'000;
constexpr size_t kLeastRuns = 500;

}  // namespace

// Always maximises a score, which is the measure or its negation.
class SizeSpace::Search {
 public:
  Search(SizeSpace& space, Goal goal, const Measure& measure, const Box& limits)
      : space_(space), goal_(goal), measure_(measure), limits_(limits), box_(limits) {
    std::set<size_t> groups;
    for (const Compiler::Parameter entry : measure.evaluator.parameters()) groups.insert(space.group_of_[entry.symbol]);
    for (const size_t index : groups) {
      const Group& group = space.groups_[index];
      for (const Cond condition : group.conditions) conditions_.push_back(measure.evaluator.add(condition));
      for (const SymbolId symbol : group.symbols) {
        symbols_.push_back({symbol, measure.evaluator.add(space.analysis_.symbols[symbol].expr)});
        if (!space.definitions_.contains(symbol)) free_.push_back(symbol);
      }
    }
  }

  std::optional<Extreme> run() && {
    for (const SymbolId symbol : free_) root_.push_back(limits_[symbol]);
    if (!tighten(root_)) return std::nullopt;
    for (int64_t Interval::*end : {&Interval::lower, &Interval::upper}) {
      std::vector<Interval> corner = root_;
      for (Interval& range : corner) range = {range.*end, range.*end};
      assess(std::move(corner));
    }
    keep(assess(root_));

    const size_t cost = measure_.cost + measure_.evaluator.program().cell_count() + kCostOfVisit;
    const size_t most_runs = std::max(space_.allowance_ / cost, kLeastRuns);
    while (can_improve() && runs_ < most_runs) split_best();
    if (can_improve()) {
      space_.allowance_ = std::max(space_.allowance_ / 2, kLeastAllowance);
      return Extreme{unscored(pending_.top().score), false, std::move(best_at_)};
    }
    return best_at_ ? std::optional(Extreme{unscored(best_), best_is_exact_, std::move(best_at_)}) : std::nullopt;
  }

 private:
  static constexpr size_t kCostOfVisit = 20;
  static constexpr size_t kMostTried = 8;

  struct Part {
    Wide score;    // the most that it can hold
    size_t order;  // among equals the newest is split first, which reaches a point soonest
    std::vector<Interval> ranges;
    bool operator<(const Part& other) const { return std::tie(score, order) < std::tie(other.score, other.order); }
  };
  using Halves = std::array<std::optional<Part>, 2>;

  [[nodiscard]] int64_t unscored(Wide score) const {
    return static_cast<int64_t>(goal_ == Goal::greatest ? score : -score);
  }
  [[nodiscard]] bool beats_best(Wide score) const { return !best_at_ || score > best_; }
  [[nodiscard]] bool can_improve() const { return !pending_.empty() && beats_best(pending_.top().score); }

  // Moves each range's ends to values that the symbol can take. False if there are none.
  bool tighten(std::vector<Interval>& ranges) const {
    for (size_t i = 0; i < free_.size(); ++i) {
      const IntegerSet& domain = space_.solver_.domain(free_[i]);
      const std::optional<int64_t> first = domain.first_from(ranges[i].lower), last = domain.last_to(ranges[i].upper);
      if (!first || !last || *first > *last) return false;
      ranges[i] = {*first, *last};
    }
    return true;
  }

  // Nothing if it holds no valid sizes. A point that beats the best so far takes its place.
  std::optional<Part> assess(std::vector<Interval> ranges) {
    ++runs_;
    if (!tighten(ranges)) return std::nullopt;
    Evaluator& cells = measure_.evaluator;
    for (size_t i = 0; i < free_.size(); ++i) box_[free_[i]] = ranges[i];
    cells.run(box_);
    if (std::ranges::any_of(conditions_, [&](Slot slot) { return is_unmet(cells[slot]); })) return std::nullopt;
    for (const Compiler::Parameter entry : symbols_) {
      if (intersect(cells[entry.slot], limits_[entry.symbol]).empty()) return std::nullopt;
    }
    const Interval reading = measure_.read();
    const Interval value = intersect(reading == kOverflowed ? Interval{} : reading, measure_.known);
    if (value.empty()) return std::nullopt;
    const Wide score = goal_ == Goal::greatest ? Wide{value.upper} : -Wide{value.lower};
    if (beats_best(score) && std::ranges::all_of(ranges, is_exact)) {
      best_ = score;
      best_is_exact_ = is_exact(reading);
      best_at_ = box_;
      for (const Compiler::Parameter entry : symbols_) (*best_at_)[entry.symbol] = cells[entry.slot];
    }
    return Part{score, runs_, std::move(ranges)};
  }

  void keep(std::optional<Part> part) {
    if (part && beats_best(part->score)) pending_.push(std::move(*part));
  }

  // The half that is likelier to hold the extreme comes last.
  Halves halve(const Part& part, size_t symbol) {
    std::vector<Interval> low = part.ranges, high = part.ranges;
    low[symbol].upper = std::midpoint(low[symbol].lower, low[symbol].upper);
    high[symbol].lower = low[symbol].upper + 1;
    if (goal_ == Goal::least) low.swap(high);
    return {assess(std::move(low)), assess(std::move(high))};
  }

  // Splitting a symbol that changes nothing only doubles the work. So this tries a few, from the least split on, and
  // takes one that rules a half out, or else one that lowers a half's score.
  void split_best() {
    const Part part = pending_.top();
    pending_.pop();
    const auto width = [](Interval range) { return static_cast<double>(Wide{range.upper} - range.lower); };
    std::vector<size_t> symbols;
    for (size_t i = 0; i < free_.size(); ++i) {
      if (!is_exact(part.ranges[i])) symbols.push_back(i);
    }
    std::ranges::stable_sort(symbols, std::greater(),
                             [&](size_t i) { return width(part.ranges[i]) / width(root_[i]); });
    symbols.resize(std::min(symbols.size(), kMostTried));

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
    for (std::optional<Part>& half : chosen) keep(std::move(half));
  }

  SizeSpace& space_;
  Goal goal_;
  const Measure& measure_;
  const Box& limits_;
  Box box_;
  std::vector<Slot> conditions_;
  std::vector<Compiler::Parameter> symbols_;
  std::vector<SymbolId> free_;  // those that are split; the rest follow from them
  std::vector<Interval> root_;
  std::priority_queue<Part> pending_;
  size_t runs_ = 0;
  Wide best_ = 0;
  bool best_is_exact_ = false;
  std::optional<Box> best_at_;
};

SizeSpace::SizeSpace(const Analysis& analysis)
    : analysis_(analysis),
      algebra_(analysis.algebra),
      solver_(algebra_),
      group_of_(stated_box(analysis).size()),
      allowance_(kFirstAllowance) {
  assume_contract(analysis, algebra_, solver_);
  define_symbols();
  group_symbols();
}

// Bisection is slow to stay on an equality, so a symbol that equals a formula of others is not split at all.
void SizeSpace::define_symbols() {
  const auto is_free = [&](SymbolId id) {
    return solver_.simplify(analysis_.symbols[id].expr) == analysis_.symbols[id].expr;
  };
  for (SymbolId id = 0; id < group_of_.size(); ++id) {
    const Expr formula = solver_.simplify(analysis_.symbols[id].expr);
    if (is_free(id) || algebra_.is_open(formula) || algebra_.as_constant(formula)) continue;
    if (std::ranges::all_of(algebra_.symbols_in(formula), is_free)) definitions_.emplace(id, formula);
  }
}

void SizeSpace::group_symbols() {
  groups_.resize(group_of_.size());
  for (SymbolId id = 0; id < group_of_.size(); ++id) {
    group_of_[id] = id;
    groups_[id].symbols = {id};
  }
  const auto join = [&](SymbolId a, SymbolId b) {
    size_t kept = group_of_[a], merged = group_of_[b];
    if (kept == merged) return;
    if (groups_[kept].symbols.size() < groups_[merged].symbols.size()) std::swap(kept, merged);
    const Group moved = std::exchange(groups_[merged], {});
    for (const SymbolId symbol : moved.symbols) group_of_[symbol] = kept;
    Group& group = groups_[kept];
    group.symbols.insert(group.symbols.end(), moved.symbols.begin(), moved.symbols.end());
    group.conditions.insert(group.conditions.end(), moved.conditions.begin(), moved.conditions.end());
  };
  for (const auto& [symbol, formula] : definitions_) {
    for (const SymbolId other : algebra_.symbols_in(formula)) join(symbol, other);
  }
  const InputSymbols symbols_in(analysis_);
  for (const Cond condition : deciding_conditions(analysis_)) {
    const std::vector<SymbolId> symbols = symbols_in(condition);
    if (symbols.empty()) continue;
    for (const SymbolId symbol : symbols) join(symbols[0], symbol);
    groups_[group_of_[symbols[0]]].conditions.push_back(condition);
  }
}

Box SizeSpace::capped(Box limits, int64_t cap) {
  for (Interval& range : limits) {
    if (!range.has_upper()) range.upper = std::max(cap, range.lower);
    if (!range.has_lower()) range.lower = std::min(-cap, range.upper);
  }
  return limits;
}

// Whether `inner` may lose valid sizes. A smaller box need not: conditions can end a range that the limits leave open.
bool SizeSpace::cuts_off(const Box& inner, const Box& limits) const {
  for (SymbolId id = 0; id < limits.size(); ++id) {
    const Interval valid = solver_.domain(id).hull();
    if (intersect(valid, inner[id]) != intersect(valid, limits[id])) return true;
  }
  return false;
}

std::optional<Extreme> SizeSpace::extreme(Goal goal, const Measure& measure, const Box& limits) {
  return Search(*this, goal, measure, capped(limits, kUnstatedLimit)).run();
}

std::optional<Extreme> SizeSpace::extreme(Goal goal, Expr e, const Box& limits) {
  Evaluator cells = evaluator();
  const Slot slot = cells.add(e);
  return extreme(goal, {cells, [&] { return cells[slot]; }, 0, solver_.bounds(e)}, limits);
}

std::optional<Box> SizeSpace::pick(std::span<const int64_t> targets, Box limits) {
  for (SymbolId id = 0; id < limits.size(); ++id) {
    const Interval range = limits[id];
    const int64_t target = std::clamp(targets[id], range.lower, range.upper);
    limits[id] = {target, range.upper};
    std::optional<Extreme> found = extreme(Goal::least, analysis_.symbols[id].expr, limits);
    if (!found || !found->at) {
      limits[id] = {range.lower, target};
      found = extreme(Goal::greatest, analysis_.symbols[id].expr, limits);
    }
    if (!found || !found->at) return std::nullopt;
    limits[id] = (*found->at)[id];
  }
  return limits;
}

}  // namespace symshape::core
