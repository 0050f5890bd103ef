#include "core/queries/size_space.hpp"

#include <algorithm>
#include <utility>

#include "core/base/limits.hpp"
#include "core/queries/size_search.hpp"

namespace symshape::core {
namespace {

// From a target to the nearest value in the range, in millionths of the target.
Wide relative_distance(int64_t target, Interval range) {
  constexpr Wide kWhole = 1 << 20;
  const Wide gap = std::max({Wide{range.lower} - target, Wide{target} - range.upper, Wide{0}});
  const Wide unit = std::max({Wide{target}, -Wide{target}, Wide{1}});
  return (gap * kWhole + unit - 1) / unit;
}

}  // namespace

SizeSpace::SizeSpace(const Analysis& analysis, Algebra& algebra, std::vector<Cond> conditions, Cond sure)
    : analysis_(analysis),
      algebra_(algebra),
      solver_(algebra),
      input_symbols_(analysis, algebra),
      sure_(sure),
      hull_(stated_box(analysis)),
      group_of_(hull_.size()),
      allowance_(kFirstSearchSteps) {
  conditions.push_back(sure);
  for (auto id = static_cast<SymbolId>(analysis.symbols.size()); id-- > 0;) {
    solver_.declare(id, analysis.symbols[id].range);
  }
  // What is asked of data is no fact: a value is computed, and has its size, before such a condition fails.
  for (const Cond condition : conditions) {
    is_empty_ = is_empty_ || (!algebra.is_open(condition) && !solver_.assume(condition));
  }
  if (!is_empty_) {
    for (SymbolId id = 0; id < hull_.size(); ++id) {
      hull_[id] = intersect(hull_[id], solver_.bounds(analysis.symbols[id].expr));
    }
    define_symbols();
  }
  group_symbols(conditions);
}

// The bounds of open symbols are facts only where the model runs.
SizeSpace::SizeSpace(const Analysis& analysis, Algebra& algebra)
    : SizeSpace(analysis, algebra, deciding_conditions(analysis)) {
  if (!is_empty_) assume_contract(analysis, solver_);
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

void SizeSpace::group_symbols(std::span<const Cond> conditions) {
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
  for (const Cond condition : conditions) {
    const std::vector<SymbolId> symbols = input_symbols_(condition);
    if (symbols.empty()) {
      Evaluator cells = evaluator();
      const Slot slot = cells.add(condition);
      cells.run(hull_);
      is_empty_ |= is_unmet(cells[slot]) || (condition == sure_ && !is_true(cells[slot]));
      continue;
    }
    for (const SymbolId symbol : symbols) join(symbols[0], symbol);
    groups_[group_of_[symbols[0]]].conditions.push_back(condition);
  }
}

std::vector<SymbolId> SizeSpace::free_symbols_behind(Expr e) const {
  std::vector<SymbolId> found;
  for (const SymbolId id : input_symbols_(e)) {
    const auto defined = definitions_.find(id);
    const std::vector<SymbolId> free =
        defined == definitions_.end() ? std::vector{id} : algebra_.symbols_in(defined->second);
    found.insert(found.end(), free.begin(), free.end());
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Box SizeSpace::capped(Box limits, int64_t cap) {
  for (Interval& range : limits) {
    if (!range.has_upper()) range.upper = std::max(cap, range.lower);
    if (!range.has_lower()) range.lower = std::min(-cap, range.upper);
  }
  return limits;
}

std::optional<Extreme> SizeSpace::extreme(Goal goal, const Measure& measure, const Box& limits) {
  const Box finite = capped(limits);
  Box box = finite;
  work_done_ += box.size();
  Search search(*this, goal, measure, finite, box);
  std::optional<Extreme> found = search.run();
  if (box = finite; found && search.write_best(box)) found->at = std::move(box);
  return found;
}

std::optional<Extreme> SizeSpace::greatest_or_unlimited(const Measure& measure, const Box& limits) {
  std::optional<Extreme> found = extreme(Goal::greatest, measure, limits);
  // The search has added the symbols that conditions tie to the measure's own.
  const auto is_capped = [&](Compiler::Parameter entry) {
    return !limits[entry.symbol].has_lower() || !limits[entry.symbol].has_upper();
  };
  if (!found || std::ranges::none_of(measure.evaluator.parameters(), is_capped)) return found;
  const std::optional<Extreme> within = extreme(Goal::greatest, measure, capped(limits, kUnstatedLimit / 2));
  if (found->bound != INT64_MAX && within && within->bound == found->bound) return found;

  measure.evaluator.run(limits);
  const Interval reading = measure.read();
  const int64_t outer = std::min(reading.empty() ? INT64_MAX : reading.upper, measure.known.upper);
  if (outer != INT64_MAX) return outer == found->bound ? found : Extreme{outer};
  const bool grows =
      found->reading == kOverflowed || (is_exact(found->reading) && (!within || found->reading.lower > within->bound));
  return Extreme{INT64_MAX, found->at && grows};
}

template <class Ask>
std::optional<Extreme> SizeSpace::on_formula(Expr e, Ask ask) {
  if (is_empty_) return std::nullopt;
  Evaluator cells = evaluator();
  const Slot slot = cells.add(e);
  const Interval known = is_condition(algebra_.kind(e)) ? Interval{0, 1} : solver_.bounds(e);
  return ask(Measure{cells, [&] { return cells[slot]; }, 0, known});
}

std::optional<Extreme> SizeSpace::extreme(Goal goal, Expr e, const Box& limits) {
  return on_formula(e, [&](const Measure& measure) { return extreme(goal, measure, limits); });
}

std::optional<Extreme> SizeSpace::greatest_or_unlimited(Expr e, const Box& limits) {
  return on_formula(e, [&](const Measure& measure) { return greatest_or_unlimited(measure, limits); });
}

Sought SizeSpace::nearest(std::span<const int64_t> targets, const Box& limits) {
  if (is_empty_) return {};
  Box finite = capped(limits);
  for (SymbolId id = 0; id < finite.size(); ++id) {
    if (!limits[id].has_upper()) finite[id].upper = std::max(finite[id].upper, targets[id]);
    if (!limits[id].has_lower()) finite[id].lower = std::min(finite[id].lower, targets[id]);
  }
  Box sizes = finite;
  bool is_found = true;
  for (const Group& group : groups_) {
    if (group.symbols.empty()) continue;
    Evaluator cells = evaluator();
    std::vector<Compiler::Parameter> members;
    for (const SymbolId id : group.symbols) members.push_back({id, cells.add(analysis_.symbols[id].expr)});
    const auto distance = [&] {
      Wide total = 0;
      for (const auto& [id, slot] : members) total += relative_distance(targets[id], cells[slot]);
      return point_at(static_cast<int64_t>(std::min<Wide>(total, INT64_MAX / 2)));
    };
    const Measure measure{cells, distance, members.size()};
    Search search(*this, Goal::least, measure, finite, sizes, targets);
    if (!search.run()) {
      // Only the solver can speak for the sizes past kUnstatedLimit, unless intervals rule them all out at once.
      const auto is_capped = [&](SymbolId id) { return finite[id] != limits[id]; };
      if (std::ranges::none_of(group.symbols, is_capped) ||
          !Search(*this, Goal::least, measure, limits, sizes, targets).run()) {
        return {};
      }
      is_found = false;
    }
    is_found &= search.write_best(sizes);
  }
  return is_found ? Sought{std::move(sizes)} : Sought{std::nullopt, false};
}

Sought SizeSpace::smallest(const Box& limits) {
  std::vector<int64_t> targets;
  targets.reserve(limits.size());
  for (const Interval range : limits) targets.push_back(std::min(std::max<int64_t>(0, range.lower), range.upper));
  return nearest(targets, limits);
}

std::optional<Box> SizeSpace::pick(std::span<const int64_t> targets, Box limits, SymbolId first) {
  // Sizes that agree with all that is picked so far. Where they are on target, there is nothing to search for.
  std::optional<Box> witness = nearest(targets, limits).sizes;
  for (SymbolId turn = 0; turn < limits.size(); ++turn) {
    const SymbolId id = turn == 0 ? first : turn <= first ? turn - 1 : turn;
    const Interval range = limits[id];
    const int64_t target = std::clamp(targets[id], range.lower, range.upper);
    if (witness && ((*witness)[id].lower == target || is_settled_by(id, limits))) {
      limits[id] = (*witness)[id];
      continue;
    }
    limits[id] = {target, range.upper};
    std::optional<Extreme> found = extreme(Goal::least, analysis_.symbols[id].expr, limits);
    if (!found || !found->at) {
      limits[id] = {range.lower, target};
      found = extreme(Goal::greatest, analysis_.symbols[id].expr, limits);
    }
    if (found && found->at) {
      for (const SymbolId tied : groups_[group_of_[id]].symbols) {
        if (witness) (*witness)[tied] = (*found->at)[tied];
      }
      limits[id] = (*found->at)[id];
    } else if (witness) {
      limits[id] = (*witness)[id];
    } else {
      return std::nullopt;
    }
  }
  return limits;
}

// Whether the symbol is a formula of others that the limits fix.
bool SizeSpace::is_settled_by(SymbolId id, const Box& limits) const {
  return std::ranges::all_of(free_symbols_behind(analysis_.symbols[id].expr),
                             [&](SymbolId free) { return is_exact(limits[free]); });
}

}  // namespace symshape::core
