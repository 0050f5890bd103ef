#include "core/queries/guard_reach.hpp"

#include <algorithm>

#include "core/algebra/printer.hpp"

namespace symshape::core {
namespace {

// Which guards may be passed within the limits. Intervals clear most of them at once.
std::vector<bool> guards_passed(SizeSpace& space, const Box& limits, std::span<const Guard> guards) {
  Evaluator numbers = space.evaluator();
  for (const Guard& guard : guards) numbers.add(guard.number);
  numbers.run(limits);
  std::vector<bool> passed;
  for (const Guard& guard : guards) {
    const auto is_past = [&](Interval number) {
      if (number.empty() || space.algebra().is_open(guard.number)) return is_past_guard(guard.range, number);
      return intersect(number, guard.range) != number;
    };
    Interval number = numbers[numbers.add(guard.number)];
    if (is_past(number) && !number.empty()) {
      const std::optional<Extreme> least = space.extreme(Goal::least, guard.number, limits);
      const std::optional<Extreme> greatest = space.greatest_or_unlimited(guard.number, limits);
      number = least && greatest ? Interval{least->bound, greatest->bound} : kUndefined;
    }
    passed.push_back(is_past(number));
  }
  return passed;
}

}  // namespace

GuardReach guard_reach(SizeSpace& space, const Box& limits, std::span<const Guard> guards) {
  if (guards.empty()) return {};
  const std::vector<bool> passed = guards_passed(space, limits, guards);
  if (std::ranges::find(passed, true) == passed.end()) return {};

  Box limited = limits;
  const std::optional<Box> smallest = space.smallest(limits).sizes;
  for (SymbolId id = 0; smallest && id < limits.size(); ++id) {
    if (!limits[id].has_lower()) limited[id].lower = (*smallest)[id].lower;
    if (!limits[id].has_upper()) limited[id].upper = (*smallest)[id].upper;
  }
  const std::vector<bool> passed_when_limited = limited == limits ? passed : guards_passed(space, limited, guards);
  GuardReach reach;
  Printer print(space.algebra(), space.analysis().symbol_names);
  for (size_t i = 0; i < guards.size(); ++i) {
    if (passed_when_limited[i]) {
      reach.passed.push_back("the model's arithmetic wraps or rounds unless " + print(guards[i].condition) +
                             ", and these ranges go further");
    } else if (passed[i] && !guards[i].is_remote) {
      reach.bounding.push_back(print(guards[i].condition));
    }
  }
  return reach;
}

}  // namespace symshape::core
