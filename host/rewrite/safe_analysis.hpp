// Infers what a rewritten model may rely on: only what holds wherever the original runs in ONNX Runtime.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/infer/analysis.hpp"
#include "core/infer/rules.hpp"

namespace symshape::host::onnx {

struct SafeAnalysis {
  std::unique_ptr<const core::Analysis> analysis;  // its ids are those of the graph that was given
  std::shared_ptr<const core::Rules> rules;        // as given
  // By NodeId: an output needs the node's data, and not only its shape.
  std::vector<bool> computes_output;
};

// Whatever the options say of defaults, a size may be 0, sizes of one name may differ, an initializer that is an input
// may be replaced, and a declared shape may be wrong. What the caller stated narrows that. Throws core::Error.
SafeAnalysis infer_safely(std::shared_ptr<const core::Graph> graph, std::shared_ptr<const core::Rules> rules,
                          core::Options options);

// Whether an entry of the log holds wherever the model runs.
bool is_fact(const core::Analysis& analysis, const core::Requirement& entry);
// Gives a new solver all of those, and the premises.
void assume_facts(const core::Analysis& analysis, core::Solver& solver);

// As core::infer, for a graph with the op types that the rules were chosen for.
std::unique_ptr<const core::Analysis> infer_with(std::shared_ptr<const core::Graph> graph,
                                                 std::shared_ptr<const core::Rules> rules,
                                                 const core::Options& options);

// An analysis does not tell an optional from its contents. These say whether a model has any, and if so, which values
// could be one.
bool has_optionals(std::string_view model, const core::Graph& graph);
bool may_be_optional(const core::Graph& graph, core::ValueId value);

bool has_fixed_shape(const core::Algebra& algebra, const core::Value& value);
std::optional<int64_t> integer_attribute_of(const core::Node& node, std::string_view name);
// Whether a Reshape takes a 0 in its target for a size of 0.
inline bool allows_zero(const core::Node& reshape) { return integer_attribute_of(reshape, "allowzero") == 1; }

// "Reshape" for ai.onnx.Reshape; empty for an op of another domain.
std::string_view standard_op(const core::Graph& graph, core::NodeId node);

}  // namespace symshape::host::onnx
