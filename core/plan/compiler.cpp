#include "core/plan/compiler.hpp"

#include <algorithm>

#include "core/algebra/ratios.hpp"

namespace symshape::core {

Slot Compiler::add(Expr root) {
  // Open symbols whose bounds name each other form chains as long as the graph, so this does not recurse.
  std::vector<Expr> pending{root};
  while (!slots_.contains(root.id)) {
    const Expr e = pending.back();
    const size_t waiting = pending.size();
    if (!slots_.contains(e.id)) {
      for (const Expr operand : dependencies(e)) {
        if (!slots_.contains(operand.id)) pending.push_back(operand);
      }
      if (pending.size() > waiting) continue;
      slots_.emplace(e.id, emit(e));
    }
    pending.pop_back();
  }
  return slots_.at(root.id);
}

std::optional<Expr> Compiler::definition(Expr e) const {
  if (definitions_ == nullptr || algebra_.kind(e) != Kind::symbol) return std::nullopt;
  const auto found = definitions_->find(static_cast<SymbolId>(algebra_.value(e)));
  return found == definitions_->end() ? std::nullopt : std::optional(found->second);
}

// A bound that names this or a later symbol is left out, so that no cell depends on itself.
bool Compiler::is_usable(const std::optional<Expr>& bound, SymbolId of) const {
  if (!bound) return false;
  const std::vector<SymbolId> mentioned = algebra_.symbols_in(*bound);
  return mentioned.empty() || mentioned.back() < of;
}

// An input's size, or the least or greatest of some.
bool Compiler::is_size(Expr e) const {
  const Kind kind = algebra_.kind(e);
  if (kind == Kind::symbol) return analysis_.symbols[algebra_.sole_symbol(e)].role == Symbol::Role::input_size;
  return (kind == Kind::min || kind == Kind::max) &&
         std::ranges::all_of(algebra_.operands(e), [this](Expr part) { return is_size(part); });
}

std::vector<Expr> Compiler::dependencies(Expr e) const {
  if (const std::optional<Expr> formula = definition(e)) return {*formula};
  std::vector<Expr> found(algebra_.operands(e).begin(), algebra_.operands(e).end());
  if (algebra_.kind(e) == Kind::symbol) {
    const auto id = static_cast<SymbolId>(algebra_.value(e));
    for (const std::optional<Expr>& bound : {analysis_.symbols[id].lower, analysis_.symbols[id].upper}) {
      if (is_usable(bound, id)) found.push_back(*bound);
    }
  }
  return found;
}

Slot Compiler::emit(Expr e) {
  if (const std::optional<Expr> formula = definition(e)) return slots_.at(formula->id);
  const Kind kind = algebra_.kind(e);
  const int64_t value = algebra_.value(e);
  if (kind == Kind::constant || kind == Kind::truth) return emit_initial({value, value});

  std::vector<Program::Operand>& operands = program_.operands_;
  const auto first = static_cast<uint32_t>(operands.size());
  if (kind == Kind::symbol) {
    const auto id = static_cast<SymbolId>(value);
    const Symbol& symbol = analysis_.symbols[id];
    const Slot range = emit_initial(symbol.range);
    if (symbol.role != Symbol::Role::open) {
      parameters_.push_back({id, range});
      return range;
    }
    operands.push_back({range, 1});
    for (const std::optional<Expr>& bound : {symbol.lower, symbol.upper}) {
      operands.push_back({is_usable(bound, id) ? slots_.at(bound->id) : range, 1});
    }
  }
  for (size_t i = 0; i < algebra_.operands(e).size(); ++i) {
    operands.push_back({slots_.at(algebra_.operands(e)[i].id), kind == Kind::sum ? algebra_.coefficients(e)[i] : 1});
  }
  if (kind == Kind::rounded) {
    const auto of_integer = [this](Expr part) { return is_size(part) ? RealRange{.lower = 0} : RealRange{}; };
    operands.push_back({emit_initial(as_integers(rounded_range(algebra_, e, of_integer))), 1});
  }
  const auto slot = static_cast<Slot>(program_.cell_count());
  program_.steps_.push_back({kind, slot, first, static_cast<uint32_t>(operands.size()) - first, value});
  return slot;
}

Slot Compiler::emit_initial(Interval value) {
  const auto slot = static_cast<Slot>(program_.cell_count());
  program_.initial_.push_back({slot, value});
  return slot;
}

std::vector<Cond> deciding_conditions(const Analysis& analysis) {
  std::vector<Cond> conditions = analysis.premises;
  for (const Clause& clause : analysis.contract.clauses) {
    if (!clause.assumed) conditions.push_back(clause.condition);
  }
  for (const uint32_t entry : analysis.contract.on_data) {
    if (!analysis.requirements[entry].assumed) conditions.push_back(analysis.requirements[entry].condition);
  }
  std::sort(conditions.begin(), conditions.end());
  conditions.erase(std::unique(conditions.begin(), conditions.end()), conditions.end());
  return conditions;
}

}  // namespace symshape::core
