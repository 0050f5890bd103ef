// A model's outline taken apart, so that nodes can be added, moved and renamed. What has no member here is kept as
// bytes, in `rest`.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "symshape/dtype.h"

namespace symshape::host::onnx {

struct GraphTree;

struct AttributeTree {
  std::string name;
  std::string rest;
  uint32_t graph_key = 0;
  std::vector<GraphTree> graphs;
};

struct NodeTree {
  std::string op_type;
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  std::vector<AttributeTree> attributes{};
  std::string name{};
  std::string rest{};
  bool must_run = false;  // it may fail, so it stays even if nothing reads its results
};

// An input, output, value_info or initializer.
struct Entry {
  uint32_t key;
  std::string name;
  std::string rest;
};

struct GraphTree {
  std::vector<NodeTree> nodes;
  std::vector<Entry> initializers;
  std::vector<Entry> inputs;
  std::vector<Entry> outputs;
  std::vector<Entry> value_infos;
  std::string rest;
};

struct ModelTree {
  GraphTree graph;
  std::vector<std::string> functions;  // FunctionProtos
  std::string rest;
};

// The bytes must have been read as a model, which bounds their depth.
ModelTree parse_tree(std::string_view outline);
NodeTree parse_node(std::string_view bytes);
AttributeTree parse_attribute(std::string_view bytes);

std::string write_tree(const ModelTree& model);
std::string write_attribute(const AttributeTree& attribute);

AttributeTree integer_attribute(std::string name, int64_t number);
AttributeTree integers_attribute(std::string name, std::span<const int64_t> numbers);
AttributeTree tensor_attribute(std::string name, std::string_view tensor);
// A TensorProto without a name, of an integer or bool type.
std::string integer_tensor(symshape_dtype dtype, std::span<const int64_t> dims, std::span<const int64_t> elements);

// Visits the graphs that a node holds, but not those inside them.
template <class Node, class Visit>
void for_each_subgraph(Node& node, Visit visit) {
  for (auto& attribute : node.attributes) {
    for (auto& graph : attribute.graphs) visit(graph);
  }
}

// Visits a graph and all those inside it.
template <class Graph, class Visit>
void for_each_graph(Graph& graph, const Visit& visit) {
  visit(graph);
  for (auto& node : graph.nodes) for_each_subgraph(node, [&](auto& inner) { for_each_graph(inner, visit); });
}

}  // namespace symshape::host::onnx
