#include "host/reports/findings.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/base/text.hpp"
#include "core/queries/evaluator.hpp"
#include "core/queries/working_sizes.hpp"

namespace symshape::host {
namespace {

ConditionText clause_text(const core::Analysis& analysis, const core::Clause& clause, core::Printer& print) {
  const std::string_view message = analysis.requirements[clause.requirements.front()].message;
  ConditionText text{print(clause.condition), {}, core::printable(message), clause.advice, clause.assumed};
  std::unordered_set<core::NodeId> seen;
  for (const uint32_t entry : clause.requirements) {
    const core::NodeId node = analysis.requirements[entry].node;
    if (seen.insert(node).second) text.ops.push_back(node);
  }
  return text;
}

std::vector<ConditionText> clause_texts(const core::Analysis& analysis, const std::vector<core::Clause>& clauses,
                                        core::Printer& print) {
  std::vector<ConditionText> texts;
  texts.reserve(clauses.size());
  for (const core::Clause& clause : clauses) texts.push_back(clause_text(analysis, clause, print));
  return texts;
}

}  // namespace

std::vector<ConditionText> conditions_on_inputs(const core::Analysis& analysis, core::Printer& print) {
  return clause_texts(analysis, analysis.contract.clauses, print);
}

std::vector<ConditionText> conditions_on_data(const core::Analysis& analysis, core::Printer& print) {
  std::vector<core::Clause> clauses;
  std::unordered_map<uint32_t, size_t> positions;
  for (const uint32_t entry : analysis.contract.on_data) {
    const core::Requirement& requirement = analysis.requirements[entry];
    const auto [found, is_new] = positions.try_emplace(requirement.condition.id, clauses.size());
    if (is_new) clauses.push_back({requirement.condition, {}, {}, requirement.assumed});
    clauses[found->second].requirements.push_back(entry);
  }
  return clause_texts(analysis, clauses, print);
}

std::optional<WorksText> works_text(const core::Analysis& analysis) {
  const std::optional<core::WorkingSizes> family = core::working_sizes(analysis);
  if (!family) return std::nullopt;
  core::Cause cause = core::Cause::none;
  for (const core::Doubt& doubt : analysis.doubts) cause = std::max(cause, doubt.cause);
  for (const uint32_t entry : analysis.contract.on_data) {
    cause = std::max(cause, core::doubt_about(analysis, analysis.requirements[entry]).cause);
  }
  const char* doubt = core::cannot_tell(cause) ? "; as far as symshape can tell" : "; as far as sizes decide";
  return WorksText{family->text + (cause == core::Cause::none ? "" : doubt), family->holds};
}

std::string pin_text(const core::Analysis& analysis, const core::Pin& pin) {
  return core::node_label(*analysis.graph, pin.node) + " pins " + analysis.symbol_names[pin.size] + " at " +
         std::to_string(pin.value) + (pin.constants.empty() ? "" : ", with " + core::in_words(pin.constants));
}

SymbolText symbol_text(const core::Analysis& analysis, core::SymbolId id, core::Printer& print) {
  const core::Symbol& symbol = analysis.symbols[id];
  SymbolText text{analysis.symbol_names[id], {}, {}, {}};
  if (symbol.range.has_lower()) text.lower = std::to_string(symbol.range.lower);
  if (symbol.range.has_upper()) text.upper = std::to_string(symbol.range.upper);
  if (symbol.lower) text.lower = print(*symbol.lower);
  if (symbol.upper) text.upper = print(*symbol.upper);
  if (symbol.origin != core::kNoNode) text.op = core::node_label(*analysis.graph, symbol.origin);
  return text;
}

std::string bounds_text(const SymbolText& symbol) {
  return (symbol.lower ? *symbol.lower + " <= " : "") + symbol.name + (symbol.upper ? " <= " + *symbol.upper : "");
}

}  // namespace symshape::host
