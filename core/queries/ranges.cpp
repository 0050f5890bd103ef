#include "core/queries/ranges.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/queries/memory.hpp"
#include "core/queries/sized_value.hpp"

namespace symshape::core {
namespace {

class RangeFinder {
 public:
  explicit RangeFinder(const Analysis& analysis)
      : analysis_(analysis), space_(analysis), limits_(stated_box(analysis)) {}

  Ranges run(const RangeOptions& options) && {
    for (SymbolId id = 0; id < limits_.size(); ++id) add_symbol(id);
    for (const Value* input : analysis_.inputs) add_value(*input);
    for (const Value* value : analysis_.values) add_value(*value);

    MemoryProfile memory(analysis_, space_);
    ranges_.peak = memory.peak(limits_);
    if (options.budget) add_fits(memory, *options.budget);
    if (options.profiles) ranges_.profiles = profiles();
    return std::move(ranges_);
  }

 private:
  [[nodiscard]] bool is_size(SymbolId id) const { return analysis_.symbols[id].role == Symbol::Role::input_size; }

  void add_symbol(SymbolId id) {
    const Expr symbol = analysis_.symbols[id].expr;
    if (!space_.extreme(Goal::least, symbol, limits_)) {
      throw Error(Fault::cannot_run,
                  "no value of " + analysis_.symbol_names[id] + " in " + range_text(limits_[id]) +
                      " meets the model's conditions",
                  Remedy::state_range);
    }
    if (!is_size(id)) return;
    add_size(symbol);
    if (!ranges_.of(symbol).greatest) ranges_.unlimited.push_back(id);
  }

  void add_value(const Value& value) {
    for (const Expr dim : value.dims) add_size(dim);
    for (const Value* item : value.items) add_value(*item);
  }

  void add_size(Expr size) {
    if (!ranges_.sizes.contains(size.id)) ranges_.sizes.emplace(size.id, range_of(size));
  }

  SizeRange range_of(Expr size) {
    if (const std::optional<int64_t> fixed = analysis_.algebra.as_constant(size)) {
      return *fixed == SYMSHAPE_VARIES ? SizeRange{} : SizeRange{*fixed, fixed, true};
    }
    const std::optional<Extreme> least = space_.extreme(Goal::least, size, limits_);
    const std::optional<Extreme> greatest = space_.greatest_or_unlimited(size, limits_);
    // Only a formula in a region that does not run at these sizes has no value, or a negative one.
    if (!least || !greatest) return {0, 0, false};
    SizeRange range{std::max<int64_t>(least->bound, 0), {}, least->reached && least->bound >= 0};
    if (greatest->bound == INT64_MAX) return range;
    range.greatest = std::max<int64_t>(greatest->bound, 0);
    range.exact &= greatest->reached;
    return range;
  }

  [[noreturn]] void refuse_unlimited(const std::string& what, std::span<const SymbolId> symbols) const {
    std::vector<std::string> names;
    names.reserve(symbols.size());
    for (const SymbolId id : symbols) names.push_back(analysis_.symbol_names[id]);
    if (names.empty()) {
      throw Error(Fault::bad_argument, what + "; state the contents of the inputs that set sizes",
                  Remedy::state_contents);
    }
    throw Error(Fault::bad_argument, what + ", and nothing limits " + in_words(names), Remedy::state_range);
  }

  [[nodiscard]] SymbolId size_named(std::string_view name) const {
    std::vector<std::string_view> names;
    for (SymbolId id = 0; id < limits_.size(); ++id) {
      if (analysis_.symbol_names[id] == name || symbol_label(analysis_, id) == name) return id;
      names.emplace_back(analysis_.symbol_names[id]);
    }
    throw Error(Fault::bad_argument, "no input size is named " + in_quotes(name) + suggestions(name, names));
  }

  // With no symbol named, it answers for each that can be answered for.
  void add_fits(MemoryProfile& memory, const Budget& budget) {
    const std::optional<SymbolId> chosen = budget.size.empty() ? std::nullopt : std::optional(size_named(budget.size));
    ranges_.budget_bytes = budget.bytes;
    bool any_varies = false;
    for (SymbolId id = 0; id < limits_.size(); ++id) {
      if (chosen ? id != *chosen : !is_size(id) || is_fixed(id)) continue;
      any_varies = true;
      if (const std::optional<BudgetFit> fit = memory.fit(id, budget.bytes, limits_)) ranges_.fits.push_back(*fit);
    }
    if (!any_varies || !ranges_.fits.empty()) return;
    std::vector<SymbolId> others = ranges_.unlimited;
    if (chosen) std::erase(others, *chosen);
    refuse_unlimited("a budget needs a limit on every size but one", others);
  }

  [[nodiscard]] bool is_fixed(SymbolId id) const {
    const SizeRange& range = ranges_.of(analysis_.symbols[id].expr);
    return range.least == range.greatest;
  }

  Profiles profiles() {
    if (!ranges_.unlimited.empty())
      refuse_unlimited("trtexec needs a greatest shape for each input", ranges_.unlimited);
    Box limits = limits_;
    std::vector<int64_t> targets(limits.size(), 0);
    const Box least = valid_sizes(targets, limits);
    for (SymbolId id = 0; id < limits.size(); ++id) {
      if (!is_size(id)) continue;
      limits[id].lower = least[id].lower;
      targets[id] = *ranges_.of(analysis_.symbols[id].expr).greatest;
    }
    const Box greatest = valid_sizes(targets, limits);
    for (SymbolId id = 0; id < limits.size(); ++id) {
      if (!is_size(id)) continue;
      limits[id].upper = greatest[id].upper;
      targets[id] = std::midpoint(limits[id].upper, limits[id].lower);
    }
    return {input_shapes(least), input_shapes(valid_sizes(targets, limits)), input_shapes(greatest)};
  }

  Box valid_sizes(std::span<const int64_t> targets, const Box& limits) {
    std::optional<Box> sizes = space_.pick(targets, limits);
    if (!sizes)
      throw Error(Fault::over_limit, "the search found no valid sizes for trtexec; narrow the ranges",
                  Remedy::state_range);
    return std::move(*sizes);
  }

  [[nodiscard]] std::vector<std::vector<int64_t>> input_shapes(const Box& sizes) const {
    std::vector<std::vector<int64_t>> shapes;
    for (const SizedValue& input : sized_values(analysis_, analysis_.inputs, sizes)) {
      std::vector<int64_t>& shape = shapes.emplace_back();
      for (const Interval size : input.dims) shape.push_back(size.lower);
    }
    return shapes;
  }

  const Analysis& analysis_;
  SizeSpace space_;
  Box limits_;
  Ranges ranges_;
};

}  // namespace

Ranges ranges(const Analysis& analysis, const RangeOptions& options) { return RangeFinder(analysis).run(options); }

}  // namespace symshape::core
