#include "core/infer/advice.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

std::string range_advice(const Analysis& analysis, const Clause& clause, SymbolId symbol, Interval valid) {
  const Interval allowed = analysis.symbols[symbol].range;
  const std::string lower = std::to_string(valid.lower);
  const std::string upper = std::to_string(valid.upper);
  if (valid.is_point()) {
    const NodeId cause = analysis.requirements[clause.requirements.back()].node;
    return analysis.symbol_names[symbol] + " is fixed at " + lower + " by " + node_label(*analysis.graph, cause, false);
  }
  if (valid.upper == allowed.upper) return "at least " + lower;
  return valid.lower == allowed.lower ? "at most " + upper : "from " + lower + " to " + upper;
}

// The longest run of the set that ends near its top: of multiples if there is one, with the smallest step.
std::string residue_advice(const Algebra& algebra, Cond condition, const IntegerSet& valid, Interval allowed) {
  const int64_t period = valid.period();
  if (!valid.hull().has_lower()) return "";
  std::optional<IntegerSet::Run> best;
  for (const IntegerSet::Run run : valid.runs()) {
    const bool reaches_top = Wide{run.last} + period > valid.hull().upper && Wide{run.last} - run.first >= 2 * period;
    if (reaches_top && !best) best = run;
  }
  if (!best) return "";
  for (int64_t step = 2; step <= period; ++step) {
    if (period % step != 0) continue;
    const int64_t residue = floor_remainder(best->first, step);
    const auto is_valid = [&](IntegerSet::Run run) {
      return constant_truth(algebra, condition, IntegerSet(step, {run})) == true;
    };
    IntegerSet::Run run = *best;
    if (!is_valid(run)) continue;
    while (Wide{run.first} - step >= allowed.lower && run.first > best->first - period &&
           valid.contains(run.first - step)) {
      run.first -= step;
    }
    while (Wide{run.last} + step <= allowed.upper && valid.contains(run.last + step)) run.last += step;
    std::string text = "any multiple of " + std::to_string(step);
    if (residue != 0) text += " plus " + std::to_string(residue);
    if (Wide{run.first} - step >= allowed.lower) text += " from " + std::to_string(run.first);
    if (valid.hull().has_upper() && Wide{run.last} + step <= allowed.upper)
      text += " up to " + std::to_string(run.last);
    return text;
  }
  return "";
}

int64_t common_period(const Algebra& algebra, Expr e) {
  int64_t period = 1;
  for (const Expr operand : algebra.operands(e)) {
    period = std::min(std::lcm(period, common_period(algebra, operand)), kMaxPeriod + 1);
  }
  return std::min(period * std::min(algebra.constant_divisor(e).value_or(1), kMaxPeriod + 1), kMaxPeriod + 1);
}

// For a clause on several sizes: tries making them all multiples of its divisors.
std::string multiples_advice(Analysis& analysis, Solver& solver, Cond condition) {
  Algebra& algebra = analysis.algebra;
  const int64_t step = common_period(algebra, condition);
  if (step == 1 || step > kMaxPeriod) return "";
  // Most clauses fail at the first multiples, which is far quicker to see than a failed proof.
  Cond at_first = condition;
  for (const SymbolId id : algebra.symbols_in(condition)) {
    const Symbol& symbol = analysis.symbols[id];
    const Expr least = algebra.constant(std::max<int64_t>(solver.bounds(symbol.expr).lower, 0));
    const Expr first = algebra.multiply(algebra.floor_div(algebra.add(least, step - 1), step), step);
    at_first = algebra.substitute(at_first, symbol.expr, first);
  }
  if (at_first == kFalse) return "";

  const Solver::Scope scope(solver);
  std::string names;
  for (const SymbolId id : algebra.symbols_in(condition)) {
    const Expr remainder = algebra.mod(analysis.symbols[id].expr, algebra.constant(step));
    if (!solver.assume(algebra.is_zero(remainder))) return "";
    names += (names.empty() ? "" : " and ") + analysis.symbol_names[id];
  }
  return solver.decide(condition) == Truth::proved ? "any multiple of " + std::to_string(step) + " for " + names : "";
}

}  // namespace

std::string advice_for(Analysis& analysis, Solver& solver, const Clause& clause, bool stands_alone) try {
  const SymbolId symbol = analysis.algebra.sole_symbol(clause.condition);
  std::optional<IntegerSet> valid;
  if (symbol < Algebra::kManySymbols) {
    valid = members_where(analysis.algebra, clause.condition, IntegerSet(analysis.symbols[symbol].range));
  }
  if (valid && valid->period() == 1 && valid->runs().size() == 1)
    return range_advice(analysis, clause, symbol, valid->hull());
  if (!stands_alone) return "";
  const std::string sizes =
      valid ? residue_advice(analysis.algebra, clause.condition, *valid, analysis.symbols[symbol].range)
            : multiples_advice(analysis, solver, clause.condition);
  return sizes.empty() ? "" : sizes + " works";
} catch (const Unrepresentable&) {
  return "";
}

}  // namespace symshape::core
