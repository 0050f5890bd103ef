// The part of the linker that expands calls of a model's functions.
#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/onnx/linker.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {

// A reference to an attribute that the call lacks leaves the node without it.
std::vector<Linker::BoundAttribute> Linker::bind_attributes(const SourceNode& node, const Call* call) {
  std::vector<BoundAttribute> bound;
  for (const core::Attribute& attribute : node.attributes) bound.push_back({attribute, {}, nullptr});
  for (const LateAttribute& attribute : node.late_attributes) {
    if (attribute.reference.empty()) {
      bound.push_back({attribute.value, attribute.graphs, call});
    } else if (call == nullptr) {
      malformed("the attribute " + core::in_quotes(attribute.value.name) +
                " refers to one of a function, but stands outside any");
    } else if (const auto found = call->attributes.find(attribute.reference); found != call->attributes.end()) {
      bound.push_back(found->second);
      bound.back().value.name = attribute.value.name;
    }
  }
  return bound;
}

// `parts` are operands, results and attributes, so that a few huge nodes cannot stand in for many small ones.
void Linker::charge_expansion(size_t ops, size_t parts) {
  constexpr size_t kPartsPerOp = 8;
  expansion_ += std::max(ops * kPartsPerOp, parts);
  if (expansion_ > core::kMaxExpansion * kPartsPerOp) {
    past_limit("the model's functions expand to", core::kMaxExpansion, "ops");
  }
}

void Linker::expand_call(const SourceNode& node, core::RegionId region, const Call* caller) {
  const SourceFunction& function = parser_.parse_function(node.callee);
  const SourceGraph& body = *function.body;
  for (const Call* outer = caller; outer != nullptr; outer = outer->caller) {
    if (outer->function != &function) continue;
    malformed("the function " + core::in_quotes(function.name) + " is recursive: it calls itself" +
              (outer == caller ? "" : " through " + core::in_quotes(caller->function->name)));
  }
  if (node.operand_count > body.inputs.size() || node.result_count > body.outputs.size()) {
    malformed(label(node) + " has more inputs or outputs than the function that it calls");
  }
  charge_expansion(0, body.inputs.size() + body.outputs.size() + function.defaults.size());

  Call call{&function, caller, {}};
  for (const BoundAttribute& attribute : bind_attributes(node, caller)) {
    call.attributes.emplace(attribute.value.name, attribute);
  }
  for (const LateAttribute& attribute : function.defaults) {
    if (attribute.value.kind == SYMSHAPE_ATTRIBUTE_ABSENT || !attribute.reference.empty()) continue;
    call.attributes.emplace(attribute.value.name, BoundAttribute{attribute.value, attribute.graphs, &call});
  }
  std::vector<core::ValueId> operands(body.inputs.size(), core::kNoValue);
  std::vector<core::ValueId> results(node.result_count);
  for (size_t i = 0; i < node.operand_count; ++i) operands[i] = value_of(node.operands()[i]);
  for (size_t i = 0; i < node.result_count; ++i) results[i] = value_of(node.results()[i]);

  const core::Node site{.number = node.number, .scope = node.scope.empty() ? function.name : node.scope};
  const core::Node* const outer_site = call_site_;
  if (call_site_ == nullptr) call_site_ = &site;
  const size_t mark = open_scope();
  for (size_t i = 0; i < operands.size(); ++i) bind(body.inputs[i].name, operands[i], kInput);
  // The body's nodes write the call's results themselves, except one that is an input or another result too.
  for (size_t i = 0; i < results.size(); ++i) {
    const NameId name = body.outputs[i].name;
    if (results[i] != core::kNoValue && bindings_[name].level != level_) bind(name, results[i], kCallResult);
  }
  define_results(body);
  link_nodes(body, region, &call);
  for (size_t i = 0; i < results.size(); ++i) {
    const core::ValueId source = value_of(body.outputs[i].name);
    if (results[i] == core::kNoValue || results[i] == source) continue;
    charge_expansion(1, 0);
    graph_.add_node(region, {.type = callees_.identity(),
                             .number = call_site_->number,
                             .scope = call_site_->scope,
                             .operands = {graph_.arena.make(source), 1},
                             .results = {graph_.arena.make(results[i]), 1}});
  }
  close_scope(mark);
  call_site_ = outer_site;
}

}  // namespace symshape::host::onnx
