#include "core/graph/graph.hpp"

#include "core/base/error.hpp"
#include "core/base/interrupt.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace symshape::core {

ValueId Graph::add_value(std::string_view name, const DeclaredType* declared) {
  values.push_back({arena.copy(name), declared});
  return static_cast<ValueId>(values.size() - 1);
}

RegionId Graph::add_region() {
  regions.emplace_back();
  return static_cast<RegionId>(regions.size() - 1);
}

NodeId Graph::add_node(RegionId region, const Node& node) {
  stop_if_asked();
  if (nodes.size() == kMaxNodes) {
    throw Error(Fault::over_limit, "the model has more than " + std::to_string(kMaxNodes) + " ops");
  }
  const auto id = static_cast<NodeId>(nodes.size());
  nodes.push_back(node);
  regions[region].nodes.push_back(id);
  for (const ValueId result : node.results) {
    if (result != kNoValue) values[result].producer = id;
  }
  return id;
}

std::shared_ptr<Graph> copy_of(std::shared_ptr<const Graph> graph) {
  auto copy = std::make_shared<Graph>();
  copy->format = graph->format;
  copy->op_types = graph->op_types;
  copy->nodes = graph->nodes;
  copy->regions = graph->regions;
  copy->values = graph->values;
  copy->inputs = graph->inputs;
  copy->defaults = graph->defaults;
  copy->outputs = graph->outputs;
  copy->aliases = graph->aliases;
  copy->constants = graph->constants;
  copy->file_attributes = graph->file_attributes;
  copy->original = std::move(graph);
  return copy;
}

std::shared_ptr<const Graph> with_defaults_replaced(std::shared_ptr<const Graph> graph,
                                                    std::span<const uint32_t> replaced) {
  if (replaced.empty()) return graph;
  const std::shared_ptr<Graph> copy = copy_of(std::move(graph));
  std::vector<bool> is_replaced(copy->values.size());
  for (const uint32_t index : replaced) {
    const auto [port, as_input] = copy->defaults[index];
    copy->inputs.push_back(port);
    copy->values[port.value].declared = as_input;
    is_replaced[port.value] = true;
  }
  std::erase_if(copy->constants, [&](ValueId id) { return is_replaced[id]; });
  std::erase_if(copy->defaults, [&](const Default& each) { return is_replaced[each.port.value]; });
  return copy;
}

std::string_view short_op_name(const Graph& graph, NodeId node) {
  const OpType& type = graph.op_types[graph.nodes[node].type];
  return type.written_as.empty() ? type.name.substr(type.name.rfind('.') + 1) : type.written_as;
}

std::string node_label(const Graph& graph, NodeId node, bool with_scope) {
  std::string label = printable(short_op_name(graph, node)) + " #" + std::to_string(graph.nodes[node].number);
  if (with_scope && !graph.nodes[node].scope.empty()) label += " (" + printable(graph.nodes[node].scope) + ")";
  return label;
}

}  // namespace symshape::core
