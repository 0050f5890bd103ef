#include "core/infer/trace.hpp"

#include "core/algebra/printer.hpp"
#include "core/base/text.hpp"
#include "core/infer/context.hpp"
#include "core/infer/element_text.hpp"
#include "core/infer/rules.hpp"

namespace symshape::core {
namespace {

std::string traced_values(const Graph& graph, std::span<const ValueId> ids, std::span<const Value* const> values,
                          Printer& print) {
  std::string text;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (i > 0) text += ", ";
    if (ids[i] != kNoValue && !graph.values[ids[i]].name.empty()) text += printable(graph.values[ids[i]].name) + ": ";
    text += ids[i] == kNoValue ? "_" : values[i] == nullptr ? "unknown" : describe_with_elements(*values[i], print);
  }
  return text;
}

}  // namespace

void trace_visit(const Trace& trace, ShapeContext& context, const Site& site, std::span<const Value* const> results,
                 size_t log_start) {
  const Analysis& analysis = context.analysis();
  const Graph& graph = context.graph();
  const Node& node = graph.nodes[site.node];
  Printer print(analysis.algebra, analysis.symbol_names);
  const std::string indent(2 * static_cast<size_t>(context.region_depth), ' ');
  const std::string_view pack = analysis.rules->pack_of(node.type);
  trace(indent + node_label(graph, site.node) + " [" + (pack.empty() ? "no rule" : printable(pack)) + "] (" +
        traced_values(graph, node.operands, site.operands, print) + ") -> " +
        traced_values(graph, node.results, results, print));
  for (size_t i = log_start; i < analysis.requirements.size(); ++i) {
    const Requirement& entry = analysis.requirements[i];
    if (entry.node == site.node) trace(indent + "  needs " + print(entry.condition) + ": " + printable(entry.message));
  }
}

void trace_new_names(const Trace& trace, const Analysis& analysis, std::span<const std::string> traced) {
  for (const SymbolId id : analysis.open_sizes) {
    if (traced[id] != analysis.symbol_names[id]) {
      trace(traced[id] + " above is " + analysis.symbol_names[id] + " in the report");
    }
  }
}

}  // namespace symshape::core
