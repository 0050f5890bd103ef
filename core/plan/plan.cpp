#include "core/plan/plan.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"

namespace symshape::core {
namespace {

// A cell starts as a fixed size or a symbol's range, and shrinks to the first size given for it. So this one test
// enforces fixed sizes, ranges and shared symbols.
bool narrow_cell(Interval& cell, int64_t number) {
  const bool fits = cell.contains(number);
  cell = {number, number};
  return fits;
}

}  // namespace

const char* plan_error_message(PlanError error) {
  switch (error) {
    case PlanError::none: break;
    case PlanError::input_count: return "the request does not have one entry for each of the model's inputs";
    case PlanError::element_count: return "an input's contents do not have one number for each of its elements";
    case PlanError::negative_size: return "a size is negative";
    case PlanError::overflow: return "a size or a count of bytes does not fit in 64 bits";
    case PlanError::small_scratch: return "the scratch is smaller than the plan needs";
  }
  return "";
}

Plan::Plan(const Analysis& analysis, std::span<const ValueId> chosen, std::span<const Expr> further) {
  Compiler compiler(analysis, analysis.algebra);
  for (const Cond condition : deciding_conditions(analysis)) {
    conditions_.push_back({compiler.add(condition), std::max(cause_of(analysis, condition), Cause::data)});
  }
  std::set<std::pair<Cond, Cause>> distinct;
  for (const Doubt& doubt : analysis.doubts) {
    if (doubt.voids_shapes) voiding_doubts_.push_back({compiler.add(doubt.unless), doubt.cause});
    if (distinct.emplace(doubt.unless, doubt.cause).second)
      doubts_.push_back({compiler.add(doubt.unless), doubt.cause});
  }
  for (const Guard& guard : analysis.guards) guards_.push_back({compiler.add(guard.number), guard.range});
  for (const ValueId id : chosen) {
    if (id >= analysis.values.size()) {
      throw Error(Fault::bad_argument, "there is no value " + std::to_string(id) + "; the model has " +
                                           std::to_string(analysis.values.size()));
    }
    values_.push_back(add_tensor(analysis.assumed[id] ? Value{} : *analysis.values[id], compiler));
  }
  for (const Expr formula : further) further_slots_.push_back(compiler.add(formula));

  std::vector<bool> is_read(analysis.inputs.size());
  for (const Compiler::Parameter parameter : compiler.parameters()) {
    const Symbol& symbol = analysis.symbols[parameter.symbol];
    if (symbol.role == Symbol::Role::input_element) is_read[symbol.input] = true;
  }
  for (size_t i = 0; i < analysis.inputs.size(); ++i) {
    const Value& input = *analysis.inputs[i];
    Tensor& tensor = inputs_.emplace_back(add_tensor(input, compiler));
    // Contents that the caller stated are part of what the analysis rests on.
    const auto is_integer = [](const Element& element) { return element.kind == SYMSHAPE_ELEMENT_INTEGER; };
    const auto is_stated = [&](const Element& element) {
      return analysis.algebra.kind(element.value) == Kind::constant;
    };
    if (!std::ranges::all_of(input.elements, is_integer)) continue;
    if (!is_read[i] && std::ranges::none_of(input.elements, is_stated)) continue;
    // One element may stand for all. An input with elements has a fixed shape.
    tensor.element_count = 1;
    for (const Expr dim : input.dims) tensor.element_count *= analysis.algebra.as_constant(dim).value_or(0);
    for (size_t index = 0; index < tensor.element_count; ++index) {
      slots_.push_back(compiler.add(input.elements[index % input.elements.size()].value));
    }
  }
  program_ = compiler.program();
}

Plan::Tensor Plan::add_tensor(const Value& value, Compiler& compiler) {
  Tensor tensor{.first = static_cast<uint32_t>(slots_.size())};
  if (value.kind != Value::Kind::tensor) return tensor;
  tensor.dtype = value.dtype;
  tensor.bits = symshape_dtype_describe(value.dtype).bits;
  tensor.has_rank = value.has_rank;
  tensor.rank = value.dims.size();
  for (const Expr dim : value.dims) slots_.push_back(compiler.add(dim));
  return tensor;
}

PlanError Plan::bind(const Tensor& tensor, InputView input, std::span<Interval> cells, bool& fits) const {
  int64_t bytes = std::max(tensor.bits / 8, 1);
  bool overflowed = false;
  for (const int64_t size : input.shape) {
    if (size < 0) return PlanError::negative_size;
    overflowed |= __builtin_mul_overflow(bytes, std::max<int64_t>(size, 1), &bytes);
  }
  if (overflowed) return PlanError::overflow;
  if (!tensor.has_rank) return PlanError::none;
  if (input.shape.size() != tensor.rank) {
    fits = false;
    return PlanError::none;
  }

  const Slot* slot = slots_.data() + tensor.first;
  for (const int64_t size : input.shape) fits &= narrow_cell(cells[*slot++], size);
  if (tensor.element_count == 0 || input.elements.empty()) return PlanError::none;
  if (input.elements.size() != tensor.element_count) return fits ? PlanError::element_count : PlanError::none;
  for (const int64_t element : input.elements) fits &= narrow_cell(cells[*slot++], element);
  return PlanError::none;
}

PlanOutcome Plan::finish(std::span<Interval> cells) const {
  program_.run(cells);
  Interval* bytes = cells.data() + program_.cell_count();
  const auto unsized = [&](PlanOutcome outcome) {
    for (const Slot size : slots_) cells[size] = {0, INT64_MAX};
    std::fill_n(bytes, values_.size(), Interval{0, INT64_MAX});
    return outcome;
  };
  for (const auto& [slot, range] : guards_) {
    if (is_past_guard(range, cells[slot])) return unsized({PlanError::none, Verdict::undecided, Cause::lost, true});
  }
  for (const auto& [slot, cause] : voiding_doubts_) {
    if (cells[slot] == Interval{0, 0}) return unsized({PlanError::none, Verdict::undecided, cause, false, true});
  }
  Cause cause = Cause::none;
  bool overflowed = false;
  for (const auto& [slot, own_cause] : conditions_) {
    if (is_true(cells[slot])) continue;
    if (is_unmet(cells[slot])) return {};
    overflowed |= cells[slot] == kOverflowed;
    cause = std::max(cause, own_cause);
  }
  for (const auto& [slot, own_cause] : doubts_) {
    if (!is_true(cells[slot])) cause = std::max(cause, own_cause);
  }
  for (const Tensor& value : values_) {
    *bytes = bytes_of({slots_.data() + value.first, value.rank}, value.has_rank ? value.bits : 0, cells);
    if (*bytes == kUndefined && !overflowed) return {};
    overflowed |= *bytes++ == kOverflowed;
  }
  if (overflowed) return {PlanError::overflow};
  return {PlanError::none, cause == Cause::none ? Verdict::valid : Verdict::undecided, cause};
}

}  // namespace symshape::core
