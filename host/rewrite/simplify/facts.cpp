#include "host/rewrite/simplify/facts.hpp"

#include <algorithm>
#include <tuple>

namespace symshape::host::onnx {

using core::Expr;
using core::ValueId;

FactsSoFar::FactsSoFar(const SafeAnalysis& safe)
    : analysis_(*safe.analysis), algebra_(analysis_.algebra), solver_(algebra_, core::Effort::quick) {
  core::assume_premises(analysis_, solver_);
  for (ValueId id = 0; id < graph().values.size(); ++id) {
    if (!graph().values[id].name.empty()) ids_.emplace(graph().values[id].name, id);
  }
  find_nodes_that_may_fail(safe.computes_output);
}

void FactsSoFar::find_nodes_that_may_fail(const std::vector<bool>& computes_output) {
  const std::vector<core::Node>& nodes = graph().nodes;
  if (nodes.empty()) return;
  is_last_.resize(std::ranges::max(nodes, {}, &core::Node::number).number + 1);
  // A rule cannot say what it needs of an operand whose shape it does not know.
  const auto is_unknown = [&](ValueId id) {
    const core::Value* value = id == core::kNoValue ? nullptr : analysis_.first_found[id];
    return id != core::kNoValue && (value == nullptr || !value->has_rank);
  };
  const auto is_unreached = [&](ValueId id) { return id != core::kNoValue && analysis_.first_found[id] == nullptr; };
  for (core::NodeId id = 0; id < nodes.size(); ++id) {
    const std::string_view op = standard_op(graph(), id);
    const bool takes_any_shape = op == "Identity" || op == "Cast" || op == "Shape" || op == "Size";
    if (analysis_.rules->pack_of(nodes[id].type).empty() || std::ranges::any_of(nodes[id].results, is_unreached) ||
        (!takes_any_shape && std::ranges::any_of(nodes[id].operands, is_unknown))) {
      is_last_[nodes[id].number] = true;
    }
  }
  for (const core::NodeId id : analysis_.left_open) is_last_[nodes[id].number] = true;
  for (const core::Doubt& doubt : analysis_.doubts) is_last_[nodes[doubt.node].number] = true;
  may_fail_ = is_last_;

  std::optional<core::Solver> contract;
  for (const core::Requirement& entry : analysis_.requirements) {
    may_fail_[nodes[entry.node].number] = true;
    if (!computes_output[entry.node] && !contract)
      assume_facts(analysis_, contract.emplace(algebra_, core::Effort::quick));
    if (computes_output[entry.node] || (contract && contract->decide(entry.condition) != core::Truth::proved)) {
      is_last_[nodes[entry.node].number] = true;
    }
  }
}

bool FactsSoFar::advance_to(core::NodeId node) {
  // The nodes in its regions come before it.
  while (!graph().nodes[node].regions.empty()) {
    const auto has_nodes = [&](core::RegionId region) { return !graph().regions[region].nodes.empty(); };
    const auto first = std::ranges::find_if(graph().nodes[node].regions, has_nodes);
    if (first == graph().nodes[node].regions.end()) break;
    node = graph().regions[*first].nodes[0];
  }
  const uint64_t epoch = solver_.epoch();
  const std::vector<core::Requirement>& log = analysis_.requirements;
  for (; learnt_ < log.size() && log[learnt_].node < node; ++learnt_) {
    if (is_fact(analysis_, log[learnt_])) std::ignore = solver_.assume(log[learnt_].condition);
  }
  return solver_.epoch() != epoch;
}

ValueId FactsSoFar::id_of(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? core::kNoValue : found->second;
}

const core::Value* FactsSoFar::tensor(ValueId value) const {
  const core::Value* found = value == core::kNoValue ? nullptr : analysis_.first_found[value];
  return found != nullptr && found->kind == core::Value::Kind::tensor ? found : nullptr;
}

std::optional<Formulas> FactsSoFar::shape(ValueId value) {
  const core::Value* found = tensor(value);
  if (found == nullptr || !found->has_rank) return std::nullopt;
  Formulas dims;
  for (const Expr dim : found->dims) dims.push_back(solver_.simplify(dim));
  return dims;
}

std::optional<std::vector<int64_t>> FactsSoFar::small_shape(ValueId value) {
  constexpr int64_t kMostElements = 64;
  const std::optional<Formulas> formulas = shape(value);
  if (!formulas) return std::nullopt;
  std::vector<int64_t> dims;
  int64_t count = 1;
  for (const Expr formula : *formulas) {
    dims.push_back(algebra_.as_constant(formula).value_or(-1));
    if (dims.back() < 0 || dims.back() > kMostElements) return std::nullopt;
    count *= dims.back();
    if (count > kMostElements) return std::nullopt;
  }
  return dims;
}

std::optional<Sizes> FactsSoFar::sizes(ValueId value) {
  const core::Value* found = tensor(value);
  if (found == nullptr ||
      (found->dtype != SYMSHAPE_INT64 && found->dtype != SYMSHAPE_INT32 && found->dtype != SYMSHAPE_BOOL)) {
    return std::nullopt;
  }
  const std::optional<std::vector<int64_t>> dims = small_shape(value);
  if (!dims) return std::nullopt;
  size_t count = 1;
  for (const int64_t size : *dims) count *= size;
  if (count > 0 && found->elements.empty()) return std::nullopt;
  Sizes sizes{found->dtype, *dims, {}};
  for (size_t index = 0; index < count; ++index) {
    const core::Element& element = found->elements[found->elements.size() == 1 ? 0 : index];
    if (element.kind != SYMSHAPE_ELEMENT_INTEGER) return std::nullopt;
    sizes.elements.push_back(solver_.simplify(element.value));
  }
  return sizes;
}

std::optional<Formulas> FactsSoFar::entries(ValueId value) {
  std::optional<Sizes> found = sizes(value);
  return found && found->dims.size() == 1 ? std::optional(std::move(found->elements)) : std::nullopt;
}

bool FactsSoFar::are_equal(Expr a, Expr b) try {
  return a == b || solver_.decide(algebra_.equal(a, b)) == core::Truth::proved;
} catch (const core::Unrepresentable&) {
  return false;
}

bool FactsSoFar::is_at_least(Expr a, Expr b) try {
  return solver_.decide(algebra_.at_least(a, b)) == core::Truth::proved;
} catch (const core::Unrepresentable&) {
  return false;
}

}  // namespace symshape::host::onnx
