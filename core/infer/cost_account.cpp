#include "core/infer/cost_account.hpp"

#include <algorithm>
#include <utility>

#include "core/infer/rules.hpp"

namespace symshape::core {
namespace {

// A choice stays outermost, since a cost may be undefined where its region does not run.
Expr cost_of_runs(Algebra& algebra, Expr macs, Expr runs) {
  if (algebra.kind(runs) == Kind::select) {
    const std::span<const Expr> parts = algebra.operands(runs);
    return algebra.select(parts[0], cost_of_runs(algebra, macs, parts[1]), cost_of_runs(algebra, macs, parts[2]));
  }
  const Expr total = algebra.multiply(macs, runs), zero = algebra.constant(0);
  return algebra.is_partial(total) ? algebra.select(algebra.less(zero, runs), total, zero) : total;
}

void repeat_charge(Algebra& algebra, Charge& charge, Expr runs) try {
  if (charge.gap == CostGap::none) charge.macs = cost_of_runs(algebra, charge.macs, runs);
} catch (const Unrepresentable&) {
  charge.gap = CostGap::too_large;
}

}  // namespace

CostAccount::CostAccount(ShapeContext& context, NodeId node)
    : context_(context),
      charges_(context.analysis().charges),
      node_(node),
      start_(charges_.size()),
      pass_start_(start_),
      first_symbol_(context.analysis().symbols.size()) {}

void CostAccount::begin_pass(bool replaces_latest) {
  if (replaces_latest) void_pass();
  settle_pass();
  has_passed_ = true;
}

bool CostAccount::pass_mentions(std::span<const SymbolId> symbols) const {
  return std::ranges::any_of(std::span(charges_).subspan(pass_start_), [&](const Charge& charge) {
    if (charge.gap != CostGap::none) return false;
    const std::vector<SymbolId> mentioned = context_.algebra().symbols_in(charge.macs);
    return std::ranges::find_first_of(mentioned, symbols) != mentioned.end();
  });
}

void CostAccount::settle_pass() {
  Algebra& algebra = context_.algebra();
  const std::optional<Expr> runs = std::exchange(runs_, std::nullopt);
  const int64_t most_runs = runs ? context_.solver().bounds(*runs).upper : INT64_MAX;
  if (most_runs <= 0) void_pass();
  for (Charge& charge : std::span(charges_).subspan(pass_start_)) {
    if (charge.gap != CostGap::none) continue;
    if (!runs) {
      charge.gap = CostGap::runs_unknown;
    } else if (most_runs > 1 && algebra.is_open(charge.macs) &&
               algebra.symbols_in(charge.macs).back() >= first_symbol_) {
      charge.gap = CostGap::runs_differ;
    } else {
      repeat_charge(algebra, charge, *runs);
    }
  }
  pass_start_ = charges_.size();
}

void CostAccount::leave_regions_uncounted(NodeId node) {
  const Graph& graph = context_.graph();
  for (const RegionId region : graph.nodes[node].regions) {
    for (const NodeId inner : graph.regions[region].nodes) {
      if (!context_.analysis().rules->has_no_products(graph.nodes[inner].type))
        charges_.push_back({inner, CostGap::runs_unknown});
      leave_regions_uncounted(inner);
    }
  }
}

void CostAccount::close(bool is_followed) {
  if (is_followed && has_passed_) {
    settle_pass();
  } else {
    charges_.resize(start_);
    leave_regions_uncounted(node_);
  }
  if (cost_) {
    if (*cost_ != context_.algebra().constant(0)) charges_.push_back({node_, CostGap::none, *cost_});
  } else if (!context_.analysis().rules->has_no_products(context_.graph().nodes[node_].type)) {
    charges_.push_back({node_, CostGap::unstated});
  }
}

void guard_charges(ShapeContext& context, size_t start, Cond condition) {
  Algebra& algebra = context.algebra();
  for (Charge& charge : std::span(context.analysis().charges).subspan(start)) {
    repeat_charge(algebra, charge, algebra.select(condition, algebra.constant(1), algebra.constant(0)));
  }
}

}  // namespace symshape::core
