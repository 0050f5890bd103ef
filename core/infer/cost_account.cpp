#include "core/infer/cost_account.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/infer/rules.hpp"

namespace symshape::core {
namespace {

// None unless it is a polynomial of the counter, whose sum is not too long to write.
std::optional<size_t> degree_in(const Algebra& algebra, Expr macs, Expr counter) {
  constexpr size_t kMaxDegree = 4;
  if (algebra.kind(counter) != Kind::symbol) return std::nullopt;
  size_t degree = 0;
  for (const Term& term : algebra.linear(macs).terms) {
    const bool is_product = algebra.kind(term.monomial) == Kind::product;
    size_t power = 0;
    for (const Expr factor : is_product ? algebra.operands(term.monomial) : std::span(&term.monomial, 1)) {
      if (factor == counter) {
        ++power;
      } else if (std::ranges::binary_search(algebra.symbols_in(factor), algebra.sole_symbol(counter))) {
        return std::nullopt;
      }
    }
    degree = std::max(degree, power);
  }
  return degree <= kMaxDegree ? std::optional(degree) : std::nullopt;
}

// Newton's formula: n runs cost the sum over j of C(n, j + 1) times the j-th forward difference at the first run. A
// choice stays outermost, since a cost may be undefined where its region does not run.
Expr cost_of_runs(Algebra& algebra, std::span<const Expr> differences, Expr runs) {
  if (algebra.kind(runs) == Kind::select) {
    const std::span<const Expr> parts = algebra.operands(runs);
    return algebra.select(parts[0], cost_of_runs(algebra, differences, parts[1]),
                          cost_of_runs(algebra, differences, parts[2]));
  }
  const Expr zero = algebra.constant(0);
  Expr total = zero, falling_power = algebra.constant(1);
  int64_t factorial = 1;
  for (int64_t j = 0; j < std::ssize(differences); ++j) {
    falling_power = algebra.multiply(falling_power, algebra.add(runs, -j));
    factorial *= j + 1;
    total = algebra.add(total, algebra.floor_div(algebra.multiply(differences[j], falling_power), factorial));
  }
  return algebra.is_partial(total) ? algebra.select(algebra.less(zero, runs), total, zero) : total;
}

void repeat_charge(Algebra& algebra, Charge& charge, Expr runs) try {
  if (charge.gap == CostGap::none) charge.macs = cost_of_runs(algebra, {&charge.macs, 1}, runs);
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

void CostAccount::set_runs(Expr runs, std::optional<Expr> counter) {
  runs_ = runs;
  counter_ = counter;
}

bool CostAccount::can_sum_over(Expr counter) const {
  return std::ranges::all_of(std::span(charges_).subspan(pass_start_), [&](const Charge& charge) {
    return charge.gap != CostGap::none || degree_in(context_.algebra(), charge.macs, counter);
  });
}

void CostAccount::sum_over_runs(Charge& charge, Expr runs) try {
  Algebra& algebra = context_.algebra();
  // The costs of the first runs, and then their forward differences.
  std::vector<Expr> costs{charge.macs};
  if (const std::optional<size_t> degree = counter_ ? degree_in(algebra, charge.macs, *counter_) : std::nullopt) {
    const Expr first = algebra.constant(context_.analysis().symbols[algebra.sole_symbol(*counter_)].range.lower);
    costs.resize(*degree + 1);
    for (int64_t run = 0; run < std::ssize(costs); ++run)
      costs[run] = algebra.substitute(charge.macs, *counter_, algebra.add(first, run));
  }
  const auto varies = [&](Expr cost) {
    return algebra.is_open(cost) && algebra.symbols_in(cost).back() >= first_symbol_;
  };
  if (std::ranges::any_of(costs, varies)) {
    charge.gap = CostGap::runs_differ;
    return;
  }
  for (size_t order = 1; order < costs.size(); ++order) {
    for (size_t run = costs.size() - 1; run >= order; --run) costs[run] = algebra.subtract(costs[run], costs[run - 1]);
  }
  charge.macs = cost_of_runs(algebra, costs, runs);
} catch (const Unrepresentable&) {
  charge.gap = CostGap::too_large;
}

void CostAccount::settle_pass() {
  const std::optional<Expr> runs = std::exchange(runs_, std::nullopt);
  const int64_t most_runs = runs ? context_.solver().bounds(*runs).upper : INT64_MAX;
  if (most_runs <= 0) void_pass();
  for (Charge& charge : std::span(charges_).subspan(pass_start_)) {
    if (charge.gap != CostGap::none) continue;
    if (!runs) {
      charge.gap = CostGap::runs_unknown;
    } else if (most_runs > 1 || counter_) {
      sum_over_runs(charge, *runs);
    } else {
      repeat_charge(context_.algebra(), charge, *runs);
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
  if (cost_ && context_.solver().bounds(*cost_).upper >= 0) {
    if (*cost_ != context_.algebra().constant(0)) charges_.push_back({node_, CostGap::none, *cost_});
  } else if (cost_ || !context_.analysis().rules->has_no_products(context_.graph().nodes[node_].type)) {
    charges_.push_back({node_, CostGap::unstated});  // a negative cost counts as none
  }
}

void guard_charges(ShapeContext& context, size_t start, Cond condition) {
  Algebra& algebra = context.algebra();
  for (Charge& charge : std::span(context.analysis().charges).subspan(start)) {
    repeat_charge(algebra, charge, algebra.select(condition, algebra.constant(1), algebra.constant(0)));
  }
}

}  // namespace symshape::core
