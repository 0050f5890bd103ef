// A program that grows as a query goes on, with its cells.
#pragma once

#include <string>
#include <vector>

#include "core/plan/compiler.hpp"

namespace symshape::core {

// A range for each input symbol, by SymbolId.
using Box = std::vector<Interval>;

// The ranges that were stated or assumed.
Box stated_box(const Analysis& analysis);

// Gives the input symbols that a formula depends on, through the bounds of open symbols too. Sorted.
class InputSymbols {
 public:
  // The algebra is the analysis's, or a copy of it, and must outlive this.
  InputSymbols(const Analysis& analysis, const Algebra& algebra);
  explicit InputSymbols(const Analysis& analysis) : InputSymbols(analysis, analysis.algebra) {}
  std::vector<SymbolId> operator()(Expr e) const;

 private:
  const Algebra& algebra_;
  std::vector<std::vector<SymbolId>> behind_;  // by SymbolId
};

// "x[2]" for an input's size, and otherwise the symbol's name. Safe to print.
std::string symbol_label(const Analysis& analysis, SymbolId symbol);

// The input symbol that has this name, or stands at this INPUT[AXIS]. Throws Error.
SymbolId size_named(const Analysis& analysis, std::string_view name);

// Throws Error: `what` cannot be done while these input symbols have no limit.
[[noreturn]] void refuse_unlimited(const Analysis& analysis, const std::string& what,
                                   std::span<const SymbolId> symbols);

// "a", "a and b", "a, b and c".
std::string in_words(std::span<const std::string> items);

class Evaluator : public Compiler {
 public:
  using Compiler::Compiler;

  // Evaluates all that was added, over these ranges.
  void run(const Box& box);
  [[nodiscard]] Interval operator[](Slot slot) const { return cells_[slot]; }
  [[nodiscard]] std::span<const Interval> cells() const { return cells_; }

 private:
  std::vector<Interval> cells_;
};

}  // namespace symshape::core
