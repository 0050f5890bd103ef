#include "host/rewrite/restraint.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/base/error.hpp"

namespace symshape::host::onnx {
namespace {

using core::DeclaredType;
using core::ValueId;

bool was_reached(const core::Analysis& analysis, core::NodeId node) {
  return std::ranges::all_of(analysis.graph->nodes[node].results, [&](ValueId result) {
    return result == core::kNoValue || analysis.first_found[result] != nullptr;
  });
}

// A region as a model of its own, whose inputs are what it reads from outside, as far as a runtime would know them.
class Probe {
 public:
  Probe(const SafeAnalysis& safe, core::RegionId region, Restraint restraint)
      : safe_(safe), whole_(*safe.analysis->graph), restraint_(restraint) {
    graph_->op_types = whole_.op_types;
    for (const ValueId argument : whole_.regions[region].arguments) {
      graph_->inputs.push_back({"", define(argument, whole_.values[argument].declared)});
    }
    copy_nodes(region, core::kMainRegion);
  }

  [[nodiscard]] const std::vector<ValueId>& captures() const { return captures_; }

  [[nodiscard]] bool fits() const try {
    const auto analysis =
        infer_with(graph_, safe_.rules, {.ignore_declared = true, .least_size = 0, .for_rewriting = true});
    return std::ranges::find(analysis->first_found, nullptr) == analysis->first_found.end();
  } catch (const core::Error& error) {
    if (error.fault() != core::Fault::cannot_run) throw;
    return false;
  }

 private:
  ValueId define(ValueId value, const DeclaredType* type = nullptr) {
    return value == core::kNoValue ? value : ids_[value] = graph_->add_value({}, type);
  }

  ValueId read(ValueId value) {
    if (value == core::kNoValue) return value;
    if (const auto found = ids_.find(value); found != ids_.end()) return found->second;
    captures_.push_back(value);
    const core::ValueSlot& slot = whole_.values[value];
    const bool is_as_declared = slot.producer == core::kNoNode && slot.declared != nullptr;
    const ValueId id = define(value, is_as_declared ? slot.declared : type_of(value));
    graph_->inputs.push_back({"", id});
    return id;
  }

  const DeclaredType* type_of(ValueId id) {
    const core::Value& value = *safe_.analysis->values[id];
    if (value.kind != core::Value::Kind::tensor) return nullptr;
    const core::Algebra& algebra = safe_.analysis->algebra;
    const bool has_numbers = restraint_ == Restraint::none;
    std::vector<core::DeclaredDim> dims;
    for (const core::Expr dim : value.dims) dims.push_back({has_numbers ? algebra.as_constant(dim).value_or(-1) : -1});
    const auto is_number = [&](const core::Element& element) {
      return element.kind == SYMSHAPE_ELEMENT_INTEGER && algebra.as_constant(element.value);
    };
    std::vector<int64_t> integers;
    if (has_numbers && std::ranges::all_of(value.elements, is_number)) {
      for (const core::Element& element : value.elements) integers.push_back(algebra.value(element.value));
    }
    return graph_->arena.make<DeclaredType>({.kind = DeclaredType::Kind::tensor,
                                             .has_rank = value.has_rank,
                                             .dtype = value.dtype,
                                             .dims = graph_->arena.copy(dims),
                                             .integers = graph_->arena.copy(integers)});
  }

  void copy_nodes(core::RegionId from, core::RegionId to) {
    for (const core::NodeId id : whole_.regions[from].nodes) {
      core::Node node = whole_.nodes[id];
      std::vector<ValueId> operands, results;
      std::vector<core::RegionId> regions;
      for (const ValueId operand : node.operands) operands.push_back(read(operand));
      for (const core::RegionId region : node.regions) regions.push_back(copy_region(region));
      for (const ValueId result : node.results) results.push_back(define(result));
      node.operands = graph_->arena.copy(operands);
      node.results = graph_->arena.copy(results);
      node.regions = graph_->arena.copy(regions);
      graph_->add_node(to, node);
    }
  }

  core::RegionId copy_region(core::RegionId from) {
    const core::RegionId to = graph_->add_region();
    for (const ValueId argument : whole_.regions[from].arguments)
      graph_->regions[to].arguments.push_back(define(argument));
    copy_nodes(from, to);
    for (const ValueId yield : whole_.regions[from].yields) graph_->regions[to].yields.push_back(read(yield));
    return to;
  }

  const SafeAnalysis& safe_;
  const core::Graph& whole_;
  Restraint restraint_;
  std::shared_ptr<core::Graph> graph_ = std::make_shared<core::Graph>();
  std::unordered_map<ValueId, ValueId> ids_;
  std::vector<ValueId> captures_;
};

}  // namespace

Restraints::Restraints(const SafeAnalysis& safe)
    : safe_(safe), graph_(*safe.analysis->graph), by_value_(graph_.values.size()) {
  source_.reserve(graph_.values.size());
  for (const core::ValueSlot& value : graph_.values) source_.push_back(value.producer);
  for (core::NodeId id = 0; id < graph_.nodes.size(); ++id) {
    for (const core::RegionId region : graph_.nodes[id].regions) {
      for (const ValueId argument : graph_.regions[region].arguments) source_[argument] = id;
    }
  }
}

void Restraints::add(ValueId value, Restraint restraint) {
  for (std::vector<ValueId> pending{value}; !pending.empty();) {
    const ValueId next = pending.back();
    pending.pop_back();
    if (next == core::kNoValue || by_value_[next] >= restraint) continue;
    by_value_[next] = restraint;
    if (source_[next] == core::kNoNode) continue;
    const core::Node& node = graph_.nodes[source_[next]];
    pending.insert(pending.end(), node.operands.begin(), node.operands.end());
    for (const core::RegionId region : node.regions) {
      pending.insert(pending.end(), graph_.regions[region].yields.begin(), graph_.regions[region].yields.end());
    }
  }
}

void Restraints::for_regions_that_never_run() {
  for (core::NodeId id = 0; id < graph_.nodes.size(); ++id) {
    if (graph_.nodes[id].regions.empty() || !was_reached(*safe_.analysis, id)) continue;
    for (const core::RegionId region : graph_.nodes[id].regions) {
      const auto is_reached = [&](core::NodeId inner) { return was_reached(*safe_.analysis, inner); };
      if (!std::ranges::all_of(graph_.regions[region].nodes, is_reached)) for_region(region);
    }
  }
}

void Restraints::for_region(core::RegionId region) {
  const Probe probe(safe_, region, Restraint::none);
  if (probe.fits()) return;
  const bool fits_ranks = Probe(safe_, region, Restraint::no_numbers).fits();
  for (const ValueId value : probe.captures()) add(value, fits_ranks ? Restraint::no_numbers : Restraint::no_shape);
}

// The kernel skips an empty operand, whatever its other sizes. Inference takes those for the result's.
void Restraints::for_uneven_concats() {
  const core::Analysis& analysis = *safe_.analysis;
  for (core::NodeId id = 0; id < graph_.nodes.size(); ++id) {
    const core::Node& node = graph_.nodes[id];
    if (standard_op(graph_, id) != "Concat" || node.results.size() != 1 || node.results[0] == core::kNoValue) continue;
    const std::span<const core::Expr> result = analysis.values[node.results[0]]->dims;
    const int64_t joined = integer_attribute_of(node, "axis").value_or(0);
    for (const ValueId operand : node.operands) {
      if (operand == core::kNoValue || analysis.values[operand]->dims.size() != result.size()) continue;
      for (int64_t axis = 0; axis < std::ssize(result); ++axis) {
        const core::Expr size = analysis.values[operand]->dims[axis];
        if (axis == joined || axis == joined + std::ssize(result) || size == result[axis]) continue;
        if (analysis.algebra.as_constant(size)) add(operand, Restraint::no_numbers);
      }
    }
  }
}

void Restraints::for_loops_of_no_turns() {
  constexpr size_t kCountAndCondition = 2;
  for (core::NodeId id = 0; id < graph_.nodes.size(); ++id) {
    const core::Node& node = graph_.nodes[id];
    if (node.regions.size() != 1 || standard_op(graph_, id) != "Loop") continue;
    const std::vector<ValueId>& yields = graph_.regions[node.regions[0]].yields;
    const size_t carried = std::max(node.operands.size(), kCountAndCondition) - kCountAndCondition;
    for (size_t index = carried; index < node.results.size() && index + 1 < yields.size(); ++index) {
      if (node.results[index] != core::kNoValue) for_scan_output(yields[index + 1], node.results[index]);
    }
  }
}

void Restraints::for_scan_output(ValueId item, ValueId result) {
  const core::Analysis& analysis = *safe_.analysis;
  const core::Value& stacked = *analysis.values[result];
  if (!stacked.dims.empty() && facts().bounds(stacked.dims[0]).lower > 0) return;
  const core::Value& value = *analysis.values[item];
  const DeclaredType* declared = graph_.values[item].declared;
  if (declared == nullptr || !declared->has_rank || !value.has_rank || declared->dims.size() != value.dims.size()) {
    return add(item, Restraint::no_shape);
  }
  for (size_t axis = 0; axis < value.dims.size(); ++axis) {
    const int64_t size = std::max<int64_t>(declared->dims[axis].size, -1);
    if (analysis.algebra.as_constant(value.dims[axis]).value_or(-1) == size) continue;
    add(item, size < 0 ? Restraint::no_numbers : Restraint::no_shape);
  }
}

}  // namespace symshape::host::onnx
