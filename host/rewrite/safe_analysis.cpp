#include "host/rewrite/safe_analysis.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "core/base/text.hpp"
#include "core/infer/infer.hpp"
#include "core/infer/walk.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

// Inner nodes have smaller ids than their op, so going down the ids meets every reader before its producer.
std::vector<bool> nodes_that_compute_outputs(const core::Graph& graph) {
  std::vector<bool> computes(graph.nodes.size());
  const auto need = [&](core::ValueId value) {
    if (value != core::kNoValue && graph.values[value].producer != core::kNoNode) {
      computes[graph.values[value].producer] = true;
    }
  };
  for (const core::Port& output : graph.outputs) need(output.value);
  for (auto id = static_cast<core::NodeId>(graph.nodes.size()); id-- > 0;) {
    const core::Node& node = graph.nodes[id];
    const std::string_view op = standard_op(graph, id);
    if (!computes[id] || op == "Shape" || op == "Size") continue;
    std::ranges::for_each(op == "CastLike" && !node.operands.empty() ? node.operands.first(1) : node.operands, need);
    for (const core::RegionId region : node.regions) std::ranges::for_each(graph.regions[region].yields, need);
  }
  return computes;
}

// A result that rests on a guard, with nothing left that could be false past it.
const core::Value* without_formulas(core::ShapeContext& context, core::NodeId node, const core::Value* value) {
  if (value->kind != core::Value::Kind::tensor) return context.unknown();
  if (!value->has_rank) return value;
  std::vector<core::Expr> dims(value->dims.begin(), value->dims.end());
  for (core::Expr& dim : dims) {
    if (!context.algebra().as_constant(dim)) dim = context.open_symbol(node, {0, INT64_MAX});
  }
  return context.with_named_elements(node, context.tensor(value->dtype, dims));
}

// The conditions of a node that the optimiser removes go with it, so they are logged and never become facts.
class CautiousRules final : public core::Rules {
 public:
  CautiousRules(std::shared_ptr<const Rules> rules, std::vector<bool> is_sure_to_run)
      : rules_(std::move(rules)), is_sure_to_run_(std::move(is_sure_to_run)) {}

  [[nodiscard]] std::string_view pack_of(core::OpTypeId type) const override { return rules_->pack_of(type); }
  [[nodiscard]] std::string_view near_miss(core::OpTypeId type) const override { return rules_->near_miss(type); }
  bool apply(core::Walk& walk, core::Site& site, std::span<const core::Value*> results,
             core::Passes& passes) const override {
    core::ShapeContext& context = walk.context();
    const size_t guards = context.guards().near_count();
    const bool was_assumed = site.assumed;
    if (!is_sure_to_run_[site.node]) site.assumed = true;
    const bool is_done = rules_->apply(walk, site, results, passes);
    if (!is_sure_to_run_[site.node]) site.assumed = was_assumed;
    if (context.guards().near_count() != guards && context.graph().nodes[site.node].regions.empty()) {
      for (const core::Value*& result : results) {
        if (result != nullptr) result = without_formulas(context, site.node, result);
      }
    }
    for (const core::Value*& result : results) {
      if (result != nullptr) result = without_long_cases(context, site.node, result);
    }
    return is_done;
  }

 private:
  // With a symbol in place of each unwieldy size.
  const core::Value* without_long_cases(core::ShapeContext& context, core::NodeId node,
                                        const core::Value* value) const {
    const auto is_long = [&](core::Expr dim) { return core::is_unwieldy(context.algebra(), dim); };
    if (context.region_depth > 0 || std::ranges::none_of(value->dims, is_long)) return value;
    std::vector<core::Expr> dims(value->dims.begin(), value->dims.end());
    for (core::Expr& dim : dims) {
      if (!is_long(dim)) continue;
      const auto [entry, is_new] = stand_ins_.try_emplace(dim.id);
      if (is_new)
        entry->second =
            context.open_symbol(node, {std::max<int64_t>(context.solver().bounds(dim).lower, 0), INT64_MAX});
      dim = entry->second;
    }
    return context.tensor(value->dtype, dims, value->elements);
  }

  std::shared_ptr<const Rules> rules_;
  std::vector<bool> is_sure_to_run_;
  mutable std::unordered_map<uint32_t, core::Expr> stand_ins_;  // by Expr::id; these rules serve one inference
};

struct ChosenRules final : core::RuleSource {
  explicit ChosenRules(std::shared_ptr<const core::Rules> chosen) : rules(std::move(chosen)) {}
  [[nodiscard]] std::shared_ptr<const core::Rules> rules_for(const core::Graph& /*graph*/) const override {
    return rules;
  }
  std::shared_ptr<const core::Rules> rules;
};

// The file's constants were made for the size that it fixes, and a runtime holds the input to it.
void refuse_freed_sizes(const core::Analysis& analysis) {
  const core::Graph& graph = *analysis.graph;
  for (size_t input = 0; input < graph.inputs.size(); ++input) {
    const std::span<const core::Expr> dims = analysis.inputs[input]->dims;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const int64_t size = graph.values[graph.inputs[input].value].declared->dims[axis].size;
      if (size < 0 || analysis.algebra.as_constant(dims[axis]) == size) continue;
      throw core::Error(core::Fault::bad_argument, "the model fixes axis " + std::to_string(axis) + " of " +
                                                       core::in_quotes(graph.inputs[input].name) + " at " +
                                                       std::to_string(size) + ", which rewriting does not change");
    }
  }
}

// A runtime checks a declared dtype as it loads a model, but never a declared shape.
void forget_declared_shapes(core::Graph& graph, const core::Rules& rules) {
  for (const core::Node& node : graph.nodes) {
    if (!rules.pack_of(node.type).empty()) continue;
    for (const core::ValueId result : node.results) {
      if (result == core::kNoValue) continue;
      const core::DeclaredType*& type = graph.values[result].declared;
      const bool is_tensor = type != nullptr && type->kind == core::DeclaredType::Kind::tensor;
      type = is_tensor ? graph.arena.make<core::DeclaredType>({.kind = type->kind, .dtype = type->dtype}) : nullptr;
    }
  }
}

}  // namespace

std::string_view standard_op(const core::Graph& graph, core::NodeId node) {
  constexpr std::string_view kDomain = "ai.onnx.";
  const std::string_view name = graph.op_types[graph.nodes[node].type].name;
  return name.starts_with(kDomain) && name.rfind('.') < kDomain.size() ? name.substr(kDomain.size()) : "";
}

bool is_fact(const core::Analysis& analysis, const core::Requirement& entry) {
  // In a loop a nested symbol stands for a different number in each turn.
  const auto is_nested = [&](core::SymbolId id) { return analysis.symbols[id].nested; };
  return !entry.assumed && (!analysis.algebra.is_open(entry.condition) ||
                            std::ranges::none_of(analysis.algebra.symbols_in(entry.condition), is_nested));
}

void assume_facts(const core::Analysis& analysis, core::Solver& solver) {
  core::assume_premises(analysis, solver);
  for (const core::Requirement& entry : analysis.requirements) {
    if (is_fact(analysis, entry)) std::ignore = solver.assume(entry.condition);
  }
}

bool has_fixed_shape(const core::Algebra& algebra, const core::Value& value) {
  return value.has_rank &&
         std::ranges::all_of(value.dims, [&](core::Expr dim) { return algebra.as_constant(dim).has_value(); });
}

std::optional<int64_t> integer_attribute_of(const core::Node& node, std::string_view name) {
  const auto found = std::ranges::find(node.attributes, name, &core::Attribute::name);
  const bool is_integer = found != node.attributes.end() && found->kind == SYMSHAPE_ATTRIBUTE_INTEGER;
  return is_integer ? std::optional(*found->integers) : std::nullopt;
}

bool has_optionals(std::string_view model, const core::Graph& graph) {
  for (Message main(find_bytes(model, ModelProto::graph)); main.next_with(GraphProto::input);) {
    if (is_optional(get_bytes(main))) return true;
  }
  return std::ranges::any_of(graph.op_types,
                             [](const core::OpType& type) { return type.name.starts_with("ai.onnx.Optional"); });
}

bool may_be_optional(const core::Graph& graph, core::ValueId value) {
  const core::NodeId producer = graph.values[value].producer;
  if (producer == core::kNoNode || !graph.nodes[producer].regions.empty()) return true;
  return standard_op(graph, producer) == "Optional" || standard_op(graph, producer) == "Identity";
}

std::unique_ptr<const core::Analysis> infer_with(std::shared_ptr<const core::Graph> graph,
                                                 std::shared_ptr<const core::Rules> rules,
                                                 const core::Options& options) {
  return core::infer(std::move(graph), ChosenRules(std::move(rules)), options);
}

SafeAnalysis infer_safely(std::shared_ptr<const core::Graph> graph, std::shared_ptr<const core::Rules> rules,
                          core::Options options) {
  options.least_size = 0;
  options.separate_names = !options.equal_names;
  options.for_rewriting = true;

  std::vector<uint32_t> defaults(graph->defaults.size());
  std::iota(defaults.begin(), defaults.end(), 0);
  std::shared_ptr<core::Graph> wider = core::copy_of(core::with_defaults_replaced(std::move(graph), defaults));
  forget_declared_shapes(*wider, *rules);

  SafeAnalysis safe{nullptr, std::move(rules), nodes_that_compute_outputs(*wider)};
  safe.analysis =
      infer_with(std::move(wider), std::make_shared<CautiousRules>(safe.rules, safe.computes_output), options);
  refuse_freed_sizes(*safe.analysis);
  return safe;
}

}  // namespace symshape::host::onnx
