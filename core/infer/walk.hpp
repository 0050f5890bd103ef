// Visits the ops in order and asks each one's rule for its results.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/infer/aliases.hpp"
#include "core/infer/context.hpp"
#include "core/infer/cost_account.hpp"
#include "core/infer/inputs.hpp"
#include "core/infer/provenance.hpp"
#include "core/infer/repeated_calls.hpp"
#include "core/infer/rules.hpp"
#include "core/infer/trace.hpp"

namespace symshape::core {

// What one op has done with its regions so far.
struct Passes {
  size_t log_start = 0;  // the latest pass's entries
  size_t log_end = 0;
  size_t doubts_start = 0;
  size_t doubts_end = 0;
  size_t trail_start = 0;
  bool yields_data = false;                               // data has a say in the elements of some yield
  bool has_data_sizes = false;                            // some yield mentions a symbol that the data decides
  std::vector<Cond> open_needs;                           // what those entries ask of open symbols, without the guard
  std::unordered_map<size_t, DerivationId> of_arguments;  // for the next pass, by position
  std::vector<DerivationId> of_yields;                    // in the latest
  std::optional<Requirement> first_refusal;               // why a region could not run
  CostAccount* account = nullptr;                         // while its rule runs, if costs are counted
};

struct RegionOutcome {
  bool can_run = false;
  std::span<const Value* const> yields;
  Cond needs = kFalse;
};

// Thrown instead of another pass over a region, once loops have used up the model's allowance of work.
struct OutOfPasses : std::exception {};

class Walk {
 public:
  Walk(ShapeContext& context, NamedDims named_dims, Trace trace);

  // Fills in Analysis::values, with a null for each value that was never reached.
  void run();

  // What an op would give as this result, if it had these operands.
  const Value* result_from(const std::unordered_map<ValueId, const Value*>& operands, NodeId id, ValueId result);

  // For the host side of the ABI.
  ShapeContext& context() { return context_; }
  // Never 0, and tells one call of a rule from the others, in this walk and in any other.
  uint32_t next_call_tag() { return ++call_tag_ != 0 ? call_tag_ : ++call_tag_; }
  // What is allocated here lasts until the current rule returns.
  Arena& scratch() { return scratch_; }
  Provenance& provenance() { return provenance_; }
  RepeatedCalls& repeated_calls() { return repeated_calls_; }
  void add_view(ValueId view, ValueId of);
  RegionOutcome infer_region(Site& site, Passes& passes, RegionId region, Cond guard,
                             std::span<const Value* const> arguments, bool retry);

 private:
  struct Recorded {
    ValueId value;
    const Value* before;
  };

  void visit(NodeId id);
  const Value* read(ValueId id);
  // cases.cpp
  void apply_by_cases(Site& site, std::span<const Value*> results, Passes& passes);
  std::optional<Requirement> apply_in_case(Site& site, Cond choice, bool holds, std::span<const Value*> results,
                                           Passes& passes);
  std::span<const Value* const> operands_in_case(std::span<const Value* const> operands, Cond choice, bool holds);

  void apply_rule_with_account(Site& site, std::span<const Value*> results, Passes& passes);
  bool follow_rule(Site& site, std::span<const Value*> results, Passes& passes);
  void stand_in(NodeId id, bool is_first_visit, std::span<const Value*> results);
  void leave_open(const Site& site, Cause cause);
  void doubt_once(const Site& site, Cause cause, std::string_view what);
  void doubt_if_empty(const Site& site, ValueId id, const Value& value);
  RegionOutcome pass_over(Site& site, Passes& passes, RegionId region, Cond guard,
                          std::span<const Value* const> arguments, bool retry);
  void adopt_requirements(size_t log_start);
  void forget_latest_pass(Passes& passes);
  Cond guard_entries(Passes& passes, Cond guard);

  void define(ValueId id, const Value* value, bool assumed);
  void undo_records(size_t trail_start);
  const Value* joined(const Value* a, const Value* b, NodeId origin);

  ShapeContext& context_;
  Analysis& analysis_;
  const Graph& graph_;
  const Rules& rules_;
  NamedDims named_dims_;
  Trace trace_;  // may be empty
  Arena scratch_;
  uint32_t call_tag_;

  // In a region, `current_` is what this pass found and Analysis::values is what holds in every pass.
  std::vector<const Value*> current_;
  Provenance provenance_;
  Aliases aliases_;
  RepeatedCalls repeated_calls_;
  std::set<std::pair<ValueId, ValueId>> views_in_regions_;  // each pass states them again
  int case_depth_ = 0;
  std::vector<Recorded> trail_;
  std::map<std::tuple<NodeId, Expr, Expr>, Expr> join_symbols_;  // sizes that change alike share a symbol

  std::vector<bool> visited_;  // by NodeId
  std::vector<bool> is_left_open_;
  std::vector<bool> region_visited_;
  std::vector<uint32_t> missing_index_;  // by OpTypeId: 1 + its place in Analysis::missing_rules
  int64_t visits_left_;
  std::unordered_set<OpTypeId> given_up_;  // of ops that have run out of passes; later ones are not even begun
  uint64_t assumed_values_ = 0;
  bool on_assumed_path_ = false;
  Cause pass_doubt_ = Cause::none;  // the gravest that holds at all sizes, so far in this pass
  NodeId enclosing_ = kNoNode;
  std::vector<bool> is_checked_for_zero_;  // by size; what holds outside any region holds from then on
  const Value* latest_checked_for_zero_ = nullptr;
};

}  // namespace symshape::core
