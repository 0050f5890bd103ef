#include "host/readers/onnx/parser.hpp"

#include <utility>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

// Moves the top of a stack, from `base` on, into an arena.
template <class Item>
std::span<const Item> pop_into(core::Arena& arena, std::vector<Item>& stack, size_t base) {
  if (stack.size() == base) return {};
  const std::span<const Item> items = arena.copy(std::span<const Item>(stack).subspan(base));
  stack.resize(base);
  return items;
}

size_t count_fields(std::string_view bytes, uint32_t key) {
  size_t count = 0;
  for (Message message(bytes); message.next(); message.skip()) {
    if (message.tag_and_type() == key) ++count;
  }
  return count;
}

}  // namespace

SourceGraph& Parser::parse_graph(std::string_view bytes, size_t depth) {
  if (depth > core::kMaxNesting) past_limit("subgraphs nest", core::kMaxNesting, "levels deep");
  SourceGraph& graph = graphs_.emplace_back();
  graph.bytes = bytes;
  // The graph's own nodes take their numbers before those of its subgraphs, so that the main graph's are its indices.
  const size_t node_count = count_fields(bytes, GraphProto::node);
  if (next_number_ + node_count > core::kMaxNodes) past_limit("the model has", core::kMaxNodes, "ops");
  uint32_t number = std::exchange(next_number_, next_number_ + node_count);
  graph.nodes.reserve(node_count);

  for (Message message(bytes); message.next();) {
    switch (const uint32_t key = message.tag_and_type()) {
      case GraphProto::node:
        graph.nodes.emplace_back().number = number++;
        parse_node(get_bytes(message), depth, graph.nodes.back());
        break;
      case GraphProto::initializer:
      case GraphProto::sparse_initializer: {
        const std::string_view field = get_bytes(message);
        const Tensor tensor = key == GraphProto::initializer ? tensors_.read(field) : tensors_.read_sparse(field);
        graph.initializers.push_back(declare(tensor.name, tensor.type, "an initializer"));
        break;
      }
      case GraphProto::input: {
        const std::string_view field = get_bytes(message);
        graph.inputs.push_back(parse_value_info(field));
        if (graph.inputs.back().name == kNoName) malformed("an input of a graph has no name");
        if (is_optional(field)) graph.has_optional_inputs = true;
        break;
      }
      case GraphProto::output:
        graph.outputs.push_back(parse_value_info(get_bytes(message)));
        if (graph.outputs.back().name == kNoName) malformed("an output of a graph has no name");
        break;
      case GraphProto::value_info: graph.value_infos.push_back(parse_value_info(get_bytes(message))); break;
      default: message.skip();
    }
  }
  if (depth > 0) list_captures(graph);
  return graph;
}

const SourceFunction& Parser::parse_function(OwnerId owner) {
  SourceFunction& function = callees_.function(owner);
  if (function.body != nullptr) return function;
  owner_ = owner;
  SourceGraph& body = graphs_.emplace_back();
  for (Message message(function.bytes); message.next();) {
    switch (message.tag_and_type()) {
      case FunctionProto::input:
        body.inputs.push_back(declare(get_bytes(message), nullptr, "a function's input"));
        break;
      case FunctionProto::output:
        body.outputs.push_back(declare(get_bytes(message), nullptr, "a function's output"));
        break;
      case FunctionProto::node: parse_node(get_bytes(message), 0, body.nodes.emplace_back()); break;
      case FunctionProto::default_attribute:
        function.defaults.push_back(parse_late(attributes_.read(get_bytes(message)), 0));
        break;
      default: message.skip();
    }
  }
  list_captures(body);

  const auto require_closed = [&](const SourceGraph& graph) {
    if (graph.captures.empty()) return;
    malformed("the function " + core::in_quotes(function.name) + " reads " +
              core::in_quotes(names_[graph.captures[0]]) + ", which it does not define");
  };
  require_closed(body);
  for (const LateAttribute& attribute : function.defaults) {
    for (const SourceGraph* graph : attribute.graphs) require_closed(*graph);
  }
  function.body = &body;
  return function;
}

void Parser::parse_node(std::string_view bytes, size_t depth, SourceNode& node) {
  const size_t reads_base = reads_.size();
  const size_t results_base = results_.size();
  const size_t plain_base = plain_.size();
  const size_t late_base = late_.size();
  OpName op;
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case NodeProto::input: reads_.push_back(name_id(get_bytes(message))); break;
      case NodeProto::output: results_.push_back(name_id(get_bytes(message))); break;
      case NodeProto::name: node.scope = arena_.copy(get_bytes(message)); break;
      case NodeProto::op_type: op.op_type = get_bytes(message); break;
      case NodeProto::domain: op.domain = get_bytes(message); break;
      case NodeProto::overload: op.overload = get_bytes(message); break;
      case NodeProto::attribute: {
        const RawAttribute attribute = attributes_.read(get_bytes(message));
        if (!attribute.graphs.empty() || !attribute.reference.empty()) {
          late_.push_back(parse_late(attribute, depth));
        } else if (attribute.value.kind != SYMSHAPE_ATTRIBUTE_ABSENT) {
          plain_.push_back(attribute.value);
        }
        break;
      }
      default: message.skip();
    }
  }
  const Callee callee = callees_.find(owner_, op);
  node.callee = callee.id;
  node.is_call = callee.is_function;
  node.attributes = pop_into(arena_, plain_, plain_base);
  node.late_attributes = pop_into(scratch_, late_, late_base);

  node.operand_count = reads_.size() - reads_base;
  for (const LateAttribute& attribute : node.late_attributes) {
    for (const SourceGraph* graph : attribute.graphs) {
      reads_.insert(reads_.end(), graph->captures.begin(), graph->captures.end());
    }
  }
  node.read_count = reads_.size() - reads_base;
  node.result_count = results_.size() - results_base;
  for (size_t i = results_base; i < results_.size(); ++i) reads_.push_back(results_[i]);
  results_.resize(results_base);
  node.names = pop_into(scratch_, reads_, reads_base).data();
}

LateAttribute Parser::parse_late(const RawAttribute& attribute, size_t depth) {
  const std::span<const SourceGraph*> graphs = scratch_.allocate<const SourceGraph*>(attribute.graphs.size());
  for (size_t i = 0; i < graphs.size(); ++i) graphs[i] = &parse_graph(attribute.graphs[i], depth + 1);
  return {attribute.value, attribute.reference, graphs};
}

Declaration Parser::parse_value_info(std::string_view bytes) {
  std::string_view name;
  std::string_view type;
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case ValueInfoProto::name: name = get_bytes(message); break;
      case ValueInfoProto::type:
        if (type.data() != nullptr) throw InParts();
        type = get_bytes(message);
        break;
      default: message.skip();
    }
  }
  return {name_id(name), types_.read(type)};
}

Declaration Parser::declare(std::string_view name, const core::DeclaredType* type, const char* role) {
  if (name.empty()) malformed(std::string(role) + " has no name");
  return {name_id(name), type};
}

void Parser::list_captures(SourceGraph& graph) {
  seen_in_.resize(names_.size());
  const auto is_new = [&](NameId name) { return name != kNoName && std::exchange(seen_in_[name], &graph) != &graph; };
  for (const Declaration& input : graph.inputs) is_new(input.name);
  for (const Declaration& initializer : graph.initializers) is_new(initializer.name);
  for (const SourceNode& node : graph.nodes) {
    for (const NameId result : node.results()) is_new(result);
  }
  for (const SourceNode& node : graph.nodes) {
    for (const NameId name : node.reads()) {
      if (is_new(name)) graph.captures.push_back(name);
    }
  }
  for (const Declaration& output : graph.outputs) {
    if (is_new(output.name)) graph.captures.push_back(output.name);
  }
}

}  // namespace symshape::host::onnx
