#include "core/queries/ranges.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace symshape::core {
namespace {

class RangeFinder {
 public:
  explicit RangeFinder(const Analysis& analysis)
      : analysis_(analysis), algebra_(analysis.algebra), space_(analysis, algebra_), limits_(space_.hull()) {}

  Ranges run(const RangeOptions& options) && {
    const Sought valid = space_.smallest(limits_);
    if (!valid.sizes && valid.is_settled) {
      throw Error(Fault::cannot_run, "no sizes in these ranges meet the model's conditions", Remedy::state_range);
    }
    ranges_.guards = guard_reach(space_, limits_, analysis_.guards);
    ranges_.is_complete = is_complete();
    find_sizes(valid.sizes);

    MemoryProfile memory(analysis_, space_, valid.sizes.value_or(limits_));
    ranges_.peak = memory.peak(limits_);
    ranges_.peak.exact &= ranges_.is_complete;
    if (is_past_guard()) ranges_.peak = {.bytes = {}, .unsized = ranges_.peak.unsized};
    if (options.budget) ranges_.budget = budget_answer(memory, *options.budget);
    if (options.profiles && is_past_guard()) {
      throw Error(Fault::bad_argument, ranges_.guards.passed[0], Remedy::state_range);
    }
    if (options.profiles) ranges_.profiles = profiles_for(space_, options.middle);
    return std::move(ranges_);
  }

 private:
  [[nodiscard]] bool is_size(SymbolId id) const { return analysis_.symbols[id].role == Symbol::Role::input_size; }
  [[nodiscard]] bool is_past_guard() const { return !ranges_.guards.passed.empty(); }

  // Whether the contract is all that the sizes must meet, the data aside.
  bool is_complete() {
    const auto is_lost = [&](uint32_t entry) {
      return cannot_tell(doubt_about(analysis_, analysis_.requirements[entry]).cause);
    };
    const auto remains = [&](const Doubt& doubt) {
      return cannot_tell(doubt.cause) && space_.solver().decide(doubt.unless) != Truth::proved;
    };
    return std::ranges::none_of(analysis_.contract.on_data, is_lost) && std::ranges::none_of(analysis_.doubts, remains);
  }

  void add_value(const Value& value) {
    for (const Expr dim : value.dims) add_size(dim);
    for (const Value* item : value.items) add_value(*item);
  }

  void add_size(Expr size) {
    const auto [entry, is_new] = ranges_.sizes.try_emplace(size.id);
    const std::optional<int64_t> fixed = algebra_.as_constant(size);
    if (is_new && !fixed) formulas_.push_back(size);
    if (fixed && *fixed != SYMSHAPE_VARIES) entry->second = {*fixed, fixed, true};
  }

  void find_sizes(const std::optional<Box>& witness) {
    for (SymbolId id = 0; id < limits_.size(); ++id) {
      if (is_size(id)) add_size(analysis_.symbols[id].expr);
    }
    for (const Value* input : analysis_.inputs) add_value(*input);
    for (const Value* value : analysis_.values) add_value(*value);
    const std::vector<SizeRange> found = size_ranges(space_, formulas_, witness);
    for (size_t i = 0; i < found.size(); ++i) {
      SizeRange& range = ranges_.sizes[formulas_[i].id] = found[i];
      range.exact &= ranges_.is_complete && range.least >= 0;
      range.least = std::max<int64_t>(range.least, 0);
      if (range.greatest) range.greatest = std::max<int64_t>(*range.greatest, 0);
    }
    for (SymbolId id = 0; id < limits_.size(); ++id) {
      if (!is_size(id)) continue;
      const Symbol& symbol = analysis_.symbols[id];
      SizeRange& range = ranges_.sizes[symbol.expr.id];
      if (is_past_guard()) {
        range = {symbol.range.lower, symbol.range.has_upper() ? std::optional(symbol.range.upper) : std::nullopt};
      }
      if (!range.greatest) (range.exact ? ranges_.unlimited : ranges_.no_limit_found).push_back(id);
    }
  }

  [[nodiscard]] bool is_fixed(SymbolId id) const {
    const SizeRange& range = ranges_.of(analysis_.symbols[id].expr);
    return range.least == range.greatest;
  }

  // A size without a limit may fit for longer than its formulas hold.
  BudgetFit within_guards(MemoryProfile& memory, const BudgetFit& fit, int64_t budget) {
    Box limits = limits_;
    const auto holds_up_to = [&](int64_t size) {
      limits[fit.symbol].upper = size;
      return guard_reach(space_, limits, analysis_.guards).passed.empty();
    };
    if (holds_up_to(*fit.largest)) return fit;
    limits[fit.symbol].upper = last_where(holds_up_to, {limits_[fit.symbol].lower, *fit.largest});
    return memory.fit(fit.symbol, budget, limits).value_or(BudgetFit{fit.symbol, std::nullopt});
  }

  // With no symbol named, it answers for each that can be answered for.
  BudgetAnswer budget_answer(MemoryProfile& memory, const Budget& budget) {
    std::vector<SymbolId> asked;
    if (!budget.size.empty()) asked.push_back(size_named(analysis_, budget.size));
    for (SymbolId id = 0; budget.size.empty() && id < limits_.size(); ++id) {
      if (is_size(id) && !is_fixed(id)) asked.push_back(id);
    }
    const Peak& peak = ranges_.peak;
    BudgetAnswer answer{budget.bytes, peak.unsized.empty() && !is_past_guard()};
    for (const SymbolId id : asked) {
      const SizeRange& range = ranges_.of(analysis_.symbols[id].expr);
      if (!answer.is_known) {
        answer.fits.push_back({id, std::nullopt});
      } else if (peak.bytes && *peak.bytes <= budget.bytes && range.greatest && range.exact) {
        answer.fits.push_back({id, range.greatest, *peak.bytes, peak.exact});
      } else if (const std::optional<BudgetFit> fit = memory.fit(id, budget.bytes, limits_)) {
        answer.fits.push_back(*fit);
        answer.fits.back().exact &= ranges_.is_complete;
        if (fit->largest) answer.fits.back() = within_guards(memory, answer.fits.back(), budget.bytes);
      }
    }
    if (!answer.is_known) return answer;
    if (peak.bytes && (*peak.bytes <= budget.bytes || peak.exact)) answer.all_fit = *peak.bytes <= budget.bytes;
    if (!ranges_.unlimited.empty()) answer.all_fit = false;
    if (!answer.fits.empty() || (asked.empty() && peak.bytes)) return answer;

    std::vector<SymbolId> others;
    for (SymbolId id = 0; id < limits_.size(); ++id) {
      const bool is_asked = asked.size() == 1 && asked[0] == id;
      if (is_size(id) && !is_asked && !ranges_.of(analysis_.symbols[id].expr).greatest) others.push_back(id);
    }
    refuse_unlimited(analysis_, "a budget needs a limit on every size but one", others);
  }

  const Analysis& analysis_;
  Algebra algebra_;
  SizeSpace space_;
  Box limits_;
  std::vector<Expr> formulas_;  // the sizes that are not constant
  Ranges ranges_;
};

}  // namespace

Ranges ranges(const Analysis& analysis, const RangeOptions& options) { return RangeFinder(analysis).run(options); }

}  // namespace symshape::core
