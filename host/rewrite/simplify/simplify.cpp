#include "host/rewrite/simplify/simplify.hpp"

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"
#include "core/infer/names.hpp"
#include "host/rewrite/annotate.hpp"
#include "host/rewrite/fields.hpp"
#include "host/rewrite/simplify/inlining.hpp"
#include "host/rewrite/simplify/pass.hpp"
#include "host/rewrite/type_writer.hpp"

namespace symshape::host::onnx {
namespace {

[[noreturn]] void refuse_to_simplify(const std::string& why) { throw core::Error(core::Fault::bad_argument, why); }

// The input of exactly this name, or else those without a default that it matches as a glob.
std::vector<core::Default> inputs_matching(const core::Graph& graph, const std::string& pattern) {
  std::vector<core::Default> found;
  std::vector<std::string_view> names;
  for (const core::Default& input : graph.defaults) {
    if (input.port.name == pattern) return {input};
  }
  for (const core::Port& port : graph.inputs) {
    if (port.name == pattern) return {{port, graph.values[port.value].declared}};
    if (core::name_matches(pattern, port.name)) found.push_back({port, graph.values[port.value].declared});
    names.push_back(port.name);
  }
  if (found.empty())
    refuse_to_simplify("no input is named " + core::in_quotes(pattern) + core::suggestions(pattern, names));
  return found;
}

// States each size, so that those of the same name follow if names are equal. An input without a rank gets its shape.
void fix_shape(const core::Default& input, const std::vector<int64_t>& shape, ModelTree& model,
               core::Options& options) {
  const std::string name(input.port.name);
  const core::DeclaredType& type = *input.as_input;
  if (type.kind != core::DeclaredType::Kind::tensor) refuse_to_simplify(core::in_quotes(name) + " is not a tensor");
  if (!type.has_rank) {
    std::string& entry = std::ranges::find(model.graph.inputs, name, &Entry::name)->rest;
    entry = set_field(entry, ValueInfoProto::type, with_sizes(find_bytes(entry, ValueInfoProto::type), shape));
    return;
  }
  if (type.dims.size() != shape.size()) {
    refuse_to_simplify(core::in_quotes(name) + " has rank " + std::to_string(type.dims.size()) + ", not " +
                       std::to_string(shape.size()));
  }
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    options.dims.push_back({name + "[" + std::to_string(axis) + "]", {shape[axis], shape[axis]}});
  }
}

// A pass is kept only if it lowers this, so the passes end, and their result stays as it is when simplified again.
std::pair<size_t, size_t> weight_of(const ModelTree& model) {
  constexpr size_t kNodeWeight = 16;  // more than the constants that can stand in for one
  size_t branches = 0, parts = 0;
  for_each_graph(model.graph, [&](const GraphTree& graph) {
    branches += std::ranges::count(graph.nodes, "If", &NodeTree::op_type);
    for (const NodeTree& node : graph.nodes) parts += node.op_type == "Constant" ? 1 : kNodeWeight;
    parts += graph.initializers.size();
  });
  return {branches, parts};
}

}  // namespace

Simplified simplify(std::string_view outline, const core::Graph& graph, const core::RuleSource& rules,
                    const SimplifyRequest& request) {
  constexpr int kMostPasses = 16;  // three are usual
  if (find_bytes(outline, ModelProto::training_info).data() != nullptr) {
    refuse_to_simplify("a model with training_info cannot be simplified, since that refers to its inner values");
  }
  ModelTree model = parse_tree(outline);
  core::Options options = request.options;
  for (const core::NamedInput& given : request.shapes) {
    for (const core::Default& input : inputs_matching(graph, given.name)) fix_shape(input, given.shape, model, options);
  }
  inline_functions(model);

  for (int pass = 1;; ++pass) {
    const std::string bytes = write_tree(model);
    OnnxListing listing;
    const std::shared_ptr<const core::Graph> current = read_onnx(bytes, request.model_path, &listing);
    const SafeAnalysis safe = infer_safely(current, rules.rules_for(*current), options);
    ModelTree simpler = simplified_once(bytes, safe);
    if (weight_of(simpler) >= weight_of(model) || pass == kMostPasses) {
      std::vector<std::string> warnings = current->warnings;
      warnings.insert(warnings.end(), safe.analysis->warnings.begin(), safe.analysis->warnings.end());
      return {annotated(bytes, listing, safe), current->nodes.size(), std::move(warnings)};
    }
    model = std::move(simpler);
  }
}

}  // namespace symshape::host::onnx
