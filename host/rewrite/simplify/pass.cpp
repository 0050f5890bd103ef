// The nodes that compute on data are copied in order. Those that compute sizes are held back, and each size is made
// when a copied node asks for it: from its formula, or by the original's nodes if that takes fewer.
#include "host/rewrite/simplify/pass.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "host/readers/onnx/callees.hpp"
#include "host/rewrite/fields.hpp"
#include "host/rewrite/restraint.hpp"
#include "host/rewrite/simplify/identities.hpp"
#include "host/rewrite/simplify/tidy.hpp"

namespace symshape::host::onnx {
namespace {

using core::kNoNode;
using core::kNoValue;
using core::NodeId;
using core::ValueId;

// What a value is computed from, at most.
enum class Origin : uint8_t { constants, sizes, data };

struct Slot {
  Origin origin = Origin::data;
  // It comes from the last op to enforce a condition. A runtime may drop an op whose results nobody reads, so this
  // value is never replaced by its formula.
  bool is_pinned = false;
  bool is_measured = false;  // the original reads its shape
  const NodeTree* held_back = nullptr;
  size_t level = 0;       // of the graph that the held node is in
  size_t chain = 0;       // of held nodes that end in it
  std::string same_as{};  // another value of the original
  std::string made_as{};  // its name in the result, once it is there
};

bool is_random(std::string_view op) {
  return op.starts_with("Random") || op == "Bernoulli" || op == "Multinomial" || op == "Dropout";
}

int64_t ir_version_of(const ModelTree& model) {
  int64_t version = 0;
  for (Message message(model.rest); message.next_with(ModelProto::ir_version);) version = message.get_int64();
  return version;
}

class Pass {
 public:
  Pass(std::string_view outline, const SafeAnalysis& safe, ModelTree& model)
      : safe_(safe),
        graph_(*safe.analysis->graph),
        facts_(safe),
        emitter_(taken_, ir_version_of(model)),
        builder_(emitter_, facts_.algebra(), facts_.solver(),
                 read_opsets(model.rest, ModelProto::opset_import)[full_domain("")]),
        frozen_(safe),
        slots_(graph_.values.size()),
        has_optionals_(has_optionals(outline, graph_)) {
    claim_names(model.graph, taken_);
    for (const ValueId id : graph_.constants) slots_[id].origin = Origin::constants;
    for (const core::Port& input : graph_.inputs) slots_[input.value].is_measured = true;
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      const core::Node& node = graph_.nodes[id];
      if (standard_op(graph_, id) == "Shape" && !node.operands.empty() && node.operands[0] != kNoValue) {
        slots_[node.operands[0]].is_measured = true;
      }
      if (!safe.rules->pack_of(node.type).empty()) continue;
      for (const ValueId result : node.results) frozen_.add(result, Restraint::no_shape);
    }
    // Simpler nodes tell a runtime more, just as written shapes do.
    frozen_.for_loops_of_no_turns();
    frozen_.for_uneven_concats();
    for (ValueId id = 0; id < graph_.values.size(); ++id) keeps_branches_.push_back(frozen_[id] != Restraint::none);
    frozen_.for_regions_that_never_run();
  }

  void rewrite(GraphTree& graph) {
    emitter_.open(graph);
    builder_.open();
    for (const Entry& input : graph.inputs) offer(input.name);
    std::vector<NodeTree> nodes = std::exchange(graph.nodes, {});
    note_initializers(graph);
    add_nodes(std::move(nodes));
    std::vector<std::string> sources;
    for (const Entry& output : graph.outputs) {
      const Slot* slot = slot_of(output.name);
      sources.push_back(slot != nullptr && slot->made_as == output.name ? output.name : provide(output.name));
    }
    connect_outputs(graph, sources);
    builder_.close();
    emitter_.close();
  }

 private:
  Slot* slot_of(const std::string& name) {
    const ValueId id = facts_.id_of(name);
    return id == kNoValue ? nullptr : &slots_[id];
  }

  // The last of the graph's nodes that stand for it. There is none for one inside an argument of a function.
  [[nodiscard]] NodeId id_of(const NodeTree& node) const {
    NodeId last = kNoNode;
    for (const std::string& name : node.outputs) {
      const ValueId id = facts_.id_of(name);
      if (id != kNoValue && (last == kNoNode || graph_.values[id].producer > last)) last = graph_.values[id].producer;
    }
    return last;
  }

  // Empty for a call, and for an op of another domain.
  [[nodiscard]] std::string_view op_of(const NodeTree& node, NodeId id) const {
    const bool is_standard = id != kNoNode && full_domain(find_bytes(node.rest, NodeProto::domain)) == full_domain("");
    return is_standard && standard_op(graph_, id) == node.op_type ? standard_op(graph_, id) : "";
  }

  // An index that the caller gives may be out of range, though no condition says so.
  bool indexes_by_data(const NodeTree& node, std::string_view op) {
    const Slot* indices = node.inputs.size() > 1 ? slot_of(node.inputs[1]) : nullptr;
    return (op.starts_with("Gather") || op.starts_with("Scatter")) && indices != nullptr &&
           indices->origin == Origin::data;
  }

  void note_initializers(const GraphTree& graph) {
    for (const Entry& entry : graph.initializers) {
      const Slot* slot = slot_of(entry.name);
      if (slot != nullptr && slot->origin == Origin::constants) emitter_.note_constant(entry.name, entry.rest);
    }
  }

  void add_nodes(std::vector<NodeTree> nodes) {
    std::vector<std::pair<NodeId, size_t>> order;
    for (const NodeTree& node : nodes) order.emplace_back(id_of(node), order.size());
    std::ranges::sort(order);
    for (const auto& [id, index] : order) {
      const bool is_main = emitter_.current() == 0 && branch_depth_ == 0;
      if (is_main && id != kNoNode && !op_of(nodes[index], id).empty() && facts_.advance_to(id)) builder_.refresh();
      add_node(std::move(nodes[index]), id);
    }
  }

  void add_node(NodeTree node, NodeId id) {
    const std::string_view op = op_of(node, id);
    node.must_run = id == kNoNode || facts_.is_last_to_enforce(id) || indexes_by_data(node, op);
    const auto any_result = [&](const auto& test) {
      return std::ranges::any_of(node.outputs, [&](const std::string& name) {
        return facts_.id_of(name) != kNoValue && test(facts_.id_of(name));
      });
    };
    if (op == "If" && !any_result([&](ValueId value) { return keeps_branches_[value]; }) && take_branch(node, id))
      return;
    if (any_result([&](ValueId value) { return frozen_[value] != Restraint::none; }))
      return copy(std::move(node), id, false);

    const Slot facts = classify(node, id, op);
    for (const std::string& name : node.outputs) {
      if (Slot* slot = slot_of(name)) {
        slot->origin = facts.origin;
        slot->is_pinned = facts.is_pinned;
      }
    }
    if (op == "Constant" && node.attributes.size() == 1) {
      emitter_.note_constant(node.outputs[0], write_attribute(node.attributes[0]));
    } else if (const std::optional<size_t> operand = op.empty() ? std::nullopt : passed_through(facts_, id)) {
      return alias(node.outputs[0], node.inputs[*operand]);
    } else if (can_hold_back(node, facts)) {
      Slot& slot = slots_[facts_.id_of(node.outputs[0])];
      slot.chain = facts.chain;
      slot.level = emitter_.current();
      slot.held_back = &held_.emplace_back(std::move(node));
      return;
    }
    if (!op.empty()) return copy_standard(std::move(node), id, facts.origin == Origin::sizes);
    copy(std::move(node), id, false);
  }

  // What a node's results have in common.
  Slot classify(const NodeTree& node, NodeId id, std::string_view op) {
    const bool is_pure = !op.empty() && !is_random(op) && graph_.nodes[id].regions.empty();
    Slot result{.origin = is_pure ? Origin::constants : Origin::data};
    for (const std::string& name : node.inputs) {
      const Slot* slot = slot_of(name);
      if (slot == nullptr) continue;
      result.origin = std::max(result.origin, slot->origin);
      result.is_pinned = result.is_pinned || slot->is_pinned;
      result.chain = std::max(result.chain, slot->chain + 1);
    }
    if (op == "Shape" || op == "Size") result.origin = Origin::sizes;
    const bool is_size = result.origin != Origin::data && facts_.is_small(graph_.nodes[id].results[0]);
    result.is_pinned = (result.is_pinned || node.must_run) && (is_size || id == kNoNode || !safe_.computes_output[id]);
    return result;
  }

  bool can_hold_back(const NodeTree& node, const Slot& facts) {
    constexpr size_t kLongestChain = 100;  // providing a size recurses along it
    if (node.must_run || node.outputs.size() != 1 || facts.origin == Origin::data || facts.chain > kLongestChain)
      return false;
    const ValueId result = facts_.id_of(node.outputs[0]);
    return facts.origin == Origin::sizes ? facts_.is_small(result) : facts_.sizes(result).has_value();
  }

  void alias(const std::string& name, const std::string& source) {
    Slot* slot = slot_of(name);
    const Slot* original = slot_of(source);
    if (slot == nullptr || original == nullptr) return;
    slot->same_as = original->same_as.empty() ? source : original->same_as;
    slot->origin = original->origin;
    slot->is_pinned = original->is_pinned;
    slot->chain = original->chain;
  }

  bool take_branch(NodeTree& node, NodeId id) {
    const std::optional<Sizes> condition = facts_.sizes(facts_.id_of(node.inputs.empty() ? "" : node.inputs[0]));
    if (facts_.may_fail(id) || !condition || condition->elements.size() != 1) return false;
    const std::optional<int64_t> truth = facts_.algebra().as_constant(condition->elements[0]);
    const auto taken =
        std::ranges::find(node.attributes, truth == 0 ? "else_branch" : "then_branch", &AttributeTree::name);
    if (!truth || taken == node.attributes.end() || taken->graphs.size() != 1) return false;
    GraphTree& branch = taken->graphs[0];
    if (branch.outputs.size() != node.outputs.size()) return false;

    note_initializers(branch);
    std::ranges::move(branch.initializers, std::back_inserter(emitter_.graph().initializers));
    std::ranges::move(branch.value_infos, std::back_inserter(emitter_.graph().value_infos));
    ++branch_depth_;
    add_nodes(std::move(branch.nodes));
    --branch_depth_;
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      const ValueId result = facts_.id_of(node.outputs[i]);
      // A frozen reader keeps its operands' names.
      if (result == kNoValue || frozen_[result] == Restraint::none) {
        alias(node.outputs[i], branch.outputs[i].name);
      } else {
        copy({"Identity", {branch.outputs[i].name}, {node.outputs[i]}}, kNoNode, false);
      }
    }
    return true;
  }

  void copy_standard(NodeTree node, NodeId id, bool may_share) {
    for (size_t operand = 0; operand < node.inputs.size(); ++operand) respell(node, id, operand);
    finish(std::move(node), id, may_share);
  }

  void copy(NodeTree node, NodeId id, bool may_share) {
    for (std::string& input : node.inputs) input = provide(input);
    finish(std::move(node), id, may_share);
  }

  void finish(NodeTree node, NodeId id, bool may_share) {
    for_each_subgraph(node, [&](GraphTree& inner) { rewrite(inner); });
    const std::vector<std::string> names = node.outputs;
    std::vector<std::string> made = names;
    if (may_share) {
      made = emitter_.share(std::move(node));
    } else {
      emitter_.append(std::move(node));
    }
    for (size_t i = 0; i < names.size(); ++i) {
      if (Slot* slot = slot_of(names[i])) slot->made_as = made[i];
      if (made[i] == names[i] && id != kNoNode && safe_.computes_output[id]) offer(names[i]);
    }
  }

  // Provides an operand, or other contents that serve the node as well and take fewer nodes.
  void respell(NodeTree& node, NodeId id, size_t operand) {
    const std::string name = node.inputs[operand];
    const Slot* slot = slot_of(name);
    std::vector<Spelling> spellings;
    if (slot != nullptr && slot->origin != Origin::constants && !slot->is_pinned)
      spellings = other_spellings(facts_, id, operand);
    const Spelling* chosen = nullptr;
    std::vector<Emitter::Way> ways;
    ways.reserve(spellings.size() + 1);
    for (const Spelling& spelling : spellings)
      ways.emplace_back([&] { return builder_.build((chosen = &spelling)->sizes); });
    ways.emplace_back([&] {
      chosen = nullptr;
      return provide(name);
    });
    node.inputs[operand] = emitter_.cheapest(ways).value_or(name);
    if (chosen == nullptr || !chosen->allows_zero) return;
    std::erase_if(node.attributes, [](const AttributeTree& attribute) { return attribute.name == "allowzero"; });
    if (*chosen->allows_zero) node.attributes.push_back(integer_attribute("allowzero", 1));
  }

  // Lets later sizes be taken from a value that is in the result.
  void offer(const std::string& name) {
    const ValueId id = facts_.id_of(name);
    const core::Value* value = facts_.tensor(id);
    if (value == nullptr || (has_optionals_ && may_be_optional(graph_, id))) return;
    if (const std::optional<Sizes> sizes = facts_.sizes(id)) builder_.add_sizes(name, *sizes);
    // Shape takes these types in every opset.
    const bool is_measurable = value->dtype != SYMSHAPE_DTYPE_UNKNOWN && value->dtype < SYMSHAPE_COMPLEX64;
    std::optional<Formulas> dims = is_measurable || slots_[id].is_measured ? facts_.shape(id) : std::nullopt;
    if (dims) builder_.add_tensor(name, std::move(*dims), slots_[id].is_measured);
  }

  // The name in the result of a value of the original.
  std::string provide(const std::string& name) {
    const ValueId id = facts_.id_of(name);
    if (id == kNoValue) return name;
    Slot& slot = slots_[id];
    if (!slot.same_as.empty()) return provide(slot.same_as);
    if (slot.held_back == nullptr || !slot.made_as.empty()) return slot.made_as.empty() ? name : slot.made_as;

    const size_t level = emitter_.switch_to(slot.level);
    const std::optional<Sizes> sizes = facts_.sizes(id);
    const auto by_formula = [&] { return sizes && !slot.is_pinned ? builder_.build(*sizes) : std::nullopt; };
    const auto as_in_original = [&] {
      NodeTree node = *slot.held_back;
      for (std::string& input : node.inputs) input = provide(input);
      return emitter_.share(std::move(node))[0];
    };
    slot.made_as = emitter_.cheapest({by_formula, as_in_original}).value_or(name);
    emitter_.on_undo([&slot] { slot.made_as.clear(); });
    if (sizes) builder_.add_sizes(slot.made_as, *sizes);
    emitter_.switch_to(level);
    return slot.made_as;
  }

  const SafeAnalysis& safe_;
  const core::Graph& graph_;
  FactsSoFar facts_;
  core::NamePool taken_;
  Emitter emitter_;
  SizeBuilder builder_;
  Restraints frozen_;                 // what gives a restrained value is copied as it is
  std::vector<bool> keeps_branches_;  // by ValueId
  std::vector<Slot> slots_;           // by ValueId
  std::deque<NodeTree> held_;
  bool has_optionals_;
  size_t branch_depth_ = 0;
};

}  // namespace

ModelTree simplified_once(std::string_view outline, const SafeAnalysis& safe) {
  ModelTree model = parse_tree(outline);
  Pass(outline, safe, model).rewrite(model.graph);
  remove_dead(model.graph);
  return model;
}

}  // namespace symshape::host::onnx
