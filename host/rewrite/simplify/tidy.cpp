#include "host/rewrite/simplify/tidy.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

using NameSet = std::unordered_set<std::string>;

// Every mention of a value in this graph, but not in those inside it.
template <class Visit>
void for_each_name(GraphTree& graph, Visit visit) {
  for (std::vector<Entry>* entries : {&graph.inputs, &graph.initializers, &graph.outputs, &graph.value_infos}) {
    for (Entry& entry : *entries) visit(entry.name);
  }
  for (NodeTree& node : graph.nodes) {
    std::ranges::for_each(node.inputs, visit);
    std::ranges::for_each(node.outputs, visit);
  }
}

template <class Visit>
void for_each_definition(const GraphTree& graph, Visit visit) {
  for (const Entry& input : graph.inputs) visit(input.name);
  for (const Entry& initializer : graph.initializers) visit(initializer.name);
  for (const NodeTree& node : graph.nodes) std::ranges::for_each(node.outputs, visit);
}

// `scopes` has the graphs around this one, and last its own.
void claim_in_scope(GraphTree& graph, core::NamePool& taken, const std::string& prefix, std::vector<Renames>& scopes) {
  for_each_definition(graph, [&](const std::string& name) {
    if (!name.empty() && !scopes.back().contains(name)) scopes.back().emplace(name, taken.claim(prefix + name));
  });
  for_each_name(graph, [&](std::string& name) {
    const auto scope =
        std::find_if(scopes.rbegin(), scopes.rend(), [&](const Renames& each) { return each.contains(name); });
    if (scope != scopes.rend()) name = scope->at(name);
  });
  for (NodeTree& node : graph.nodes) {
    for_each_subgraph(node, [&](GraphTree& inner) {
      scopes.emplace_back();
      claim_in_scope(inner, taken, prefix, scopes);
      scopes.pop_back();
    });
  }
}

bool must_run(const NodeTree& node) {
  bool must = node.must_run;
  for_each_subgraph(node, [&](const GraphTree& inner) { must = must || std::ranges::any_of(inner.nodes, must_run); });
  return must;
}

// A quantization annotation names a tensor, and those that hold its scale and zero point.
void note_annotated(const GraphTree& graph, NameSet& needed) {
  for (Message message(graph.rest); message.next_with(GraphProto::quantization_annotation);) {
    for (Message annotation(get_bytes(message)); annotation.next_with(TensorAnnotationProto::parameter);) {
      needed.emplace(find_bytes(get_bytes(annotation), EntryProto::value));
    }
  }
}

// The nodes are sorted.
void keep_needed(GraphTree& graph, NameSet& needed) {
  for (const Entry& output : graph.outputs) needed.insert(output.name);
  for (const Entry& input : graph.inputs) needed.insert(input.name);
  note_annotated(graph, needed);
  const auto is_needed = [&](const std::string& name) { return !name.empty() && needed.contains(name); };
  std::vector<NodeTree> kept;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (std::ranges::none_of(node->outputs, is_needed) && !must_run(*node)) continue;
    needed.insert(node->inputs.begin(), node->inputs.end());
    for_each_subgraph(*node, [&](GraphTree& inner) { keep_needed(inner, needed); });
    kept.push_back(std::move(*node));
  }
  std::ranges::reverse(kept);
  graph.nodes = std::move(kept);
  std::erase_if(graph.initializers, [&](const Entry& entry) { return !is_needed(entry.name); });

  NameSet defined;
  for_each_definition(graph, [&](const std::string& name) { defined.insert(name); });
  std::erase_if(graph.value_infos, [&](const Entry& entry) { return !defined.contains(entry.name); });
  core::NamePool node_names;
  for (NodeTree& node : graph.nodes) {
    if (!node.name.empty()) node.name = node_names.claim(node.name);
  }
}

}  // namespace

void claim_names(GraphTree& graph, core::NamePool& taken, const std::string& prefix, Renames given) {
  std::vector<Renames> scopes{std::move(given)};
  claim_in_scope(graph, taken, prefix, scopes);
}

void connect_outputs(GraphTree& graph, const std::vector<std::string>& sources) {
  NameSet renamable, connected;
  for (const NodeTree& node : graph.nodes) renamable.insert(node.outputs.begin(), node.outputs.end());
  for (const Entry& output : graph.outputs) renamable.erase(output.name);
  Renames renames;
  for (size_t i = 0; i < sources.size(); ++i) {
    const std::string& name = graph.outputs[i].name;
    if (sources[i] == name || !connected.insert(name).second) continue;
    if (renamable.erase(sources[i]) != 0) {
      renames.emplace(sources[i], name);
    } else {
      graph.nodes.push_back({"Identity", {sources[i]}, {name}});
    }
  }
  if (renames.empty()) return;
  std::erase_if(graph.value_infos, [&](const Entry& entry) { return renames.contains(entry.name); });
  for_each_graph(graph, [&](GraphTree& each) {
    for_each_name(each, [&](std::string& name) {
      if (const auto found = renames.find(name); found != renames.end()) name = found->second;
    });
  });
}

void remove_dead(GraphTree& graph) {
  NameSet needed;
  keep_needed(graph, needed);
}

}  // namespace symshape::host::onnx
