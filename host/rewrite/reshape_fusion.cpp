// The part of Restraints that keeps ONNX Runtime's optimiser from breaking a Reshape of an empty tensor.
//
// Where a target is a Concat, the optimiser writes 0 for each entry that it can match with the input's own size, by
// name or by value. If just one entry is then unknown, it writes -1 for that, which fails beside a size of 0.
#include <algorithm>

#include "host/rewrite/restraint.hpp"

namespace symshape::host::onnx {
namespace {

using core::kNoValue;
using core::ValueId;

// The node that gives a value, if it is of this type and has an operand.
const core::Node* given_by(const core::Graph& graph, ValueId value, std::string_view op) {
  const core::NodeId id = value == kNoValue ? core::kNoNode : graph.values[value].producer;
  const bool is_op = id != core::kNoNode && standard_op(graph, id) == op && !graph.nodes[id].operands.empty();
  return is_op ? &graph.nodes[id] : nullptr;
}

// The tensor t, if the entry is Unsqueeze(Gather(Shape(t), axis)).
ValueId measured_tensor(const core::Analysis& analysis, ValueId entry, size_t axis) {
  const core::Graph& graph = *analysis.graph;
  const core::Node* unsqueeze = given_by(graph, entry, "Unsqueeze");
  const core::Node* gather = unsqueeze != nullptr ? given_by(graph, unsqueeze->operands[0], "Gather") : nullptr;
  const core::Node* shape = gather != nullptr ? given_by(graph, gather->operands[0], "Shape") : nullptr;
  if (shape == nullptr || gather->operands.back() == kNoValue) return kNoValue;
  const std::span<const core::Element> index = analysis.values[gather->operands.back()]->elements;
  const bool is_axis = index.size() == 1 && analysis.algebra.as_constant(index[0].value) == static_cast<int64_t>(axis);
  return is_axis ? shape->operands[0] : kNoValue;
}

// Whether two sizes would be one, were the inputs' sizes of one name equal.
bool share_a_name(const core::Analysis& analysis, core::Expr a, core::Expr b) {
  const auto name_of = [&](core::Expr size) {
    const core::Algebra& algebra = analysis.algebra;
    if (algebra.kind(size) == core::Kind::broadcast) size = algebra.operands(size)[0];
    if (algebra.kind(size) != core::Kind::symbol) return std::string_view();
    const core::Symbol& symbol = analysis.symbols[algebra.sole_symbol(size)];
    if (symbol.role != core::Symbol::Role::input_size) return std::string_view();
    return analysis.graph->values[analysis.graph->inputs[symbol.input].value].declared->dims[symbol.position].name;
  };
  return !name_of(a).empty() && name_of(a) == name_of(b);
}

// By ValueId: whether the optimiser can make a constant of it, once it knows the shapes.
std::vector<bool> foldable_values(const core::Analysis& analysis) {
  const core::Graph& graph = *analysis.graph;
  std::vector<bool> is_foldable(graph.values.size());
  for (const ValueId id : graph.constants) is_foldable[id] = true;
  for (core::NodeId id = 0; id < graph.nodes.size(); ++id) {
    const bool is_shape = standard_op(graph, id) == "Shape";
    const bool folds = std::ranges::all_of(graph.nodes[id].operands, [&](ValueId operand) {
      return operand == kNoValue || is_foldable[operand] ||
             (is_shape && has_fixed_shape(analysis.algebra, *analysis.values[operand]));
    });
    for (const ValueId result : graph.nodes[id].results) {
      if (result != kNoValue) is_foldable[result] = folds;
    }
  }
  return is_foldable;
}

}  // namespace

core::Solver& Restraints::facts() {
  if (!facts_)
    assume_facts(*safe_.analysis, facts_.emplace(algebra_.emplace(safe_.analysis->algebra), core::Effort::quick));
  return *facts_;
}

void Restraints::for_fused_reshapes() {
  const std::vector<bool> is_foldable = foldable_values(*safe_.analysis);
  for (core::NodeId id = 0; id < graph_.nodes.size(); ++id) {
    const core::Node& node = graph_.nodes[id];
    if (standard_op(graph_, id) != "Reshape" || node.operands.size() != 2 || node.operands[0] == kNoValue) continue;
    const core::Node* target = given_by(graph_, node.operands[1], "Concat");
    if (target == nullptr || allows_zero(node)) continue;
    for_reshape(node.operands[0], target->operands, is_foldable);
    // Beside a size that is known to be 0, such a -1 keeps the model from loading.
    const core::Analysis& analysis = *safe_.analysis;
    const auto is_zero = [&](core::Expr size) { return analysis.algebra.as_constant(size) == 0; };
    if (std::ranges::any_of(analysis.values[node.operands[0]]->dims, is_zero))
      add(node.operands[0], Restraint::no_numbers);
  }
}

void Restraints::for_reshape(ValueId input, std::span<const ValueId> entries, const std::vector<bool>& is_foldable) {
  const core::Analysis& analysis = *safe_.analysis;
  const std::span<const core::Expr> dims = analysis.values[input]->dims;
  std::vector<size_t> named_axes;  // matched only by the names that are written
  std::vector<ValueId> numbered;   // matched or folded only by the numbers
  size_t unknown = 0;
  ValueId unmatched = kNoValue;  // a tensor whose size the original's names may have matched
  std::vector<size_t> copied_axes;
  size_t axis = 0;
  for (const ValueId entry : entries) {
    if (entry == kNoValue) return;
    const core::Value& value = *analysis.values[entry];
    if (is_foldable[entry]) {
      for (const core::Element& element : value.elements) {
        if (analysis.algebra.as_constant(element.value) == -1) return;
        if (analysis.algebra.as_constant(element.value) == 0) copied_axes.push_back(axis);
        ++axis;
      }
      numbered.push_back(entry);
      continue;
    }
    if (value.dims.size() != 1 || analysis.algebra.as_constant(value.dims[0]) != 1) return;
    const ValueId measured = measured_tensor(analysis, entry, axis);
    const bool is_comparable =
        measured != kNoValue && axis < std::min(dims.size(), analysis.values[measured]->dims.size());
    if (measured != input && (!is_comparable || analysis.values[measured]->dims[axis] != dims[axis])) {
      ++unknown;
      if (is_comparable && share_a_name(analysis, dims[axis], analysis.values[measured]->dims[axis]))
        unmatched = measured;
    } else if (measured != input && analysis.algebra.as_constant(dims[axis]).value_or(0) != 0) {
      numbered.insert(numbered.end(), {input, measured});
    } else {
      copied_axes.push_back(axis);
      if (measured != input) named_axes.push_back(axis);
    }
    ++axis;
  }
  const auto may_be_empty = [&](size_t copied) {
    return copied >= dims.size() || facts().bounds(dims[copied]).lower <= 0;
  };
  if (unknown != 1 || std::ranges::none_of(copied_axes, may_be_empty)) return;

  // A second unknown entry stops it. Failing that, the optimiser must see what it saw in the original.
  if (!named_axes.empty()) {
    own_names_.try_emplace({input, named_axes[0]}, own_names_.size() + 1);
    return;
  }
  for (const ValueId value : numbered) add(value, Restraint::no_numbers);
  if (unmatched == kNoValue) return;
  add(input, Restraint::no_shape);
  add(unmatched, Restraint::no_shape);
}

}  // namespace symshape::host::onnx
