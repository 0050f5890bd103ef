// Decides by linear arithmetic whether a condition can hold, from those of the facts that bear on it.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/solver/linear_problem.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {
namespace {

// The facts that may stand in a goal's way, nearest first: those that oppose a move that would help the goal, those
// that oppose a move that would mend one of these, and so on. If the goal and all of these have a solution, so have the
// goal and all the facts: take any solution of the facts, and make only the moves that nothing else opposes.
class Obstacles {
 public:
  Obstacles(const Algebra& algebra, const Facts& facts, omega::Allowance& allowance)
      : algebra_(algebra), facts_(facts), allowance_(allowance) {}

  void add_moves(const std::vector<Move>& moves) {
    for (const Move move : moves) {
      const std::span<const Cond> opposing = facts_.opposing(move);
      if (!opposing.empty() && moves_.insert(uint64_t{move.symbol} * 2 + move.up).second) queue_.push_back(opposing);
    }
  }

  // The moves take turns, so that a symbol with many facts does not crowd out the others.
  std::optional<Cond> next() {
    while (first_ < queue_.size()) {
      allowance_.spend(1);
      const std::span<const Cond> opposing = queue_[first_++];
      if (opposing.size() > 1) queue_.push_back(opposing.first(opposing.size() - 1));
      const Cond fact = opposing.back();
      if (facts_.is_retired(fact) || !taken_.insert(fact.id).second) continue;
      allowance_.spend(algebra_.written_size(fact));
      add_moves(helpful_moves(algebra_, fact));
      return fact;
    }
    return std::nullopt;
  }

 private:
  const Algebra& algebra_;
  const Facts& facts_;
  omega::Allowance& allowance_;
  std::vector<std::span<const Cond>> queue_;
  size_t first_ = 0;
  std::unordered_set<uint64_t> moves_;
  std::unordered_set<uint32_t> taken_;
};

}  // namespace

bool Reasoner::refutes(Cond goal) {
  const std::optional<Reason> reason = why_unrefuted(goal);
  if (reason && is_limit(*reason)) ran_out(*reason);
  return !reason;
}

Reason Reasoner::why_unproved(Cond condition) {
  const Cond rest = simplify(condition);
  const std::optional<Reason> limit = limit_reached_;
  const std::optional<Reason> reason = why_unrefuted(algebra_.negate(rest));
  if (reason == Reason::open_outcome) return *reason;
  return limit.value_or(reason.value_or(Reason::nonlinear));
}

std::optional<Reason> Reasoner::why_unrefuted(Cond goal) {
  if (algebra_.kind(goal) == Kind::truth) return goal == kTrue ? std::optional(Reason::open_outcome) : std::nullopt;
  const SymbolId symbol = algebra_.sole_symbol(goal);
  if (symbol < Algebra::kManySymbols && is_free(symbol)) {
    if (const std::optional<bool> holds = holds_somewhere(algebra_, goal, facts_.domain(symbol))) {
      return *holds ? std::optional(Reason::open_outcome) : std::nullopt;
    }
  }
  if (is_quick_) return Reason::linear_steps;
  if (!std::exchange(has_linear_steps_, true)) {
    allowance_.steps = std::min(std::max<int64_t>(allowance_.steps, 0) + kLinearStepsPerQuestion, kMaxLinearSteps);
  }
  if (allowance_.steps < algebra_.written_size(goal)) return Reason::linear_steps;
  try {
    return by_linear_arithmetic(goal);
  } catch (const omega::OutOfSteps&) {
    return Reason::linear_steps;
  } catch (const Unrepresentable&) {
    return Reason::large_numbers;
  }
}

// Most proofs need few facts, so it takes them in growing batches.
std::optional<Reason> Reasoner::by_linear_arithmetic(Cond goal) {
  const std::vector<Move> moves = helpful_moves(algebra_, goal);
  // Such a goal is mostly the next link of a chain, whose far end has no say. Searching it each time would be
  // quadratic. A free symbol can still be reached from an open one, through dormant bounds.
  const bool has_loose_end = algebra_.sole_symbol(goal) == Algebra::kManySymbols && !algebra_.is_open(goal) &&
                             std::any_of(moves.begin(), moves.end(), [&](Move move) { return is_free(move.symbol); });
  Obstacles obstacles(algebra_, facts_, allowance_);
  obstacles.add_moves(moves);
  LinearProblem problem(
      algebra_, [this](Expr e) { return bounds(e); }, allowance_);
  problem.add(goal);

  std::optional<Cond> fact = obstacles.next();
  size_t taken = 0;
  for (size_t batch = kNearbyFacts + moves.size();; batch *= 4) {
    for (; fact && taken < batch; fact = obstacles.next(), ++taken) problem.add(*fact);
    if (!problem.has_solution()) break;
    if (!fact) return problem.has_opaque_part() ? Reason::nonlinear : Reason::open_outcome;
    if (has_loose_end) return Reason::nearby_facts;
  }
  // What took many facts to prove is kept as a lemma, from which the next link of a chain follows at once.
  if (taken > kNearbyFacts / 2 && !algebra_.is_partial(goal)) {
    for (const Move move : moves) facts_.add_lemma(move, algebra_.negate(goal));
  }
  return std::nullopt;
}

}  // namespace symshape::core
