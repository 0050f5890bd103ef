#include "core/queries/evaluator.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "core/base/error.hpp"
#include "core/base/interrupt.hpp"
#include "core/base/text.hpp"

namespace symshape::core {

Box stated_box(const Analysis& analysis) {
  Box box;
  for (const Symbol& symbol : analysis.symbols) {
    if (symbol.role == Symbol::Role::open) break;
    box.push_back(symbol.range);
  }
  return box;
}

InputSymbols::InputSymbols(const Analysis& analysis, const Algebra& algebra)
    : algebra_(algebra), behind_(analysis.symbols.size()) {
  for (SymbolId id = 0; id < behind_.size(); ++id) {
    const Symbol& symbol = analysis.symbols[id];
    const auto behind = [&](std::optional<Expr> bound) { return bound ? (*this)(*bound) : std::vector<SymbolId>{}; };
    std::ranges::set_union(behind(symbol.lower), behind(symbol.upper), std::back_inserter(behind_[id]));
    if (symbol.role != Symbol::Role::open) behind_[id] = {id};
  }
}

std::vector<SymbolId> InputSymbols::operator()(Expr e) const {
  std::set<SymbolId> found;
  for (const SymbolId id : algebra_.symbols_in(e)) found.insert(behind_[id].begin(), behind_[id].end());
  return {found.begin(), found.end()};
}

std::string symbol_label(const Analysis& analysis, SymbolId symbol) {
  const Symbol& entry = analysis.symbols[symbol];
  if (entry.role != Symbol::Role::input_size || analysis.inputs[entry.input]->kind != Value::Kind::tensor) {
    return analysis.symbol_names[symbol];
  }
  return printable(analysis.graph->inputs[entry.input].name) + '[' + std::to_string(entry.position) + ']';
}

SymbolId size_named(const Analysis& analysis, std::string_view name) {
  std::vector<std::string_view> names;
  for (SymbolId id = 0; id < analysis.symbols.size() && analysis.symbols[id].role != Symbol::Role::open; ++id) {
    if (analysis.symbol_names[id] == name) return id;
    names.emplace_back(analysis.symbol_names[id]);
  }
  for (size_t input = 0; input < analysis.inputs.size(); ++input) {
    const std::span<const Expr> dims = analysis.inputs[input]->dims;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const std::string place = std::string(analysis.graph->inputs[input].name) + '[' + std::to_string(axis) + ']';
      if (place == name && !analysis.algebra.as_constant(dims[axis])) return analysis.algebra.sole_symbol(dims[axis]);
    }
  }
  throw Error(Fault::bad_argument, "no input size is named " + in_quotes(name) + suggestions(name, names));
}

void refuse_unlimited(const Analysis& analysis, const std::string& what, std::span<const SymbolId> symbols) {
  std::vector<std::string> names;
  for (const SymbolId id : symbols) {
    if (analysis.symbols[id].role == Symbol::Role::input_size) names.push_back(analysis.symbol_names[id]);
  }
  if (names.empty()) {
    throw Error(Fault::bad_argument, what + "; state the contents of the inputs that set sizes",
                Remedy::state_contents);
  }
  throw Error(Fault::bad_argument, what + ", and nothing limits " + in_words(names), Remedy::state_range);
}

std::string in_words(std::span<const std::string> items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) text += (i == 0 ? "" : i + 1 == items.size() ? " and " : ", ") + items[i];
  return text;
}

void Evaluator::run(const Box& box) {
  stop_if_asked();
  if (cells_.size() != program().cell_count()) {
    cells_.resize(program().cell_count());
    program().reset(cells_);
  }
  for (const Parameter parameter : parameters()) cells_[parameter.slot] = box[parameter.symbol];
  program().run(cells_);
}

}  // namespace symshape::core
