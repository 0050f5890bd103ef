#include "core/queries/formula_value.hpp"

#include "core/algebra/parser.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/queries/evaluator.hpp"

namespace symshape::core {

// The sizes go in only after parsing, so that a branch which is not taken may be undefined or lack one.
FormulaValue formula_value(std::string_view text, const std::map<std::string_view, int64_t>& sizes) {
  Analysis blank;
  Box box;
  std::map<std::string_view, Expr> symbols;
  std::vector<std::string> missing;
  const Expr e = parse_formula_or_condition(blank.algebra, text, [&](std::string_view name) {
    const auto [known, is_new] = symbols.try_emplace(name, blank.algebra.symbol(static_cast<SymbolId>(box.size())));
    if (is_new) {
      const auto given = sizes.find(name);
      blank.symbols.push_back({.role = Symbol::Role::input_element, .expr = known->second});
      box.push_back(given == sizes.end() ? Interval{} : Interval{given->second, given->second});
      if (given == sizes.end()) missing.push_back(in_quotes(name));
    }
    return known->second;
  });
  Evaluator cells(blank, blank.algebra);
  const Slot slot = cells.add(e);
  cells.run(box);
  if (is_exact(cells[slot])) return {cells[slot].lower, is_condition(blank.algebra.kind(e))};
  if (!cells[slot].empty()) throw Error(Fault::bad_argument, "the formula needs a size for " + in_words(missing));
  throw Error(Fault::bad_argument, cells[slot] == kOverflowed
                                       ? "at these sizes the formula overflows, or has a float that is not finite"
                                       : "at these sizes the formula divides by zero, or its sizes do not broadcast");
}

}  // namespace symshape::core
