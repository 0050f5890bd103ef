// What one run of a model costs: its multiply-accumulates, and the bytes of its weights, inputs and outputs.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/plan/plan.hpp"
#include "core/queries/evaluator.hpp"

namespace symshape::core {

struct OpTypeCost {
  OpTypeId type;
  size_t count;  // of the ops that were counted
  Expr macs;
  std::optional<double> share{};  // of all that was counted, at Costs::sample
};

// The ops of one type that are left out for one reason.
struct Uncounted {
  OpTypeId type;
  CostGap gap;
  NodeId first;
  size_t count;
};

struct Costs {
  explicit Costs(std::unique_ptr<const Analysis> counted) : analysis(std::move(counted)), algebra(analysis->algebra) {}

  std::unique_ptr<const Analysis> analysis;  // inferred again, with costs
  Algebra algebra;                           // a copy of its own, which holds the formulas below

  // None stands for a formula that overflows, or for bytes that are unknown.
  std::optional<Expr> macs;
  std::optional<int64_t> weight_bytes;
  std::optional<Expr> io_bytes;
  std::vector<std::optional<Expr>> input_bytes;   // by Graph::inputs
  std::vector<std::optional<Expr>> output_bytes;  // by Graph::outputs
  Interval macs_range;                            // over the stated sizes; not always the tightest

  std::vector<OpTypeCost> op_types;  // the costliest first, where shares are known
  std::vector<Uncounted> uncounted;
  std::vector<SymbolId> open_sizes;  // that the formulas mention
  // The input sizes that the shares were taken at, where they depend on them. Open sizes are at their greatest.
  std::vector<std::pair<SymbolId, int64_t>> sample;
  std::vector<std::string> caveats;  // why what was counted might be wrong; safe to print

  // Whether `macs` is the whole count, and the inputs decide it.
  [[nodiscard]] bool is_exact() const {
    return macs && !algebra.is_open(*macs) && uncounted.empty() && caveats.empty();
  }
};

// As formulas of the input sizes. These throw Error.
std::unique_ptr<const Costs> costs(const Analysis& analysis);
// At a request that `check` has not refused.
std::unique_ptr<const Costs> costs(const Analysis& analysis, std::span<const InputView> request);

}  // namespace symshape::core
