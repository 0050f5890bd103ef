#include "core/infer/context.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/algebra/printer.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/infer/declared.hpp"
#include "core/infer/element_text.hpp"
#include "core/infer/freed_sizes.hpp"

namespace symshape::core {

std::optional<Interval> integer_range(symshape_dtype dtype) {
  const symshape_dtype_traits traits = symshape_dtype_describe(dtype);
  if (traits.family == 'b') return Interval{0, 1};
  if (traits.family != 'i' && traits.family != 'u') return std::nullopt;
  // Bounds as far out as int32's would say nothing useful, and would clutter conditions.
  if (traits.bits >= 32) return traits.family == 'u' ? Interval{0, INT64_MAX} : Interval{};
  const int64_t count = int64_t{1} << traits.bits;
  return traits.family == 'u' ? Interval{0, count - 1} : Interval{-count / 2, count / 2 - 1};
}

bool is_unwieldy(const Algebra& algebra, Expr formula) {
  constexpr uint32_t kLongestWithCases = 12, kLongestWithBroadcast = 24;
  const uint32_t size = algebra.written_size(formula);
  if (size <= kLongestWithCases || algebra.sole_symbol(formula) != Algebra::kManySymbols) return false;
  const auto has_cases = [&](const auto& self, Expr e) -> bool {
    const Kind own = algebra.kind(e);
    return own == Kind::select || own == Kind::any || (own == Kind::floor_div && !algebra.constant_divisor(e)) ||
           (own == Kind::broadcast && size > kLongestWithBroadcast) ||
           std::ranges::any_of(algebra.operands(e), [&](Expr part) { return self(self, part); });
  };
  return has_cases(has_cases, formula);
}

ShapeContext::ShapeContext(Analysis& analysis)
    : analysis_(analysis),
      solver_(analysis.algebra, analysis.options.for_rewriting ? Effort::quick : Effort::full),
      absent_(analysis.value_table.intern({.kind = Value::Kind::absent})),
      unknown_(analysis.value_table.intern({.kind = Value::Kind::unknown})) {}

Expr ShapeContext::add_symbol(Symbol symbol, std::string name) {
  const auto id = static_cast<SymbolId>(analysis_.symbols.size());
  symbol.expr = algebra().symbol(id, symbol.role == Symbol::Role::open);
  if (symbol.role == Symbol::Role::input_element) symbol.cause = Cause::data;
  analysis_.has_data_symbols |= symbol.cause == Cause::data;
  solver_.declare(id, symbol.range);
  analysis_.symbols.push_back(symbol);
  analysis_.symbol_names.push_back(std::move(name));
  return symbol.expr;
}

Expr ShapeContext::open_symbol(NodeId origin, Interval range, Cause cause) {
  // What an input's type leaves open, such as a list's length, comes with the data.
  Symbol symbol{
      .cause = origin == kNoNode ? Cause::data : cause, .range = range, .origin = origin, .nested = region_depth > 0};
  if (range.has_lower()) symbol.lower = algebra().constant(range.lower);
  if (range.has_upper()) symbol.upper = algebra().constant(range.upper);
  return add_symbol(symbol, "u" + std::to_string(analysis_.symbols.size()));
}

Expr ShapeContext::bounded_symbol(const Site& site, std::optional<Expr> lower, std::optional<Expr> upper) {
  if (lower && upper) {
    // Logged, or the bounds would imply it without a trace.
    require(site, algebra().at_least(*upper, *lower), "the result's least size must not exceed its greatest");
    if (*lower == *upper) return *lower;
  }
  const Expr symbol = open_symbol(
      site.node, {lower ? solver_.bounds(*lower).lower : INT64_MIN, upper ? solver_.bounds(*upper).upper : INT64_MAX});
  if (site.assumed) return symbol;
  analysis_.symbols.back().lower = lower;
  analysis_.symbols.back().upper = upper;
  if (!solver_.confine(symbol, lower, upper)) refuse(site, "no size is within the result's bounds");
  return symbol;
}

void ShapeContext::warn_of_large_formula(NodeId origin) {
  if (!std::exchange(warned_of_size_, true)) {
    analysis_.warnings.push_back(node_label(graph(), origin) +
                                 ": a formula overflows 64 bits or grows past the size limit, so it is left open");
  }
}

Expr ShapeContext::open_in_place_of_formula(NodeId origin, Interval range) {
  warn_of_large_formula(origin);
  return open_symbol(origin, range, Cause::budget);
}

Requirement ShapeContext::entry(const Site& site, Cond condition, std::string_view message) {
  auto kept = messages_.find(message);
  if (kept == messages_.end()) kept = messages_.insert(analysis_.arena.copy(message)).first;
  if (site.kept_operands.empty()) site.kept_operands = analysis_.arena.copy(site.operands);
  return {condition, site.node, *kept, site.kept_operands, site.assumed};
}

void ShapeContext::require(const Site& site, Cond condition, std::string_view message) {
  if (analysis_.options.looks_past_pins && pinned_by(analysis_, solver_, condition)) {
    return analysis_.requirements.push_back(entry(site, condition, message));
  }
  if (!set_aside_.empty() && set_aside_.contains(condition.id)) return;
  Cond remaining = solver_.simplify(condition);
  const bool for_rewriting = analysis_.options.for_rewriting;
  if (for_rewriting && is_unwieldy(algebra(), remaining)) {
    // As a fact it would slow every later question, and decide few.
    analysis_.requirements.push_back(entry(site, remaining, message));
    analysis_.requirements.back().assumed = true;
    if (region_depth == 0 && !site.assumed) set_aside_.insert(condition.id);
    return;
  }
  // Even a condition that is proved can narrow a symbol's domain.
  const Cond fact = for_rewriting ? remaining : condition;
  if (remaining == kFalse || (!site.assumed && !solver_.assume(fact))) refuse(entry(site, condition, message));
  if (region_depth == 0 && !site.assumed && !for_rewriting) remaining = apart_from_data(condition, remaining);
  if (remaining != kTrue) analysis_.requirements.push_back(entry(site, remaining, message));
}

// A condition on data can imply one on the inputs, as `u == 4` does with `u <= N`. No input decides the first, so the
// second must still be logged. From the first such condition on, a solver that has not heard of them has the last word.
Cond ShapeContext::apart_from_data(Cond condition, Cond remaining) {
  if (algebra().is_open(remaining) && !input_solver_) {
    input_solver_.emplace(algebra());
    assume_premises(analysis_, *input_solver_);
    for (const Cond fact : input_facts_) std::ignore = input_solver_->assume(fact);
  }
  if (!input_solver_) {
    if (remaining != kTrue) input_facts_.push_back(remaining);
    return remaining;
  }
  if (algebra().is_open(condition)) return remaining;
  remaining = input_solver_->simplify(condition);
  std::ignore = input_solver_->assume(remaining);
  return remaining;
}

void ShapeContext::doubt(const Site& site, Cause cause, std::string_view what, Cond unless) {
  if (unless != kTrue) analysis_.doubts.push_back({site.node, cause, what, unless});
}

void ShapeContext::refuse(const Site& site, std::string_view message) { refuse(entry(site, kFalse, message)); }

void ShapeContext::refuse(const Requirement& entry) {
  constexpr size_t kShownOperands = 8;
  Printer print(algebra(), analysis_.symbol_names);
  std::string text = node_label(graph(), entry.node) + " cannot run: " + printable(entry.message);
  if (entry.condition != kFalse) text += " (it needs " + print(entry.condition) + ")";
  for (size_t i = 0; i < std::min(entry.operands.size(), kShownOperands); ++i) {
    text += (i == 0 ? "; its operands are " : ", ") + describe_with_elements(*entry.operands[i], print);
  }
  if (entry.operands.size() > kShownOperands)
    text += " and " + std::to_string(entry.operands.size() - kShownOperands) + " more";
  throw Refusal(text, entry);
}

std::optional<uint64_t> ShapeContext::constant_size(std::span<const Expr> dims) const {
  uint64_t size = 1;
  for (const Expr dim : dims) {
    const std::optional<int64_t> extent = analysis_.algebra.as_constant(dim);
    if (!extent || *extent < 0) return std::nullopt;
    if (__builtin_mul_overflow(size, *extent, &size)) size = UINT64_MAX;
  }
  return size;
}

const Value* ShapeContext::tensor(symshape_dtype dtype, std::span<const Expr> dims, std::span<const Element> elements) {
  if (dims.size() > kMaxRank) {
    throw Error(Fault::over_limit,
                "a rank of " + std::to_string(dims.size()) + " is past the limit of " + std::to_string(kMaxRank));
  }
  if (!elements.empty()) {
    const std::optional<uint64_t> size = constant_size(dims);
    if (size == 0U || (elements.size() > 1 && (size != elements.size() || elements.size() > kMaxElements)))
      elements = {};
  }
  return analysis_.value_table.intern(
      {.kind = Value::Kind::tensor, .has_rank = true, .dtype = dtype, .dims = dims, .elements = elements});
}

const Value* ShapeContext::unranked(symshape_dtype dtype) {
  return analysis_.value_table.intern({.kind = Value::Kind::tensor, .dtype = dtype});
}

const Value* ShapeContext::intern_list(const Value& list) {
  const Value* interned = analysis_.value_table.intern(list);
  if (interned->leaves > kMaxListLength) {
    throw Error(Fault::over_limit, "a list of " + std::to_string(interned->leaves) + " tensors is past the limit of " +
                                       std::to_string(kMaxListLength));
  }
  if (interned->nesting > kMaxNesting) {
    throw Error(Fault::over_limit, "lists are nested past the limit of " + std::to_string(kMaxNesting));
  }
  return interned;
}

const Value* ShapeContext::list(symshape_dtype dtype_if_empty, std::span<const Value* const> items) {
  return intern_list({.kind = Value::Kind::list,
                      .dtype = items.empty() ? dtype_if_empty : items[0]->dtype,
                      .length = algebra().constant(static_cast<int64_t>(items.size())),
                      .items = items});
}

const Value* ShapeContext::pattern_list(Expr length, const Value* pattern) {
  return intern_list(
      {.kind = Value::Kind::pattern_list, .dtype = pattern->dtype, .length = length, .items = {&pattern, 1}});
}

ShapeContext::Stamps& ShapeContext::stamps(const Value* value) {
  if (value->id >= stamps_.size()) stamps_.resize(2 * analysis_.value_table.count());
  return stamps_[value->id];
}

const Value* ShapeContext::refresh(const Value* value) {
  if (!value->cases.empty()) {
    const Truth truth = solver_.decide(value->choice);
    return truth == Truth::undecided ? value : refreshed(value->cases[truth == Truth::proved ? 0 : 1]);
  }
  const auto changes = [&](Expr e) { return solver_.simplify(e) != e; };
  const bool is_stale =
      changes(value->length) || std::any_of(value->dims.begin(), value->dims.end(), changes) ||
      std::any_of(value->elements.begin(), value->elements.end(),
                  [&](const Element& element) { return changes(element.value); }) ||
      std::any_of(value->items.begin(), value->items.end(), [&](const Value* item) { return refreshed(item) != item; });
  const Value* result = value;
  if (is_stale) {
    std::vector<Expr> dims(value->dims.begin(), value->dims.end());
    std::vector<Element> elements(value->elements.begin(), value->elements.end());
    std::vector<const Value*> items(value->items.begin(), value->items.end());
    for (Expr& dim : dims) dim = solver_.simplify(dim);
    for (Element& element : elements) {
      element.value = solver_.simplify(element.value);
      if (element.kind == SYMSHAPE_ELEMENT_FLOAT) element = float_element(algebra(), element.value);
    }
    for (const Value*& item : items) item = refreshed(item);
    Value fresh = *value;
    fresh.length = solver_.simplify(value->length);
    fresh.dims = dims;
    fresh.elements = elements;
    fresh.items = items;
    result = value->has_rank ? tensor(value->dtype, dims, elements) : analysis_.value_table.intern(fresh);
  }
  stamps(value).refreshed_at = solver_.epoch();
  return stamps(value).refreshed = result;
}

void ShapeContext::require_sizes(const Site& site, const Value* value) {
  if (stamps(value).settled_at == solver_.epoch()) return;
  const auto require_size = [&](Expr size) {
    if (solver_.bounds(size).lower < 0) require(site, algebra().is_nonnegative(size), "no size may be negative");
  };
  for (const Expr dim : value->dims) require_size(dim);
  if (value->kind == Value::Kind::pattern_list) {
    require_size(value->length);  // but nothing of the pattern, since the list may be empty
  } else {
    for (const Value* item : value->items) require_sizes(site, item);
  }
  if (!site.assumed) stamps(value).settled_at = solver_.epoch();
}

// A rule may put any formula in an int32 or float tensor. It is true only while that type holds it.
void ShapeContext::guard_elements(NodeId op, const Value* value) {
  constexpr int64_t kExactInFloat32 = int64_t{1} << 24;
  if (value->dtype != SYMSHAPE_INT32 && value->dtype != SYMSHAPE_FLOAT32) return;
  const Interval range =
      value->dtype == SYMSHAPE_INT32 ? Interval{INT32_MIN, INT32_MAX} : Interval{-kExactInFloat32, kExactInFloat32};
  for (const Element& element : value->elements) {
    if (element.kind != SYMSHAPE_ELEMENT_INTEGER || algebra().as_constant(element.value)) continue;
    const bool is_data = algebra().kind(element.value) == Kind::symbol && algebra().is_open(element.value);
    if (!is_data) guards_.add(op, element.value, range);
  }
}

const Value* ShapeContext::settled(const Site& site, const Value* value) {
  require_sizes(site, value);
  guard_elements(site.node, value);
  return with_named_elements(site.node, value);
}

const Value* ShapeContext::with_named_elements(NodeId origin, const Value* value) {
  if (!value->has_rank || !value->cases.empty() || value->dims.size() > 1 || value->elements.size() == 1) return value;
  const auto is_unknown = [](const Element& element) { return element.kind == SYMSHAPE_ELEMENT_UNKNOWN; };
  if (!value->elements.empty() && std::none_of(value->elements.begin(), value->elements.end(), is_unknown))
    return value;
  const std::optional<Interval> range = integer_range(value->dtype);
  const std::optional<uint64_t> size = constant_size(value->dims);
  if (!range || !size || *size > kMaxNamedElements) return value;

  std::vector<Element> elements(value->elements.begin(), value->elements.end());
  elements.resize(*size);
  for (Element& element : elements) {
    if (is_unknown(element)) element = {SYMSHAPE_ELEMENT_INTEGER, open_symbol(origin, *range)};
  }
  return tensor(value->dtype, value->dims, elements);
}

}  // namespace symshape::core
