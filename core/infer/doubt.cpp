#include "core/infer/doubt.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.hpp"
#include "core/infer/analysis.hpp"

namespace symshape::core {

std::vector<std::string> doubt_sentences(const Graph& graph, std::span<const Doubt> doubts) {
  std::map<std::pair<Cause, std::string_view>, std::set<NodeId>, std::greater<>> kinds;
  for (const Doubt& doubt : doubts) {
    if (doubt.node != kNoNode) kinds[{doubt.cause, doubt.what}].insert(doubt.node);
  }
  std::vector<std::string> sentences;
  for (const auto& [kind, nodes] : kinds) {
    const NodeId first = *nodes.begin();
    const std::string op = kind.first == Cause::no_rule ? in_quotes(graph.op_types[graph.nodes[first].type].name)
                                                        : node_label(graph, first, false);
    const std::string others = nodes.size() > 1 ? " (and " + std::to_string(nodes.size() - 1) + " more)" : "";
    sentences.push_back(op + others + " " + std::string(kind.second));
  }
  return sentences;
}

Doubt doubt_about(const Analysis& analysis, const Requirement& entry) {
  const Cause cause = std::max(cause_of(analysis, entry.condition), Cause::data);
  return {entry.node, cause,
          cause == Cause::data ? "has a condition on a size that depends on data"
                               : "has a condition on a size that symshape lost track of",
          entry.condition};
}

Cause cause_of(const Analysis& analysis, Expr e) {
  Cause cause = Cause::none;
  for (const SymbolId id : analysis.algebra.symbols_in(e)) cause = std::max(cause, analysis.symbols[id].cause);
  return cause;
}

bool depends_on_data(const Analysis& analysis, Expr e) {
  const auto is_data = [&](SymbolId id) { return analysis.symbols[id].cause == Cause::data; };
  const SymbolId sole = analysis.algebra.sole_symbol(e);
  if (sole != Algebra::kManySymbols) return sole != Algebra::kNoSymbol && is_data(sole);
  return analysis.has_data_symbols && std::ranges::any_of(analysis.algebra.symbols_in(e), is_data);
}

}  // namespace symshape::core
