#include "host/readers/onnx/linker.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

using core::DeclaredType;

// Whether a tensor that a caller passes in place of an initializer must have the initializer's shape.
bool fixes_shape(const DeclaredType& input) {
  return input.has_rank &&
         std::all_of(input.dims.begin(), input.dims.end(), [](const core::DeclaredDim& dim) { return dim.size >= 0; });
}

}  // namespace

void Linker::link_main(const SourceGraph& source) {
  graph_.nodes.reserve(source.nodes.size());
  graph_.regions[core::kMainRegion].nodes.reserve(source.nodes.size());
  graph_.values.reserve(names_.size());
  open_scope();
  graph_.inputs = define_inputs_and_initializers(source);
  has_optional_inputs_ = source.has_optional_inputs;
  define_results(source);
  link_nodes(source, core::kMainRegion, nullptr);
  for (const Declaration& output : source.outputs) {
    if (bindings_[output.name].level == 0) {
      malformed("nothing defines the output " + core::in_quotes(names_[output.name]));
    }
    graph_.outputs.push_back({graph_.values[value_of(output.name)].name, value_of(output.name)});
  }
  finish_graph(source);
}

size_t Linker::open_scope() {
  if (level_++ > core::kMaxNesting) past_limit("subgraphs and functions nest", core::kMaxNesting, "levels deep");
  bindings_.resize(names_.size());
  name_taken_.resize(names_.size());
  return shadowed_.size();
}

void Linker::close_scope(size_t mark) {
  for (; shadowed_.size() > mark; shadowed_.pop_back()) bindings_[shadowed_.back().first] = shadowed_.back().second;
  --level_;
}

void Linker::bind(NameId name, core::ValueId value, uint32_t node) {
  Binding& binding = bindings_[name];
  if (binding.level == level_) malformed("the name " + core::in_quotes(names_[name]) + " is defined twice");
  if (level_ > 1) shadowed_.emplace_back(name, binding);
  binding = {value, level_, node};
}

core::ValueId Linker::add_value(NameId name, const DeclaredType* type) {
  if (call_site_ != nullptr) return graph_.add_value({}, type);
  if (!name_taken_[name]) {
    name_taken_[name] = true;
    return graph_.add_value(names_[name], type);
  }
  // Another graph has a value of this name, so this one gets its region's number too.
  std::string distinct = std::string(names_[name]) + "@" + std::to_string(graph_.regions.size() - 1);
  for (const size_t known = names_.size(); names_.intern(kModelOwner, graph_.arena.copy(distinct)) < known;) {
    distinct += '@';
  }
  return graph_.add_value(distinct, type);
}

// An initializer that is also an input is a default, which since IR version 4 a caller of the main graph may replace.
// It is an input if that could change its shape. Otherwise it is a constant, and a warning says so if its contents
// count.
std::vector<core::Port> Linker::define_inputs_and_initializers(const SourceGraph& source) {
  for (const Declaration& input : source.inputs) bind(input.name, core::kNoValue, kInput);
  const bool can_replace = level_ == 1 && ir_version_ >= 4;
  if (can_replace) {
    for (const Declaration& input : source.inputs) {
      if (!fixes_shape(*input.type)) bindings_[input.name].value = add_value(input.name, input.type);
    }
  }

  std::vector<NameId> assumed;
  for (const auto [name, type] : source.initializers) {
    Binding& binding = bindings_[name];
    const bool is_input = binding.level == level_ && binding.node == kInput;
    if (is_input && binding.value != core::kNoValue) continue;
    if (is_input) binding.level = 0;
    if (is_input && can_replace && !(type->integers.empty() && type->reals.empty())) assumed.push_back(name);
    graph_.constants.push_back(add_value(name, type));
    bind(name, graph_.constants.back(), kInitializer);
  }
  if (!assumed.empty()) {
    graph_.warnings.push_back(
        "inputs that have an initializer are assumed to keep its contents, except when rewriting: " +
        core::in_quotes(names_[assumed[0]]) +
        (assumed.size() > 1 ? " and " + std::to_string(assumed.size() - 1) + " more" : ""));
  }

  std::vector<core::Port> inputs;
  for (const auto [name, type] : source.inputs) {
    Binding& binding = bindings_[name];
    if (binding.node != kInput) {
      if (can_replace) graph_.defaults.push_back({{graph_.values[binding.value].name, binding.value}, type});
      continue;
    }
    if (binding.value == core::kNoValue) binding.value = add_value(name, type);
    inputs.push_back({graph_.values[binding.value].name, binding.value});
  }
  return inputs;
}

void Linker::define_results(const SourceGraph& source) {
  for (uint32_t index = 0; index < source.nodes.size(); ++index) {
    for (const NameId name : source.nodes[index].results()) {
      if (name == kNoName) continue;
      Binding& binding = bindings_[name];
      if (binding.level == level_ && binding.node == kCallResult) {
        binding.node = index;
      } else {
        bind(name, add_value(name, nullptr), index);
      }
    }
  }
}

// A depth-first search from each node in turn, which keeps the order of a sorted graph.
void Linker::link_nodes(const SourceGraph& source, core::RegionId region, const Call* call) {
  enum class State : uint8_t { unseen, waiting, linked };
  struct Visit {
    uint32_t node;
    uint32_t next_read;
  };
  std::vector<State> states(source.nodes.size());
  std::vector<Visit> path;
  for (uint32_t root = 0; root < states.size(); ++root) {
    if (states[root] == State::unseen) path.push_back({root, 0});
    while (!path.empty()) {
      Visit& visit = path.back();
      const SourceNode& node = source.nodes[visit.node];
      if (visit.next_read == node.read_count) {
        link_node(node, region, call);
        states[visit.node] = State::linked;
        path.pop_back();
        continue;
      }
      states[visit.node] = State::waiting;
      const NameId name = node.names[visit.next_read++];
      if (name == kNoName) continue;
      const Binding binding = bindings_[name];
      if (binding.level == 0) {
        malformed(label(node) + " reads " + core::in_quotes(names_[name]) + ", which nothing defines");
      }
      if (binding.level != level_ || binding.node >= states.size() || states[binding.node] == State::linked) continue;
      if (states[binding.node] == State::waiting) {
        malformed("the graph has a cycle: " + label(node) + " reads " + core::in_quotes(names_[name]) +
                  ", which depends on its own result");
      }
      path.push_back({binding.node, 0});
    }
  }
}

void Linker::link_node(const SourceNode& source, core::RegionId region, const Call* call) {
  if (call_site_ != nullptr) {
    charge_expansion(
        1, source.read_count + source.result_count + source.attributes.size() + source.late_attributes.size());
  }
  if (source.is_call) return expand_call(source, region, call);

  const std::span<core::ValueId> ids = graph_.arena.allocate<core::ValueId>(source.operand_count + source.result_count);
  size_t filled = 0;
  for (const NameId name : source.operands()) ids[filled++] = value_of(name);
  for (const NameId name : source.results()) ids[filled++] = value_of(name);
  core::Node node{.type = source.callee,
                  .number = call_site_ != nullptr ? call_site_->number : source.number,
                  .scope = call_site_ != nullptr ? call_site_->scope : source.scope,
                  .operands = ids.first(source.operand_count),
                  .results = ids.subspan(source.operand_count),
                  .attributes = source.attributes};

  if (!source.late_attributes.empty()) {
    std::vector<core::Attribute> attributes;
    std::vector<core::RegionId> regions;
    for (const BoundAttribute& attribute : bind_attributes(source, call)) {
      attributes.push_back(attribute.value);
      if (attribute.graphs.empty()) continue;
      const std::span<int64_t> indices = graph_.arena.allocate<int64_t>(attribute.graphs.size());
      for (size_t i = 0; i < indices.size(); ++i) {
        indices[i] = std::ssize(regions);
        regions.push_back(link_subgraph(*attribute.graphs[i], attribute.call));
      }
      attributes.back().integers = indices.data();
    }
    node.attributes = graph_.arena.copy(attributes);
    node.regions = graph_.arena.copy(regions);
  }
  if (has_optional_inputs_ && graph_.op_types[node.type].name == "ai.onnx.OptionalHasElement") {
    add_flag(node, "symshape.inputs_may_be_absent");
  }
  if (node.regions.size() == 1 && graph_.op_types[node.type].name == "ai.onnx.Loop") {
    const std::vector<core::ValueId>& arguments = graph_.regions[node.regions[0]].arguments;
    const auto is_vector = [&](size_t index) {
      return index < arguments.size() && !graph_.values[arguments[index]].declared->dims.empty();
    };
    if (is_vector(0)) add_flag(node, "symshape.counter_is_vector");
    if (is_vector(1)) add_flag(node, "symshape.condition_is_vector");
  }
  graph_.add_node(region, node);
}

void Linker::add_flag(core::Node& node, std::string_view name) {
  std::vector<core::Attribute> attributes(node.attributes.begin(), node.attributes.end());
  attributes.push_back({name, SYMSHAPE_ATTRIBUTE_INTEGER, 1, {graph_.arena.make(int64_t{1})}});
  node.attributes = graph_.arena.copy(attributes);
}

core::RegionId Linker::link_subgraph(const SourceGraph& source, const Call* call) {
  if (call_site_ != nullptr) {
    charge_expansion(
        1, source.inputs.size() + source.outputs.size() + source.initializers.size() + source.value_infos.size());
  }
  const size_t mark = open_scope();
  const core::RegionId region = graph_.add_region();
  for (const core::Port& input : define_inputs_and_initializers(source)) {
    graph_.regions[region].arguments.push_back(input.value);
  }
  define_results(source);
  link_nodes(source, region, call);
  for (const Declaration& output : source.outputs) {
    if (value_of(output.name) == core::kNoValue) {
      malformed("a subgraph yields " + core::in_quotes(names_[output.name]) + ", an input that its caller omits");
    }
    graph_.regions[region].yields.push_back(value_of(output.name));
  }
  finish_graph(source);
  close_scope(mark);
  return region;
}

void Linker::finish_graph(const SourceGraph& source) {
  for (const std::vector<Declaration>* declarations : {&source.outputs, &source.value_infos}) {
    for (const auto [name, type] : *declarations) {
      if (name == kNoName || bindings_[name].level != level_ || bindings_[name].node >= source.nodes.size()) continue;
      const DeclaredType*& declared = graph_.values[value_of(name)].declared;
      if (declared == nullptr ? type->kind != DeclaredType::Kind::unknown : type->has_rank && !declared->has_rank) {
        declared = type;
      }
    }
  }

  if (listing_ == nullptr || call_site_ != nullptr) return;
  std::vector<core::Port>& values = (*listing_)[source.bytes.data()];
  for (const Declaration& input : source.inputs) {
    if (bindings_[input.name].node == kInput) values.push_back({names_[input.name], value_of(input.name)});
  }
  for (const SourceNode& node : source.nodes) {
    for (const NameId name : node.results()) {
      if (name != kNoName) values.push_back({names_[name], value_of(name)});
    }
  }
}

std::string Linker::label(const SourceNode& node) {
  const std::string_view name = node.is_call ? callees_.function(node.callee).name : graph_.op_types[node.callee].name;
  const uint32_t number = call_site_ != nullptr ? call_site_->number : node.number;
  return core::printable(name.substr(name.rfind('.') + 1)) + " #" + std::to_string(number);
}

}  // namespace symshape::host::onnx
