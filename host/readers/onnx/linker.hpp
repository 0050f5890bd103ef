// Makes a core::Graph of parsed graphs: binds names to values, sorts nodes and expands calls of functions.
#pragma once

#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "host/readers/onnx/parser.hpp"
#include "host/readers/onnx/reader.hpp"

namespace symshape::host::onnx {

class Linker {
 public:
  Linker(core::Graph& graph, Parser& parser, Callees& callees, int64_t ir_version, OnnxListing* listing)
      : graph_(graph),
        parser_(parser),
        names_(parser.names()),
        callees_(callees),
        ir_version_(ir_version),
        listing_(listing) {}

  void link_main(const SourceGraph& source);

 private:
  // Binding::node for a value that no node of its graph gives.
  static constexpr uint32_t kInput = UINT32_MAX, kInitializer = kInput - 1, kCallResult = kInput - 2;

  struct Binding {
    core::ValueId value = core::kNoValue;
    uint32_t level = 0;  // of the scope that defines it; 0 if none does
    uint32_t node = 0;   // the index of its producer in that scope's graph
  };

  struct Call;
  struct BoundAttribute {
    core::Attribute value;
    std::span<const SourceGraph* const> graphs;
    const Call* call;  // the one that references inside the graphs refer to
  };
  // A function that is being expanded.
  struct Call {
    const SourceFunction* function;
    const Call* caller;
    std::unordered_map<std::string_view, BoundAttribute> attributes;
  };

  // Returns a mark for close_scope.
  size_t open_scope();
  void close_scope(size_t mark);
  void bind(NameId name, core::ValueId value, uint32_t node);
  core::ValueId add_value(NameId name, const core::DeclaredType* type);
  core::ValueId value_of(NameId name) const { return name == kNoName ? core::kNoValue : bindings_[name].value; }

  std::vector<core::Port> define_inputs_and_initializers(const SourceGraph& source);
  void define_results(const SourceGraph& source);
  void link_nodes(const SourceGraph& source, core::RegionId region, const Call* call);
  void link_node(const SourceNode& source, core::RegionId region, const Call* call);
  // An attribute that tells a rule what the file declares outside its node.
  void add_flag(core::Node& node, std::string_view name);
  core::RegionId link_subgraph(const SourceGraph& source, const Call* call);
  // Gives nodes' results the types that the graph declares, and lists its values.
  void finish_graph(const SourceGraph& source);
  std::string label(const SourceNode& node);

  // In functions.cpp.
  static std::vector<BoundAttribute> bind_attributes(const SourceNode& node, const Call* call);
  void expand_call(const SourceNode& node, core::RegionId region, const Call* caller);
  void charge_expansion(size_t ops, size_t parts);

  core::Graph& graph_;
  Parser& parser_;
  NameTable& names_;
  Callees& callees_;
  int64_t ir_version_;
  OnnxListing* listing_;

  bool has_optional_inputs_ = false;
  uint32_t level_ = 0;
  std::vector<Binding> bindings_;  // by NameId
  std::vector<std::pair<NameId, Binding>> shadowed_;
  std::vector<bool> name_taken_;  // by NameId
  // While a call is expanded: the number and scope of the outermost, which all nodes inside take.
  const core::Node* call_site_ = nullptr;
  size_t expansion_ = 0;
};

}  // namespace symshape::host::onnx
