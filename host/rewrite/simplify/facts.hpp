// What is known at each point of a model, as its nodes are gone through in order.
//
// An op's condition is a fact only after that op. So every op that stays gets the operands that it had, wherever those
// before it succeed, and the first to fail in the original still fails.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/solver/solver.hpp"
#include "host/rewrite/safe_analysis.hpp"
#include "host/rewrite/simplify/size_builder.hpp"

namespace symshape::host::onnx {

class FactsSoFar {
 public:
  explicit FactsSoFar(const SafeAnalysis& safe);

  core::Algebra& algebra() { return algebra_; }
  core::Solver& solver() { return solver_; }
  [[nodiscard]] const core::Graph& graph() const { return *analysis_.graph; }

  // Learns what the nodes before this one of the main graph require. True if that is anything.
  bool advance_to(core::NodeId node);
  // Whether the node, or the call that it is part of, may fail though those before it succeed.
  [[nodiscard]] bool may_fail(core::NodeId node) const { return may_fail_[graph().nodes[node].number]; }
  // Likewise, and even though all that compute outputs succeed.
  [[nodiscard]] bool is_last_to_enforce(core::NodeId node) const { return is_last_[graph().nodes[node].number]; }

  // kNoValue for a name that the analysis lacks.
  [[nodiscard]] core::ValueId id_of(std::string_view name) const;
  // Null unless it is a tensor.
  [[nodiscard]] const core::Value* tensor(core::ValueId value) const;
  std::optional<Formulas> shape(core::ValueId value);
  // Whether it has a fixed shape with few elements.
  bool is_small(core::ValueId value) { return small_shape(value).has_value(); }
  std::optional<Sizes> sizes(core::ValueId value);
  // The elements of an integer vector.
  std::optional<Formulas> entries(core::ValueId value);

  bool are_equal(core::Expr a, core::Expr b);
  bool is_at_least(core::Expr a, core::Expr b);
  bool is_positive(core::Expr number) { return is_at_least(number, algebra_.constant(1)); }

 private:
  void find_nodes_that_may_fail(const std::vector<bool>& computes_output);
  std::optional<std::vector<int64_t>> small_shape(core::ValueId value);

  const core::Analysis& analysis_;
  core::Algebra algebra_;
  core::Solver solver_;
  std::unordered_map<std::string_view, core::ValueId> ids_;
  std::vector<bool> may_fail_;  // by Node::number
  std::vector<bool> is_last_;
  size_t learnt_ = 0;  // entries of the log
};

}  // namespace symshape::host::onnx
