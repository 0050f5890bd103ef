#include "core/queries/progression.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace symshape::core {
namespace {

Wide run_length(IntegerSet::Run run) { return Wide{run.last} - run.first; }

bool needs_lower(Progression progression, Interval allowed) {
  return Wide{progression.range.lower} - progression.step >= allowed.lower;
}
bool needs_upper(Progression progression, Interval allowed) {
  return progression.range.has_upper() && Wide{progression.range.upper} + progression.step <= allowed.upper;
}

// The members that are `residue` modulo `step`, as far as the longest run of each of their classes goes.
std::optional<Progression> progression_within(const std::map<int64_t, IntegerSet::Run>& longest, int64_t period,
                                              int64_t step, int64_t residue) {
  Wide lower = INT64_MIN, upper = INT64_MAX;
  for (int64_t each = residue; each < period; each += step) {
    const auto run = longest.find(each);
    if (run == longest.end()) return std::nullopt;
    lower = std::max(lower, Wide{run->second.first} - period + step);
    const bool is_endless = Wide{run->second.last} + period > INT64_MAX;
    if (!is_endless) upper = std::min(upper, Wide{run->second.last} + period - step);
  }
  return lower <= upper ? std::optional(Progression{step, rounded_outward(lower, upper)}) : std::nullopt;
}

}  // namespace

Progression widest_progression(const IntegerSet& set) {
  const int64_t period = set.period();
  std::map<int64_t, IntegerSet::Run> longest;  // by residue
  for (const IntegerSet::Run run : set.runs()) {
    IntegerSet::Run& kept = longest.emplace(floor_remainder(run.first, period), run).first->second;
    if (run_length(run) >= run_length(kept)) kept = run;
  }
  Progression best;
  double best_score = 0;
  for (int64_t step = 1; step <= period; ++step) {
    for (int64_t residue = 0; period % step == 0 && residue < step; ++residue) {
      const std::optional<Progression> found = progression_within(longest, period, step, residue);
      if (!found) continue;
      const double length = std::min(static_cast<double>(Wide{found->range.upper} - found->range.lower), 0x1p40);
      const double score = (std::floor(length / static_cast<double>(step)) + 1) * (residue == 0 ? 2.5 : 1);
      if (score <= best_score) continue;
      best = *found;
      best_score = score;
    }
  }
  return best;
}

Cond progression_condition(Algebra& algebra, Expr size, Progression progression, Interval allowed) {
  const Expr first = algebra.constant(progression.range.lower);
  if (progression.range.is_point()) return algebra.equal(size, first);
  std::vector<Cond> parts;
  if (progression.step > 1) {
    parts.push_back(algebra.equal(algebra.mod(size, algebra.constant(progression.step)),
                                  algebra.constant(floor_remainder(progression.range.lower, progression.step))));
  }
  if (needs_lower(progression, allowed)) parts.push_back(algebra.at_least(size, first));
  if (needs_upper(progression, allowed))
    parts.push_back(algebra.at_least(algebra.constant(progression.range.upper), size));
  return algebra.all(parts);
}

std::string progression_text(Progression progression, Interval allowed, bool is_plural) {
  const std::string lower = std::to_string(progression.range.lower), upper = std::to_string(progression.range.upper);
  if (progression.range.is_point()) return "= " + lower;
  const bool has_lower = needs_lower(progression, allowed), has_upper = needs_upper(progression, allowed);
  if (progression.step == 1) {
    if (has_lower && has_upper) return "from " + lower + " to " + upper;
    return has_lower ? "at least " + lower : has_upper ? "at most " + upper : "";
  }
  const int64_t residue = floor_remainder(progression.range.lower, progression.step);
  return (residue == 0 ? "" : std::to_string(residue) + " more than ") +
         (is_plural ? "multiples of " : "a multiple of ") + std::to_string(progression.step) +
         (has_lower ? " from " + lower : "") + (has_upper ? " up to " + upper : "");
}

}  // namespace symshape::core
