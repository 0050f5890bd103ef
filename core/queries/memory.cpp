#include "core/queries/memory.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/base/checked.hpp"
#include "core/base/error.hpp"

namespace symshape::core {

MemoryProfile::MemoryProfile(const Analysis& analysis, SizeSpace& space, const Box& sample)
    : analysis_(analysis), space_(space), evaluator_(space.evaluator()), timeline_(timeline_of(analysis)) {
  std::unordered_map<const Value*, size_t> layout_of;
  for (const Activation& activation : timeline_.activations) {
    if (activation.tensor == nullptr || !layout_of.emplace(activation.tensor, layouts_.size()).second) continue;
    Layout& layout = layouts_.emplace_back(Layout{{}, symshape_dtype_describe(activation.tensor->dtype).bits});
    for (const Expr dim : activation.tensor->dims) layout.dims.push_back(evaluator_.add(dim));
  }

  // What has no bound even at fixed input sizes has none at all.
  evaluator_.run(sample);
  for (Layout& layout : layouts_)
    layout.is_bounded = bytes_of(layout.dims, layout.bits, evaluator_.cells()).has_upper();

  for (const Activation& activation : timeline_.activations) {
    if (activation.tensor != nullptr && layouts_[layout_of.at(activation.tensor)].is_bounded) {
      spans_.push_back({layout_of.at(activation.tensor), activation.first, activation.last});
    } else if (unsized_.empty() || unsized_.back() != activation.value) {
      unsized_.push_back(activation.value);
    }
  }
}

Measure MemoryProfile::measure() {
  return {evaluator_, [this] { return sweep(); }, layouts_.size() + (spans_.size() + timeline_.steps.size()) / 4};
}

Interval MemoryProfile::sweep() {
  bool exact = true;
  for (Layout& layout : layouts_) {
    layout.bytes = bytes_of(layout.dims, layout.bits, evaluator_.cells());
    if (layout.bytes == kUndefined) layout.bytes = {0, 0};  // in a region that does not run
    if (layout.bytes == kOverflowed) layout.bytes = {};
    exact &= is_exact(layout.bytes) || !layout.is_bounded;
  }
  std::vector<Wide> changes(timeline_.steps.size() + 2);
  for (const Span span : spans_) {
    changes[span.first] += layouts_[span.layout].bytes.upper;
    changes[span.last + 1] -= layouts_[span.layout].bytes.upper;
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  peak_step_ = std::max_element(changes.begin(), changes.end()) - changes.begin();
  const auto most = static_cast<int64_t>(std::min<Wide>(changes[peak_step_], INT64_MAX));
  return {exact && most != INT64_MAX ? most : 0, most};
}

Peak MemoryProfile::peak(const Box& limits) {
  Peak peak{.bytes = {}, .unsized = unsized_};
  const std::optional<Extreme> found = space_.greatest_or_unlimited(measure(), limits);
  if (!found || found->bound == INT64_MAX) return peak;
  peak.bytes = found->bound;
  peak.exact = found->reached && !timeline_.has_regions;
  evaluator_.run(found->at.value_or(limits));
  sweep();
  if (peak_step_ < timeline_.steps.size()) peak.node = timeline_.steps[peak_step_];
  return peak;
}

std::optional<BudgetFit> MemoryProfile::fit(SymbolId symbol, int64_t budget, Box limits) {
  const Expr size = analysis_.symbols[symbol].expr;
  const int64_t stated = limits[symbol].has_upper() ? limits[symbol].upper : SizeSpace::kUnstatedLimit;
  // A valid value, as near that end as the search gets.
  const auto valid_end = [&](Goal goal) {
    const std::optional<Extreme> found = space_.extreme(goal, size, limits);
    return found && found->at ? std::optional((*found->at)[symbol].lower) : std::nullopt;
  };
  const std::optional<int64_t> least = valid_end(Goal::least);
  if (!least)
    throw Error(Fault::over_limit, "the search found no valid sizes for the budget; narrow the ranges",
                Remedy::state_range);
  limits[symbol].upper = *least;
  const Peak least_peak = peak(limits);
  if (!least_peak.bytes) return std::nullopt;
  if (*least_peak.bytes > budget) return BudgetFit{symbol, std::nullopt, *least_peak.bytes, least_peak.exact};

  // The peak over all values up to a limit never falls as the limit rises, so bisection finds the last that fits.
  const auto fits_up_to = [&](int64_t limit) {
    limits[symbol].upper = limit;
    return peak(limits).bytes.value_or(INT64_MAX) <= budget;
  };
  limits[symbol].upper = last_where(fits_up_to, {*least, stated});
  limits[symbol].upper = valid_end(Goal::greatest).value_or(*least);
  const Peak there = peak(limits);
  return BudgetFit{symbol, limits[symbol].upper, std::min(there.bytes.value_or(budget), budget), there.exact};
}

}  // namespace symshape::core
