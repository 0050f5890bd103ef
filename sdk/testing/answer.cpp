#include "answer.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "search.hpp"

namespace symshape::testing {

Answer::Answer(const Sketch& sketch, Analysis analysis) : analysis_(std::move(analysis)), watched_(sketch.watched) {
  const symshape_analysis_info& counts = analysis_.info();
  for (size_t i = 0; i < counts.symbol_count; ++i) add_symbol(analysis_.symbol(i));
  for (const std::string& condition : sketch.assumes) premises.push_back(parse_formula(condition));
  for (const Step& step : sketch.steps) add_size_premises(step.type);
  for (size_t i = 0; i < counts.condition_count; ++i) {
    const symshape_condition_info& condition = analysis_.condition(i);
    (condition.on_data != 0 ? on_data : on_inputs).operands.push_back(parse_formula(condition.holds));
  }
  is_complete = on_data.operands.empty();
  for (size_t i = 0; i < counts.note_count; ++i) {
    const symshape_note_info& note = analysis_.note(i);
    if (note.kind == SYMSHAPE_NOTE_CAVEAT) is_complete = false;
    if (note.kind == SYMSHAPE_NOTE_MISSING_RULE) missing_rule = note.text;
  }
}

void Answer::add_symbol(const symshape_symbol_info& symbol) {
  const Formula name = Formula::named(symbol.name);
  OpenSize bounds;
  if (symbol.lower != nullptr) bounds.lower = parse_formula(symbol.lower);
  if (symbol.upper != nullptr) bounds.upper = parse_formula(symbol.upper);
  if (bounds.lower) premises.push_back({Formula::Kind::less_equal, {*bounds.lower, name}});
  if (bounds.upper) premises.push_back({Formula::Kind::less_equal, {name, *bounds.upper}});
  symbols.insert(symbol.name);
  if (symbol.kind == SYMSHAPE_SYMBOL_OPEN) open[symbol.name] = bounds;
}

void Answer::add_size_premises(const Type& type) {
  for (const Formula& dim : type.dims) {
    const bool is_computed = !dim.operands.empty() && to_text(dim).find('?') == std::string::npos;
    if (is_computed) premises.push_back({Formula::Kind::less_equal, {Formula::of(0), dim}});
  }
  for (const Type& item : type.items) add_size_premises(item);
}

Type Answer::type_of(const std::string& value) const {
  Type type = from_record(*analysis_.find_value(value).type);
  if (watched_.contains(value)) {
    const Type shown = from_record(*analysis_.find_value(extremes_name(value)).type);
    type.extremes = {element_at(shown, 0), element_at(shown, 1)};
  }
  return type;
}

bool Answer::is_open(const Formula& formula) const {
  const NameSet names = names_in(formula);
  return formula.kind == Formula::Kind::open ||
         std::any_of(names.begin(), names.end(), [this](const std::string& name) { return open.contains(name); });
}

std::vector<Sizes> Answer::sizes_where(std::vector<Formula> conditions, int attempts) const {
  conditions.insert(conditions.end(), premises.begin(), premises.end());
  return Search(symbols, conditions).find(attempts);
}

const std::vector<Sizes>& Answer::accepted_sizes() {
  if (accepted_.empty()) accepted_ = sizes_where({on_inputs, on_data}, 64);
  if (accepted_.empty()) accepted_ = sizes_where({on_inputs, on_data}, 2000);
  if (accepted_.empty()) throw std::runtime_error("found no sizes that meet " + to_text(on_inputs));
  return accepted_;
}

std::optional<Sizes> Answer::find_difference(const Formula& a, const Formula& b) {
  if (a == b) return std::nullopt;
  for (const Sizes& sizes : accepted_sizes()) {
    if (!agree_at(a, b, sizes)) return sizes;
  }
  return std::nullopt;
}

bool agree_at(const Formula& a, const Formula& b, const Sizes& sizes) {
  if (const auto integer = evaluate(a, sizes), other = evaluate(b, sizes); integer && other) return integer == other;
  const std::optional<double> x = evaluate_real(a, sizes);
  const std::optional<double> y = evaluate_real(b, sizes);
  if (!x || !y) return false;
  return *x == *y || (std::isnan(*x) && std::isnan(*y)) || std::abs(*x / *y - 1) <= 1e-6;
}

const Formula& element_at(const Type& tensor, size_t index) {
  static const Formula unknown{Formula::Kind::open};
  return tensor.elements.empty() ? unknown : tensor.elements[std::min(index, tensor.elements.size() - 1)];
}

}  // namespace symshape::testing
