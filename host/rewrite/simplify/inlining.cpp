#include "host/rewrite/simplify/inlining.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "host/readers/onnx/callees.hpp"
#include "host/readers/onnx/runtime_ops.hpp"
#include "host/rewrite/fields.hpp"
#include "host/rewrite/simplify/tidy.hpp"

namespace symshape::host::onnx {
namespace {

using Attributes = std::map<std::string, const AttributeTree*, std::less<>>;

constexpr auto kRemovableOps = std::to_array<std::string_view>(
    {"Shape", "Size", "If", "Expand", "Slice", "Pad", "Tile", "Cast", "CastLike", "Reshape"});

struct Function {
  std::string_view bytes;
  std::optional<GraphTree> body{};  // from its first call on
  std::vector<AttributeTree> defaults{};
  bool is_inlined = false;
  bool is_called = false;  // by a node that stays
};

// A reference to an attribute that the call lacks leaves the node without it.
void bind_references(std::vector<NodeTree>& nodes, const Attributes& given) {
  for (NodeTree& node : nodes) {
    for_each_subgraph(node, [&](GraphTree& inner) { bind_references(inner.nodes, given); });
    std::vector<AttributeTree> bound;
    for (AttributeTree& attribute : node.attributes) {
      const std::string_view reference = find_bytes(attribute.rest, AttributeProto::reference);
      if (reference.empty()) {
        bound.push_back(std::move(attribute));
      } else if (const auto found = given.find(reference); found != given.end()) {
        bound.emplace_back(*found->second).name = attribute.name;
      }
    }
    node.attributes = std::move(bound);
  }
}

class Inliner {
 public:
  explicit Inliner(ModelTree& model) : model_(model), imports_(model.rest) {
    opsets_ = read_opsets(imports_, ModelProto::opset_import);
    for (const std::string& bytes : model.functions) {
      const OpName name{full_domain(find_bytes(bytes, FunctionProto::domain)), find_bytes(bytes, FunctionProto::name),
                        find_bytes(bytes, FunctionProto::overload)};
      functions_.emplace(name, Function{bytes});
    }
  }

  void run() {
    claim_names(model_.graph, taken_);
    expand_calls(model_.graph);
    note_calls(model_.graph);
    std::vector<std::string> kept;
    for (const auto& [name, function] : functions_) {
      // One that was never called is the author's, and may call any other.
      if (!function.body) return;
      if (function.is_called) kept.emplace_back(function.bytes);
    }
    model_.functions = std::move(kept);
  }

 private:
  Function* callee(const NodeTree& node) {
    const OpName name{full_domain(find_bytes(node.rest, NodeProto::domain)), node.op_type,
                      find_bytes(node.rest, NodeProto::overload)};
    const auto found = functions_.find(name);
    if (found == functions_.end()) return nullptr;
    const auto version = opsets_.find(name.domain);
    if (version != opsets_.end() && is_runtime_op(name.domain, name.op_type, version->second)) return nullptr;
    if (!found->second.body) prepare(found->second);
    return &found->second;
  }

  void prepare(Function& function) {
    GraphTree& body = function.body.emplace();
    for_each_field(function.bytes, [&](const Field& field) {
      if (field.key == FunctionProto::input) body.inputs.push_back({0, std::string(field.contents), ""});
      if (field.key == FunctionProto::output) body.outputs.push_back({0, std::string(field.contents), ""});
      if (field.key == FunctionProto::node) body.nodes.push_back(parse_node(field.contents));
      if (field.key == FunctionProto::default_attribute) function.defaults.push_back(parse_attribute(field.contents));
    });
    bool could_gain = false;
    for_each_graph(body, [&](const GraphTree& graph) {
      for (const NodeTree& node : graph.nodes) {
        const Function* inner = callee(node);
        could_gain |= inner != nullptr ? inner->is_inlined : std::ranges::count(kRemovableOps, node.op_type) != 0;
      }
    });
    const Opsets own = read_opsets(function.bytes, FunctionProto::opset_import);
    function.is_inlined = could_gain && std::ranges::all_of(own, [&](const auto& opset) {
                            return !opsets_.contains(opset.first) || opsets_.at(opset.first) == opset.second;
                          });
    if (!function.is_inlined) return;
    for (const auto& [domain, version] : own) {
      if (!opsets_.emplace(domain, version).second) continue;
      const std::string name = make_field(OpsetProto::domain, domain == full_domain("") ? "" : domain);
      model_.rest += make_field(ModelProto::opset_import, name + key_and_number(OpsetProto::version, version));
    }
  }

  void expand_calls(GraphTree& graph) {
    for (NodeTree& node : std::exchange(graph.nodes, {})) add_expanded(std::move(node), graph.nodes);
  }

  void add_expanded(NodeTree node, std::vector<NodeTree>& nodes) {
    const Function* function = callee(node);
    if (function == nullptr || !function->is_inlined) {
      for_each_subgraph(node, [&](GraphTree& inner) { expand_calls(inner); });
      return nodes.push_back(std::move(node));
    }
    GraphTree body = function->body.value_or(GraphTree{});
    node.inputs.resize(body.inputs.size());
    node.outputs.resize(body.outputs.size());
    Renames given;
    for (size_t i = 0; i < body.inputs.size(); ++i) given.emplace(body.inputs[i].name, node.inputs[i]);
    for (size_t i = 0; i < body.outputs.size(); ++i) {
      if (!node.outputs[i].empty()) given.emplace(body.outputs[i].name, node.outputs[i]);
    }
    const std::string prefix = (node.name.empty() ? node.op_type : node.name) + "/";
    claim_names(body, taken_, prefix, std::move(given));

    Attributes attributes;
    for (const AttributeTree& attribute : node.attributes) attributes.emplace(attribute.name, &attribute);
    for (const AttributeTree& attribute : function->defaults) attributes.emplace(attribute.name, &attribute);
    bind_references(body.nodes, attributes);
    for (NodeTree& inner : body.nodes) {
      if (!inner.name.empty()) inner.name.insert(0, prefix);
      add_expanded(std::move(inner), nodes);
    }
    // A result that is also an input, or another result.
    for (size_t i = 0; i < body.outputs.size(); ++i) {
      if (!node.outputs[i].empty() && node.outputs[i] != body.outputs[i].name) {
        nodes.push_back({"Identity", {body.outputs[i].name}, {node.outputs[i]}});
      }
    }
  }

  void note_calls(const GraphTree& outer) {
    for_each_graph(outer, [&](const GraphTree& graph) {
      for (const NodeTree& node : graph.nodes) {
        Function* function = callee(node);
        if (function != nullptr && function->body && !std::exchange(function->is_called, true))
          note_calls(*function->body);
      }
    });
  }

  ModelTree& model_;
  std::string imports_;  // the model's fields before any is added, which `opsets_` refers to
  Opsets opsets_;
  std::map<OpName, Function> functions_;
  core::NamePool taken_;
};

}  // namespace

void inline_functions(ModelTree& model) {
  if (!model.functions.empty()) Inliner(model).run();
  core::NamePool taken;
  claim_names(model.graph, taken);
}

}  // namespace symshape::host::onnx
