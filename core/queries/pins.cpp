#include "core/queries/pins.hpp"

#include <algorithm>
#include <set>

#include "core/algebra/printer.hpp"
#include "core/base/text.hpp"
#include "core/infer/context.hpp"
#include "core/infer/element_text.hpp"
#include "core/infer/freed_sizes.hpp"
#include "core/infer/infer.hpp"

namespace symshape::core {
namespace {

std::vector<std::string> fixed_operands(const Analysis& analysis, const Requirement& entry) {
  const Graph& graph = *analysis.graph;
  const std::span<const ValueId> ids = graph.nodes[entry.node].operands;
  const auto is_fixed = [&](Expr dim) { return analysis.algebra.as_constant(dim).has_value(); };
  Printer print(analysis.algebra, analysis.symbol_names);
  std::vector<std::string> texts;
  for (size_t i = 0; i < std::min(ids.size(), entry.operands.size()); ++i) {
    const Value& operand = *entry.operands[i];
    if (!operand.has_rank || !std::ranges::all_of(operand.dims, is_fixed)) continue;
    texts.push_back(printable(graph.values[ids[i]].name) + ": " + describe_with_elements(operand, print));
  }
  return texts;
}

std::vector<Pin> pins_in_log(const Analysis& analysis) {
  Algebra algebra(analysis.algebra);
  Solver solver(algebra);
  assume_premises(analysis, solver);
  std::vector<Pin> found;
  std::set<std::pair<NodeId, SymbolId>> seen;
  for (const Requirement& entry : analysis.requirements) {
    const std::optional<PinnedSize> pinned =
        entry.assumed ? std::nullopt : pinned_by(analysis, solver, entry.condition);
    if (pinned && seen.emplace(entry.node, pinned->size).second) {
      found.push_back({pinned->size, pinned->value, entry.node, fixed_operands(analysis, entry)});
    }
  }
  return found;
}

}  // namespace

std::vector<Pin> pins(const Analysis& analysis) {
  if (analysis.freed_sizes.empty()) return {};
  std::vector<Pin> first = pins_in_log(analysis);
  if (first.empty()) return first;
  Options options = analysis.options;
  options.looks_past_pins = true;
  try {
    return pins_in_log(*infer_again(analysis, options));
  } catch (const Refusal&) {
    return first;
  }
}

}  // namespace symshape::core
