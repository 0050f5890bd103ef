// The set is written as residues from some point on, and a few ranges for the members that those leave out.
#include "core/solver/set_condition.hpp"

#include <algorithm>

#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

Cond within(Algebra& algebra, Expr e, Interval part, Interval whole) {
  if (part.lower == part.upper) return algebra.equal(e, algebra.constant(part.lower));
  const Cond from_above = part.upper < whole.upper ? algebra.at_least(algebra.constant(part.upper), e) : kTrue;
  return algebra.both(part.lower > whole.lower ? algebra.at_least(e, algebra.constant(part.lower)) : kTrue, from_above);
}

// A short range is listed member by member, so that it joins its neighbours in one `in (…)`.
Cond within_any(Algebra& algebra, Expr e, const std::vector<Interval>& parts, Interval whole, int64_t longest_listed) {
  std::vector<Cond> alternatives;
  for (const Interval part : parts) {
    if (Wide{part.upper} - part.lower >= longest_listed) {
      alternatives.push_back(within(algebra, e, part, whole));
      continue;
    }
    for (Wide member = part.lower; member <= part.upper; ++member) {
      alternatives.push_back(algebra.equal(e, algebra.constant(static_cast<int64_t>(member))));
    }
  }
  return algebra.any(alternatives);
}

std::vector<Interval> stretches_of(const std::vector<bool>& flags, bool wanted) {
  std::vector<Interval> stretches;
  for (int64_t at = 0; at < static_cast<int64_t>(flags.size()); ++at) {
    if (flags[at] != wanted) continue;
    if (stretches.empty() || stretches.back().upper != at - 1) stretches.push_back({at, at});
    stretches.back().upper = at;
  }
  return stretches;
}

Cond has_residue(Algebra& algebra, Expr symbol, std::vector<bool> residues) {
  for (size_t period = 1; period < residues.size(); ++period) {
    if (residues.size() % period == 0 && std::equal(residues.begin() + period, residues.end(), residues.begin())) {
      residues.resize(period);
    }
  }
  const auto period = static_cast<int64_t>(residues.size());
  if (period == 1) return kTrue;
  const Expr remainder = algebra.mod(symbol, algebra.constant(period));
  const auto count = std::count(residues.begin(), residues.end(), true);
  const bool lists_exceptions = period - count < count && period - count <= 4;
  const Cond listed = within_any(algebra, remainder, stretches_of(residues, !lists_exceptions), {0, period - 1}, 4);
  return lists_exceptions ? algebra.negate(listed) : listed;
}

// The set's stretches of consecutive members that have a member outside `covered`, up to `last`.
template <class Covered>
std::optional<std::vector<Interval>> uncovered_stretches(const IntegerSet& set, int64_t last, Covered covered) {
  std::vector<Interval> stretches;
  if (set.period() == 1) {
    for (const IntegerSet::Run run : set.runs()) stretches.push_back({run.first, run.last});
    return stretches;
  }
  const int64_t first = set.hull().lower;
  if (Wide{last} - first > kMaxScannedSizes) return std::nullopt;
  std::vector<bool> members(last < first ? 0 : last - first + 1);
  for (const IntegerSet::Run run : set.runs()) {
    for (Wide at = run.first; at <= std::min(run.last, last); at += set.period())
      members[static_cast<size_t>(at - first)] = true;
  }
  for (const Interval offsets : stretches_of(members, true)) {
    const Interval stretch{first + offsets.lower, first + offsets.upper};
    for (Wide at = stretch.lower; at <= stretch.upper; ++at) {
      if (covered(static_cast<int64_t>(at))) continue;
      stretches.push_back(stretch);
      break;
    }
  }
  return stretches;
}

}  // namespace

std::optional<Cond> set_condition(Algebra& algebra, Expr symbol, const IntegerSet& set, Interval range) try {
  if (set.empty()) return kFalse;
  const int64_t period = set.period();
  const Interval hull = set.hull();
  // The residues are those of the runs that reach the top. They hold from just past the last gap in any of them.
  const bool repeats = period > 1 && Wide{hull.upper} - hull.lower >= 2 * period;
  std::vector<bool> residues(period);
  Wide start = range.lower;
  Wide last_irregular = INT64_MIN;
  for (const IntegerSet::Run run : set.runs()) {
    if (repeats && Wide{run.last} + period > hull.upper) {
      residues[floor_remainder(run.first, period)] = true;
      start = std::max(start, Wide{run.first} - period + 1);
    } else {
      last_irregular = std::max<Wide>(last_irregular, run.last);
    }
  }
  const auto covered = [&](int64_t number) { return number >= start && residues[floor_remainder(number, period)]; };
  if (start > range.lower) last_irregular = std::max(last_irregular, start - 1);
  const auto extra = uncovered_stretches(set, static_cast<int64_t>(last_irregular), covered);
  if (!extra || extra->size() > kMaxListedRanges) return std::nullopt;
  const Cond irregular = within_any(algebra, symbol, *extra, range, extra->size() > 1 ? 3 : 1);
  if (!repeats) return irregular;

  Interval regular = range;
  if (start > range.lower) regular.lower = *set.first_from(static_cast<int64_t>(start));
  for (Wide above = Wide{hull.upper} + 1; above <= std::min<Wide>(range.upper, Wide{hull.upper} + period); ++above) {
    if (covered(static_cast<int64_t>(above))) regular.upper = hull.upper;
  }
  const Cond is_regular = within(algebra, symbol, regular, range);
  return algebra.either(algebra.both(has_residue(algebra, symbol, residues), is_regular), irregular);
} catch (const Unrepresentable&) {
  return std::nullopt;
}

}  // namespace symshape::core
