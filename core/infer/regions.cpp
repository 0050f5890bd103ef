// The walk's passes over branches and loop bodies.
#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/restored.hpp"
#include "core/infer/walk.hpp"

namespace symshape::core {

RegionOutcome Walk::infer_region(Site& site, Passes& passes, RegionId region, Cond guard,
                                 std::span<const Value* const> arguments, bool retry) {
  for (;; retry = true) {
    const uint64_t late_joins = aliases_.late_joins();
    const RegionOutcome outcome = pass_over(site, passes, region, guard, arguments, retry);
    if (aliases_.late_joins() == late_joins) return outcome;
  }
}

RegionOutcome Walk::pass_over(Site& site, Passes& passes, RegionId region, Cond guard,
                              std::span<const Value* const> arguments, bool retry) {
  const Region& body = graph_.regions[region];
  if (arguments.size() != body.arguments.size()) {
    context_.refuse(site, "its region takes " + std::to_string(body.arguments.size()) + " arguments, not " +
                              std::to_string(arguments.size()));
  }
  if (context_.region_depth >= static_cast<int>(kMaxNesting)) {
    throw Error(Fault::over_limit, "regions are nested past the limit of " + std::to_string(kMaxNesting));
  }
  const bool is_spent = --visits_left_ < 0 || context_.algebra().count() > kMaxExpressions;
  if (is_spent && (region_visited_[region] || given_up_.contains(graph_.nodes[site.node].type))) throw OutOfPasses();
  region_visited_[region] = true;
  if (retry) {
    forget_latest_pass(passes);
    undo_records(passes.trail_start);
  }
  if (passes.account != nullptr) passes.account->begin_pass(retry);
  std::vector<Requirement>& log = analysis_.requirements;
  passes.log_start = passes.log_end = log.size();
  passes.doubts_start = passes.doubts_end = analysis_.doubts.size();
  passes.trail_start = trail_.size();
  passes.open_needs.clear();
  passes.of_yields.clear();
  std::unordered_map<size_t, DerivationId> of_arguments = std::exchange(passes.of_arguments, {});

  guard = context_.solver().simplify(guard);
  const Solver::Scope scope(context_.solver());
  if (!context_.solver().assume(guard)) return {};
  const Restored depth(context_.region_depth, context_.region_depth + 1);
  const Restored path(on_assumed_path_, site.assumed);
  const Restored enclosing(enclosing_, site.node);
  const Restored pass_doubt(pass_doubt_, pass_doubt_);
  const uint64_t assumed_before = assumed_values_;

  RegionOutcome outcome;
  const std::span<const Value*> yields = scratch_.allocate<const Value*>(body.yields.size());
  try {
    for (size_t i = 0; i < arguments.size(); ++i) {
      define(body.arguments[i], context_.with_named_elements(site.node, arguments[i]), site.assumed);
      provenance_.note_argument(body.arguments[i], current_[body.arguments[i]], of_arguments[i], site);
    }
    for (const NodeId id : body.nodes) visit(id);
    for (size_t i = 0; i < yields.size(); ++i) {
      yields[i] = body.yields[i] == kNoValue ? context_.absent() : read(body.yields[i]);
      site.assumed |= body.yields[i] != kNoValue && analysis_.assumed[body.yields[i]];
      passes.yields_data |= body.yields[i] != kNoValue && provenance_.has_data(body.yields[i]);
      passes.of_yields.push_back(body.yields[i] == kNoValue ? kNoDerivation : analysis_.derivation_of[body.yields[i]]);
      passes.has_data_sizes |= provenance_.mentions_data(*yields[i]);
    }
    outcome = {true, yields};
  } catch (const Refusal& refusal) {
    if (!passes.first_refusal) passes.first_refusal = refusal.entry();
    log.push_back(refusal.entry());
    log.back().condition = kFalse;
    if (passes.account != nullptr) passes.account->void_pass();
    undo_records(passes.trail_start);
  }
  // From here on, what the rule requires may rest on a declared shape too.
  site.assumed |= assumed_values_ != assumed_before;
  outcome.needs = guard_entries(passes, guard);
  passes.log_end = log.size();
  passes.doubts_end = analysis_.doubts.size();
  return outcome;
}

// Puts a pass's entries and doubts under its guard, and gives what they ask of the inputs without it.
Cond Walk::guard_entries(Passes& passes, Cond guard) {
  Algebra& algebra = context_.algebra();
  const Cond skipped = algebra.negate(guard);
  std::vector<Cond> needs;
  uint64_t size = 0;
  for (Requirement& entry : std::span(analysis_.requirements).subspan(passes.log_start)) {
    const Cond own = entry.condition;
    if (algebra.is_open(own)) passes.open_needs.push_back(own);
    for (const Cond part : algebra.kind(own) == Kind::all ? algebra.operands(own) : std::span(&own, 1)) {
      if (entry.assumed || algebra.is_open(part) || size + algebra.written_size(part) > kMaxFormulaSize) continue;
      needs.push_back(part);
      size += algebra.written_size(part);
    }
    entry.condition = algebra.either(skipped, own);
  }
  for (Doubt& doubt : std::span(analysis_.doubts).subspan(passes.doubts_start)) {
    doubt.unless = algebra.either(skipped, doubt.unless);
  }
  return algebra.all(needs);
}

void Walk::forget_latest_pass(Passes& passes) {
  std::vector<Requirement>& log = analysis_.requirements;
  log.erase(log.begin() + static_cast<ptrdiff_t>(passes.log_start),
            log.begin() + static_cast<ptrdiff_t>(passes.log_end));
  passes.log_end = passes.log_start;
  analysis_.doubts.erase(analysis_.doubts.begin() + static_cast<ptrdiff_t>(passes.doubts_start),
                         analysis_.doubts.begin() + static_cast<ptrdiff_t>(passes.doubts_end));
  passes.doubts_end = passes.doubts_start;
}

// Once an op is done with its regions, their guarded entries are facts. Those on open symbols are not: in a loop
// such a symbol stands for a different number in each turn.
void Walk::adopt_requirements(size_t log_start) {
  for (const Requirement& entry : std::span(analysis_.requirements).subspan(log_start)) {
    if (entry.assumed || context_.algebra().is_open(entry.condition)) continue;
    if (!context_.solver().assume(entry.condition)) context_.refuse(entry);
  }
}

void Walk::undo_records(size_t trail_start) {
  for (; trail_.size() > trail_start; trail_.pop_back()) analysis_.values[trail_.back().value] = trail_.back().before;
}

// What is true of a value in both of two passes. It is only reported, never read by a rule.
const Value* Walk::joined(const Value* a, const Value* b, NodeId origin) {
  if (a == b) return a;
  if (a->kind != Value::Kind::tensor || b->kind != Value::Kind::tensor) return context_.unknown();
  const symshape_dtype dtype = a->dtype == b->dtype ? a->dtype : SYMSHAPE_DTYPE_UNKNOWN;
  if (!a->has_rank || !b->has_rank || a->dims.size() != b->dims.size()) return context_.unranked(dtype);
  std::vector<Expr> dims(a->dims.begin(), a->dims.end());
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] == b->dims[axis]) continue;
    const auto [known, is_new] = join_symbols_.try_emplace({origin, dims[axis], b->dims[axis]});
    if (is_new) known->second = context_.open_symbol(origin, {0, INT64_MAX});
    dims[axis] = known->second;
  }
  return context_.tensor(dtype, dims);
}

}  // namespace symshape::core
