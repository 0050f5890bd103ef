#include "host/rewrite/simplify/tree.hpp"

#include <utility>

#include "host/rewrite/fields.hpp"

namespace symshape::host::onnx {
namespace {

// AttributeProto.AttributeType
constexpr uint64_t kIntegerKind = 2, kTensorKind = 4, kIntegersKind = 7;

Entry parse_entry(const Field& field) {
  if (field.key == GraphProto::sparse_initializer) {
    const std::string_view values = find_bytes(field.contents, SparseTensorProto::values);
    return {field.key, std::string(find_bytes(values, TensorProto::name)), std::string(field.contents)};
  }
  const uint32_t name = field.key == GraphProto::initializer ? TensorProto::name : ValueInfoProto::name;
  return {field.key, std::string(find_bytes(field.contents, name)), replace_fields(field.contents, {name}, "")};
}

std::string write_entry(const Entry& entry) {
  if (entry.key == GraphProto::sparse_initializer) {
    const std::string values =
        set_field(find_bytes(entry.rest, SparseTensorProto::values), TensorProto::name, entry.name);
    return make_field(entry.key, set_field(entry.rest, SparseTensorProto::values, values));
  }
  const uint32_t name = entry.key == GraphProto::initializer ? TensorProto::name : ValueInfoProto::name;
  return make_field(entry.key, make_field(name, entry.name) + entry.rest);
}

GraphTree parse_graph_tree(std::string_view bytes) {
  GraphTree graph;
  for_each_field(bytes, [&](const Field& field) {
    switch (field.key) {
      case GraphProto::node: graph.nodes.push_back(parse_node(field.contents)); break;
      case GraphProto::initializer:
      case GraphProto::sparse_initializer: graph.initializers.push_back(parse_entry(field)); break;
      case GraphProto::input: graph.inputs.push_back(parse_entry(field)); break;
      case GraphProto::output: graph.outputs.push_back(parse_entry(field)); break;
      case GraphProto::value_info: graph.value_infos.push_back(parse_entry(field)); break;
      default: graph.rest += field.whole;
    }
  });
  return graph;
}

std::string write_node(const NodeTree& node) {
  std::string bytes;
  for (const std::string& input : node.inputs) bytes += make_field(NodeProto::input, input);
  for (const std::string& output : node.outputs) bytes += make_field(NodeProto::output, output);
  if (!node.name.empty()) bytes += make_field(NodeProto::name, node.name);
  bytes += make_field(NodeProto::op_type, node.op_type);
  for (const AttributeTree& attribute : node.attributes)
    bytes += make_field(NodeProto::attribute, write_attribute(attribute));
  return bytes + node.rest;
}

// Annotating appends value_infos, so with those last the bytes stay in this order.
std::string write_graph(const GraphTree& graph) {
  std::string bytes = graph.rest;
  for (const NodeTree& node : graph.nodes) bytes += make_field(GraphProto::node, write_node(node));
  for (const std::vector<Entry>* entries : {&graph.initializers, &graph.inputs, &graph.outputs, &graph.value_infos}) {
    for (const Entry& entry : *entries) bytes += write_entry(entry);
  }
  return bytes;
}

}  // namespace

AttributeTree parse_attribute(std::string_view bytes) {
  AttributeTree attribute;
  for_each_field(bytes, [&](const Field& field) {
    if (field.key == AttributeProto::name) {
      attribute.name = field.contents;
    } else if (field.key == AttributeProto::graph || field.key == AttributeProto::graphs) {
      attribute.graph_key = field.key;
      attribute.graphs.push_back(parse_graph_tree(field.contents));
    } else {
      attribute.rest += field.whole;
    }
  });
  return attribute;
}

NodeTree parse_node(std::string_view bytes) {
  NodeTree node;
  for_each_field(bytes, [&](const Field& field) {
    switch (field.key) {
      case NodeProto::input: node.inputs.emplace_back(field.contents); break;
      case NodeProto::output: node.outputs.emplace_back(field.contents); break;
      case NodeProto::name: node.name = field.contents; break;
      case NodeProto::op_type: node.op_type = field.contents; break;
      case NodeProto::attribute: node.attributes.push_back(parse_attribute(field.contents)); break;
      default: node.rest += field.whole;
    }
  });
  return node;
}

ModelTree parse_tree(std::string_view outline) {
  ModelTree model;
  for_each_field(outline, [&](const Field& field) {
    switch (field.key) {
      case ModelProto::graph: model.graph = parse_graph_tree(field.contents); break;
      case ModelProto::function: model.functions.emplace_back(field.contents); break;
      default: model.rest += field.whole;
    }
  });
  return model;
}

std::string write_attribute(const AttributeTree& attribute) {
  std::string bytes = make_field(AttributeProto::name, attribute.name) + attribute.rest;
  for (const GraphTree& graph : attribute.graphs) bytes += make_field(attribute.graph_key, write_graph(graph));
  return bytes;
}

std::string write_tree(const ModelTree& model) {
  std::string bytes = model.rest + make_field(ModelProto::graph, write_graph(model.graph));
  for (const std::string& function : model.functions) bytes += make_field(ModelProto::function, function);
  return bytes;
}

AttributeTree integer_attribute(std::string name, int64_t number) {
  return {std::move(name),
          key_and_number(AttributeProto::integer, number) + key_and_number(AttributeProto::kind, kIntegerKind),
          0,
          {}};
}

AttributeTree integers_attribute(std::string name, std::span<const int64_t> numbers) {
  std::string fields;
  for (const int64_t number : numbers) fields += key_and_number(AttributeProto::integers, number);
  return {std::move(name), fields + key_and_number(AttributeProto::kind, kIntegersKind), 0, {}};
}

AttributeTree tensor_attribute(std::string name, std::string_view tensor) {
  return {std::move(name),
          make_field(AttributeProto::tensor, tensor) + key_and_number(AttributeProto::kind, kTensorKind),
          0,
          {}};
}

std::string integer_tensor(symshape_dtype dtype, std::span<const int64_t> dims, std::span<const int64_t> elements) {
  std::string bytes, raw;
  for (const int64_t size : dims) bytes += key_and_number(TensorProto::dims, size);
  const size_t width = symshape_dtype_describe(dtype).bits / 8;
  for (const int64_t& element : elements) raw.append(reinterpret_cast<const char*>(&element), width);
  return bytes + key_and_number(TensorProto::dtype, dtype) + make_field(TensorProto::raw_data, raw);
}

}  // namespace symshape::host::onnx
