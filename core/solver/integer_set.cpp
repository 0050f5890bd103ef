#include "core/solver/integer_set.hpp"

#include <algorithm>
#include <utility>

#include "core/base/checked.hpp"

namespace symshape::core {

IntegerSet::IntegerSet(Interval range) : hull_(range) {
  if (!range.empty()) runs_.push_back({range.lower, range.upper});
}

IntegerSet::IntegerSet(int64_t period, std::vector<Run> runs) : period_(period), hull_{INT64_MAX, INT64_MIN} {
  const auto key = [&](Run run) { return std::pair(floor_remainder(run.first, period), run.first); };
  std::sort(runs.begin(), runs.end(), [&](Run a, Run b) { return key(a) < key(b); });
  Wide count = 0;
  for (const Run run : runs) {
    count += (Wide{run.last} - run.first) / period + 1;
    hull_ = core::hull(hull_, {run.first, run.last});
    if (!runs_.empty() && Wide{runs_.back().last} + period == run.first) {
      runs_.back().last = run.last;
    } else {
      runs_.push_back(run);
    }
  }
  if (count == Wide{hull_.upper} - hull_.lower + 1) *this = IntegerSet(hull_);
  if (runs_.empty()) return;
  if (hull_.lower < INT64_MIN + period_) hull_.lower = INT64_MIN;
  if (hull_.upper > INT64_MAX - period_) hull_.upper = INT64_MAX;
}

bool IntegerSet::contains(int64_t number) const {
  return std::any_of(runs_.begin(), runs_.end(), [&](Run run) {
    return run.first <= number && number <= run.last && (Wide{number} - run.first) % period_ == 0;
  });
}

std::optional<int64_t> IntegerSet::first_from(int64_t number) const {
  std::optional<int64_t> nearest;
  for (const Run run : runs_) {
    if (run.last < number) continue;
    const Wide steps = (Wide{run.last} - std::max(number, run.first)) / period_;
    const auto member = static_cast<int64_t>(run.last - steps * period_);
    nearest = std::min(member, nearest.value_or(member));
  }
  return nearest;
}

std::optional<int64_t> IntegerSet::last_to(int64_t number) const {
  std::optional<int64_t> nearest;
  for (const Run run : runs_) {
    if (run.first > number) continue;
    const Wide steps = (Wide{std::min(number, run.last)} - run.first) / period_;
    const auto member = static_cast<int64_t>(run.first + steps * period_);
    nearest = std::max(member, nearest.value_or(member));
  }
  return nearest;
}

}  // namespace symshape::core
