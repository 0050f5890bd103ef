#include "host/annotate/rewriter.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "host/annotate/type_writer.hpp"
#include "host/readers/onnx/reader.hpp"

namespace symshape::host::onnx {
namespace {

// Lists the model's values under the ids that the analysis has for them.
OnnxListing list_values(std::string_view model, const core::Graph& analysed) {
  if (analysed.format != core::Format::onnx) {
    throw core::Error(core::Fault::bad_argument, "only an ONNX model can be annotated");
  }
  OnnxListing listing;
  const auto graph = read_onnx(model, "", &listing);
  const auto same_value = [](const core::ValueSlot& a, const core::ValueSlot& b) {
    return a.name == b.name && a.producer == b.producer;
  };
  const auto same_node = [&](const core::Node& a, const core::Node& b) {
    return graph->op_types[a.type].name == analysed.op_types[b.type].name && std::ranges::equal(a.operands, b.operands);
  };
  if (!std::ranges::equal(graph->values, analysed.values, same_value) ||
      !std::ranges::equal(graph->nodes, analysed.nodes, same_node)) {
    throw core::Error(core::Fault::bad_argument, "the model to annotate is not the one that was analysed");
  }
  return listing;
}

class Rewriter {
 public:
  Rewriter(std::string_view model, const core::Analysis& analysis, Pieces& out)
      : analysis_(analysis),
        graph_(*analysis.graph),
        listing_(list_values(model, graph_)),
        types_(analysis),
        out_(out),
        lacks_rule_(graph_.op_types.size()) {
    for (const core::MissingRule& missing : analysis.missing_rules) lacks_rule_[missing.type] = true;
    for (const core::ValueSlot& value : graph_.values) {
      if (value.declared != nullptr && lacks_rule(value.producer)) types_.reserve_names(*value.declared);
    }
    has_optionals_ = std::ranges::any_of(
        graph_.op_types, [](const core::OpType& type) { return type.name.starts_with("ai.onnx.Optional"); });
    for_each_field(find_bytes(model, ModelProto::graph), [&](const Field& field) {
      if (field.key == GraphProto::input && is_optional(field.contents)) has_optionals_ = true;
    });
  }

  void copy_model(std::string_view model) {
    copy_message(model, {ModelProto::graph}, [&](std::string_view graph) { copy_graph(graph, true); });
  }

 private:
  // Fields with these keys are filled by `copy_contents`; the rest are kept.
  template <class CopyContents>
  void copy_message(std::string_view bytes, std::initializer_list<uint32_t> keys, CopyContents copy_contents) {
    for_each_field(bytes, [&](const Field& field) {
      if (std::ranges::find(keys, field.key) == keys.end()) return out_.keep(field.whole);
      out_.add_field(field.key, [&] { copy_contents(field.contents); });
    });
  }

  void copy_node(const Field& node) {
    bool has_subgraph = false;
    for_each_field(graph_.regions.size() > 1 ? node.contents : "", [&](const Field& field) {
      if (field.key != NodeProto::attribute) return;
      for_each_field(field.contents, [&](const Field& part) {
        has_subgraph = has_subgraph || part.key == AttributeProto::graph || part.key == AttributeProto::graphs;
      });
    });
    if (!has_subgraph) return out_.keep(node.whole);
    out_.add_field(node.key, [&] {
      copy_message(node.contents, {NodeProto::attribute}, [&](std::string_view attribute) {
        copy_message(attribute, {AttributeProto::graph, AttributeProto::graphs},
                     [&](std::string_view graph) { copy_graph(graph, false); });
      });
    });
  }

  void copy_graph(std::string_view bytes, bool is_main) {
    const auto listed = listing_.find(bytes.data());
    if (listed == listing_.end()) return out_.keep(bytes);  // an argument of a function
    struct Entry {
      core::ValueId value;
      bool is_declared;
    };
    std::unordered_map<std::string_view, Entry> entries(listed->second.size());
    for (const auto [name, value] : listed->second) {
      if (!is_main || graph_.values[value].producer != core::kNoNode) entries.emplace(name, Entry{value, false});
    }

    for_each_field(bytes, [&](const Field& field) {
      if (field.key == GraphProto::node) return copy_node(field);
      if (field.key == GraphProto::input || field.key == GraphProto::output || field.key == GraphProto::value_info) {
        if (const auto found = entries.find(find_bytes(field.contents, ValueInfoProto::name)); found != entries.end()) {
          found->second.is_declared = true;
          if (write_value_info(field.key, field.contents, found->second.value)) return;
        }
      }
      out_.keep(field.whole);
    });
    for (const auto [name, value] : listed->second) {
      if (const auto found = entries.find(name); found != entries.end() && !found->second.is_declared) {
        write_value_info(GraphProto::value_info, make_field(ValueInfoProto::name, name), value);
      }
    }
  }

  // False if there is nothing to write.
  bool write_value_info(uint32_t key, std::string_view old, core::ValueId value) {
    const core::NodeId producer = graph_.values[value].producer;
    // What the file says of such a result is all that is known of it.
    if (lacks_rule(producer)) return false;
    const std::string_view old_type = find_bytes(old, ValueInfoProto::type);
    if (old_type.empty() && may_be_optional(producer)) return false;
    const std::string type = types_.write(*analysis_.values[value], old_type);
    if (!type.empty()) out_.add(make_field(key, set_field(old, ValueInfoProto::type, type)));
    return !type.empty();
  }

  [[nodiscard]] bool lacks_rule(core::NodeId node) const {
    return node != core::kNoNode && lacks_rule_[graph_.nodes[node].type];
  }

  // An analysis does not tell an optional from its contents, and the wrong one of the two makes a model invalid.
  [[nodiscard]] bool may_be_optional(core::NodeId producer) const {
    if (!has_optionals_) return false;
    if (producer == core::kNoNode || !graph_.nodes[producer].regions.empty()) return true;
    const std::string_view op = graph_.op_types[graph_.nodes[producer].type].name;
    return op == "ai.onnx.Optional" || op == "ai.onnx.Identity";
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  OnnxListing listing_;
  TypeWriter types_;
  Pieces& out_;
  std::vector<bool> lacks_rule_;  // by OpTypeId
  bool has_optionals_ = false;
};

}  // namespace

Pieces rewrite_model(std::string_view model, const core::Analysis& analysis) {
  Pieces pieces;
  try {
    Rewriter(model, analysis, pieces).copy_model(model);
  } catch (const protozero::exception& error) {
    corrupt(error);
  }
  if (model.size() <= INT32_MAX && pieces.size() > INT32_MAX) {
    past_limit("with its shapes the model would have", INT32_MAX, "bytes, which protobuf cannot load");
  }
  return pieces;
}

}  // namespace symshape::host::onnx
