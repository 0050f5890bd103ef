// Turns what rules state of costs into Analysis::charges. Only a walk with Options::counts_costs keeps accounts.
//
// A charge is for a whole run of the region that is being walked. When a pass over a region ends, its charges are
// multiplied by the runs that the pass stands for, and so become charges of the region around it.
#pragma once

#include <optional>

#include "core/infer/context.hpp"

namespace symshape::core {

// Of one call of a rule.
class CostAccount {
 public:
  CostAccount(ShapeContext& context, NodeId node);

  void set_cost(Expr macs) { cost_ = macs; }
  void begin_pass(bool replaces_latest);
  // The latest pass's region cannot run.
  void void_pass() { charges_.resize(pass_start_); }
  // `counter` numbers the runs, from its least value up.
  void set_runs(Expr runs, std::optional<Expr> counter);
  // Whether each cost in the latest pass is a polynomial of this symbol.
  [[nodiscard]] bool can_sum_over(Expr counter) const;
  // `is_followed` is false if the rule left the op open.
  void close(bool is_followed);

 private:
  void settle_pass();
  void sum_over_runs(Charge& charge, Expr runs);
  void leave_regions_uncounted(NodeId node);

  ShapeContext& context_;
  std::vector<Charge>& charges_;
  NodeId node_;
  size_t start_;
  size_t pass_start_;
  size_t first_symbol_;  // later ones may stand for another number in each run of a region
  bool has_passed_ = false;
  std::optional<Expr> cost_;
  std::optional<Expr> runs_;  // of the latest pass
  std::optional<Expr> counter_;
};

// Makes the charges from `start` on count only where the condition holds.
void guard_charges(ShapeContext& context, size_t start, Cond condition);

}  // namespace symshape::core
