#include "core/infer/walk.hpp"

#include <algorithm>
#include <atomic>

#include "core/base/interrupt.hpp"
#include "core/base/limits.hpp"
#include "core/base/restored.hpp"
#include "core/base/text.hpp"
#include "core/infer/declared.hpp"

namespace symshape::core {
namespace {

// It differs between walks, so that one's handles are foreign to another.
uint32_t first_call_tag() {
  static std::atomic<uint32_t> walks = 0;
  return (walks.fetch_add(1, std::memory_order_relaxed) + 1) * 0x9e3779b1U;
}

bool lacks_rank(const Value* value) {
  return value->kind == Value::Kind::unknown || (value->kind == Value::Kind::tensor && !value->has_rank);
}

}  // namespace

Walk::Walk(ShapeContext& context, NamedDims named_dims, Trace trace)
    : context_(context),
      analysis_(context.analysis()),
      graph_(context.graph()),
      rules_(*analysis_.rules),
      named_dims_(std::move(named_dims)),
      trace_(std::move(trace)),
      call_tag_(first_call_tag()),
      current_(graph_.values.size(), context.unknown()),
      provenance_(context),
      aliases_(graph_),
      visited_(graph_.nodes.size()),
      is_left_open_(graph_.nodes.size()),
      region_visited_(graph_.regions.size()),
      missing_index_(graph_.op_types.size()),
      visits_left_(kSpareVisits + kVisitsPerNode * static_cast<int64_t>(graph_.nodes.size())) {
  analysis_.values.resize(graph_.values.size());
  analysis_.assumed.resize(graph_.values.size());
}

void Walk::run() {
  for (uint32_t input = 0; input < graph_.inputs.size(); ++input) {
    define(graph_.inputs[input].value, analysis_.inputs[input], false);
    provenance_.note_input(graph_.inputs[input].value, input);
  }
  for (const ValueId id : graph_.constants) {
    define(id, declared_value(context_, graph_.values[id].declared, kNoNode), false);
    provenance_.note_constant(id, current_[id]);
  }
  for (const NodeId id : graph_.regions[kMainRegion].nodes) {
    visit(id);
    trail_.clear();
  }
}

const Value* Walk::result_from(const std::unordered_map<ValueId, const Value*>& operands, NodeId id, ValueId result) {
  for (const auto& [operand, value] : operands) {
    define(operand, value, false);
    analysis_.derivation_of[operand] = kNoDerivation;
  }
  visit(id);
  return current_[result];
}

void Walk::add_view(ValueId view, ValueId of) {
  aliases_.join(view, of);
  repeated_calls_.note_view({view, of});
  if (context_.region_depth == 0 || views_in_regions_.emplace(view, of).second) analysis_.views.push_back({view, of});
}

// Without its elements, if an op may have overwritten them through another name.
const Value* Walk::read(ValueId id) {
  const Value* value = current_[id];
  if (!aliases_.is_stale(id)) return value;
  provenance_.note_overwritten(id);
  if (value->kind != Value::Kind::tensor) return context_.unknown();
  return value->has_rank ? context_.tensor(value->dtype, value->dims) : context_.unranked(value->dtype);
}

void Walk::define(ValueId id, const Value* value, bool assumed) {
  aliases_.note_definition(id);
  current_[id] = value;
  const Value*& recorded = analysis_.values[id];
  if (context_.region_depth > 0 && recorded != value) {
    trail_.push_back({id, recorded});
    if (recorded != nullptr) value = joined(recorded, value, enclosing_);
  }
  recorded = value;
  if (assumed) {
    analysis_.assumed[id] = true;
    ++assumed_values_;
  }
}

void Walk::visit(NodeId id) {
  const Node& node = graph_.nodes[id];
  const Arena::Mark mark = scratch_.mark();
  const std::span<const Value*> operands = scratch_.allocate<const Value*>(node.operands.size());
  const std::span<const Value*> results = scratch_.allocate<const Value*>(node.results.size());
  std::fill(results.begin(), results.end(), nullptr);
  Site site{id, operands, on_assumed_path_};
  for (size_t i = 0; i < operands.size(); ++i) {
    const ValueId operand = node.operands[i];
    operands[i] = operand == kNoValue ? context_.absent() : context_.refreshed(read(operand));
    if (assumed_values_ > 0 && operand != kNoValue && analysis_.assumed[operand]) site.assumed = true;
  }
  aliases_.note_writes(node);
  --visits_left_;
  stop_if_asked();
  const size_t log_start = analysis_.requirements.size();

  const auto first_symbol = static_cast<SymbolId>(analysis_.symbols.size());
  Passes passes;
  if (!rules_.pack_of(node.type).empty()) {
    apply_by_cases(site, results, passes);
  } else {
    stand_in(id, !visited_[id], results);
    visited_[id] = true;
    if (analysis_.options.counts_costs) analysis_.charges.push_back({id, CostGap::no_rule});
    site.assumed = true;
    doubt_once(site, Cause::no_rule, "has no rule, so what it needs is unknown");
  }
  if (first_symbol < analysis_.symbols.size()) provenance_.explain_symbols(site, first_symbol, passes.has_data_sizes);
  const bool reads_data = provenance_.reads_data(site) || passes.yields_data;
  for (size_t i = 0; i < results.size(); ++i) {
    if (node.results[i] == kNoValue) continue;
    const Value* value = results[i] != nullptr ? results[i] : context_.unknown();
    define(node.results[i], value, site.assumed && value != context_.unknown());
    provenance_.note_result(node.results[i], value, reads_data);
  }
  if (graph_.op_types[node.type].mishandles_empty) {
    for (size_t i = 0; i < operands.size(); ++i) doubt_if_empty(site, node.operands[i], *operands[i]);
    for (const ValueId result : node.results) {
      if (result != kNoValue) doubt_if_empty(site, result, *current_[result]);
    }
  }
  if (trace_) trace_visit(trace_, context_, site, results, log_start);
  scratch_.rewind(mark);
}

void Walk::apply_rule_with_account(Site& site, std::span<const Value*> results, Passes& passes) {
  CostAccount account(context_, site.node);
  const Restored kept(passes.account, &account);
  account.close(follow_rule(site, results, passes));
}

// False if the op is left open.
bool Walk::follow_rule(Site& site, std::span<const Value*> results, Passes& passes) {
  const size_t log_start = analysis_.requirements.size();
  const size_t trail_start = trail_.size();
  passes.trail_start = trail_start;
  Cause cause = Cause::lost;
  try {
    if (rules_.apply(*this, site, results, passes)) {
      if (!graph_.nodes[site.node].regions.empty()) adopt_requirements(log_start);
      if (std::ranges::any_of(site.operands, lacks_rank)) {
        doubt_once(site, Cause::lost, "has an operand of unknown rank, so it may need more");
      }
      return true;
    }
  } catch (const OutOfPasses&) {
    cause = Cause::budget;
    if (given_up_.insert(graph_.nodes[site.node].type).second) {
      analysis_.warnings.push_back(node_label(graph_, site.node) +
                                   ": loops are too many or nested too deeply to follow, from here on");
    }
    std::fill(results.begin(), results.end(), nullptr);
  } catch (const Unrepresentable&) {
    cause = Cause::budget;
    context_.warn_of_large_formula(site.node);
    std::fill(results.begin(), results.end(), nullptr);
  } catch (const Refusal& refusal) {
    const auto voids_always = [](const Doubt& doubt) { return doubt.voids_shapes && doubt.unless == kFalse; };
    if (!site.assumed && std::ranges::none_of(analysis_.doubts, voids_always)) {
      // A region's own refusal names the cause better than "no branch can run".
      if (passes.first_refusal) context_.refuse(*passes.first_refusal);
      throw;
    }
    if (site.assumed && !is_left_open_[site.node]) {
      analysis_.warnings.push_back(std::string("if the shapes that the file declares are right, ") + refusal.what());
    }
    std::fill(results.begin(), results.end(), nullptr);
  }
  // A rule that stops early may not have seen every pass that its regions really make.
  forget_latest_pass(passes);
  undo_records(trail_start);
  leave_open(site, cause);
  return false;
}

void Walk::leave_open(const Site& site, Cause cause) {
  if (!is_left_open_[site.node]) analysis_.left_open.push_back(site.node);
  is_left_open_[site.node] = true;
  doubt_once(site, cause, "could not be followed, so it may need more");
}

// One op that is not followed often makes many more, and these say nothing new.
void Walk::doubt_once(const Site& site, Cause cause, std::string_view what) {
  if (cause != Cause::no_rule && cause <= pass_doubt_) return;
  pass_doubt_ = cause;
  context_.doubt(site, cause, what);
}

void Walk::doubt_if_empty(const Site& site, ValueId id, const Value& value) {
  if (&value == latest_checked_for_zero_) return;
  for (const Value* item : value.items) doubt_if_empty(site, kNoValue, *item);
  // A list of no axes is meant to be empty, and the file says so.
  const DeclaredType* declared = id == kNoValue ? nullptr : graph_.values[id].declared;
  if (declared != nullptr && declared->dims.size() == 1 && declared->dims[0].size == 0) return;
  Algebra& algebra = context_.algebra();
  if (context_.region_depth == 0) latest_checked_for_zero_ = &value;
  for (const Expr size : value.dims) {
    if (algebra.as_constant(size) > 0) continue;
    if (size.id >= is_checked_for_zero_.size()) is_checked_for_zero_.resize(size_t{2} * size.id + 1);
    if (is_checked_for_zero_[size.id]) continue;
    is_checked_for_zero_[size.id] = context_.region_depth == 0;
    const Interval known = context_.solver().bounds(size);
    if (known.lower > 0 || known.upper < 0) continue;
    const Cause cause = std::max(cause_of(analysis_, size), algebra.is_open(size) ? Cause::data : Cause::lost);
    analysis_.doubts.push_back({site.node, cause,
                                "may have an empty tensor, which its release of the runtime does not reliably handle",
                                context_.solver().simplify(algebra.at_least(size, algebra.constant(1))), true});
  }
}

// For an op without a rule, the results are what the file declares, or else unknown.
void Walk::stand_in(NodeId id, bool is_first_visit, std::span<const Value*> results) {
  const Node& node = graph_.nodes[id];
  if (is_first_visit) {
    uint32_t& index = missing_index_[node.type];
    if (index == 0) {
      analysis_.missing_rules.push_back({node.type, id, 0});
      index = static_cast<uint32_t>(analysis_.missing_rules.size());
    }
    ++analysis_.missing_rules[index - 1].count;
  }
  if (analysis_.options.ignore_declared) return;
  const DynamicDim by_name = [&](const DeclaredDim& dim, size_t) {
    const auto found = named_dims_.find(dim.name);
    return found != named_dims_.end() ? found->second : context_.open_symbol(id, {0, INT64_MAX}, Cause::no_rule);
  };
  for (size_t i = 0; i < results.size(); ++i) {
    if (node.results[i] != kNoValue)
      results[i] = declared_value(context_, graph_.values[node.results[i]].declared, id, by_name);
  }
}

}  // namespace symshape::core
