// Adds formulas to a program.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/infer/analysis.hpp"
#include "core/plan/program.hpp"

namespace symshape::core {

// Input symbols that are formulas of the others. No formula mentions a symbol that is itself defined.
using Definitions = std::unordered_map<SymbolId, Expr>;

class Compiler {
 public:
  // A cell that the program's user fills in.
  struct Parameter {
    SymbolId symbol;
    Slot slot;
  };

  // The algebra is the analysis's, or a copy of it. All three must outlive the compiler.
  Compiler(const Analysis& analysis, const Algebra& algebra, const Definitions* definitions = nullptr)
      : analysis_(analysis), algebra_(algebra), definitions_(definitions) {}

  // The cell that will hold this formula's value.
  Slot add(Expr root);
  [[nodiscard]] const Program& program() const { return program_; }
  // The input symbols that the formulas so far depend on, through the bounds of open symbols too.
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }

 private:
  [[nodiscard]] std::optional<Expr> definition(Expr e) const;
  [[nodiscard]] bool is_usable(const std::optional<Expr>& bound, SymbolId of) const;
  [[nodiscard]] bool is_size(Expr e) const;
  [[nodiscard]] std::vector<Expr> dependencies(Expr e) const;
  Slot emit(Expr e);
  Slot emit_initial(Interval value);

  const Analysis& analysis_;
  const Algebra& algebra_;
  const Definitions* definitions_;
  Program program_;
  std::unordered_map<uint32_t, Slot> slots_;  // by expression
  std::vector<Parameter> parameters_;
};

// The conditions that decide whether a request is valid: the premises, the contract, and the entries on data.
std::vector<Cond> deciding_conditions(const Analysis& analysis);

}  // namespace symshape::core
