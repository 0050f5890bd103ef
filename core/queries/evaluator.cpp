#include "core/queries/evaluator.hpp"

#include <algorithm>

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

std::vector<SymbolId> input_symbols_in(const Analysis& analysis, Expr e) {
  Compiler compiler(analysis, analysis.algebra);
  compiler.add(e);
  std::vector<SymbolId> found;
  found.reserve(compiler.parameters().size());
  for (const Compiler::Parameter parameter : compiler.parameters()) found.push_back(parameter.symbol);
  std::sort(found.begin(), found.end());
  return found;
}

std::string symbol_label(const Analysis& analysis, SymbolId symbol) {
  const Symbol& entry = analysis.symbols[symbol];
  if (entry.role != Symbol::Role::input_size || analysis.inputs[entry.input]->kind != Value::Kind::tensor) {
    return analysis.symbol_names[symbol];
  }
  return printable(analysis.graph->inputs[entry.input].name) + '[' + std::to_string(entry.position) + ']';
}

std::string in_words(std::span<const std::string> items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) text += (i == 0 ? "" : i + 1 == items.size() ? " and " : ", ") + items[i];
  return text;
}

void Evaluator::run(const Box& box) {
  if (cells_.size() != program().cell_count()) {
    cells_.resize(program().cell_count());
    program().reset(cells_);
  }
  for (const Parameter parameter : parameters()) cells_[parameter.slot] = box[parameter.symbol];
  program().run(cells_);
}

}  // namespace symshape::core
