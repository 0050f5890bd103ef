// Decides by linear arithmetic whether a condition can hold, from those of the facts that bear on it.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/solver/example.hpp"
#include "core/solver/linear_problem.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {
namespace {

// The facts that may stand in a goal's way, nearest first: those that oppose a move that would help the goal, those
// that oppose a move that would mend one of these, and so on. If the goal and all of these have a solution, so have the
// goal and all the facts: take any solution of the facts, and make only the moves that nothing else opposes.
//
// Plain comparisons are cheap however many they are. Only so many of the other facts are taken, since their cases
// multiply.
class Obstacles {
 public:
  Obstacles(const Algebra& algebra, const Facts& facts, omega::Allowance& allowance, bool is_thorough)
      : algebra_(algebra), facts_(facts), allowance_(allowance), is_thorough_(is_thorough) {}

  // Why some fact was left out, if one was.
  [[nodiscard]] std::optional<Reason> omission() const { return omission_; }

  void add_moves(const std::vector<Move>& moves) {
    for (const Move move : moves) {
      const std::span<const Cond> opposing = facts_.opposing(move);
      if (opposing.empty() || !moves_.insert(uint64_t{move.symbol} * 2 + move.up).second) continue;
      queue_.push_back(opposing);
      // As a length is that many caches must each match. They seldom say more together than one by one.
      if (opposing.size() > kNearbyFacts) is_thorough_ = false;
    }
  }

  // The moves take turns, so that a symbol with many facts does not crowd out the others.
  std::optional<Cond> next() {
    while (first_ < queue_.size()) {
      allowance_.spend(1);
      const std::span<const Cond> opposing = queue_[first_++];
      const Cond fact = opposing.back();
      const bool is_wanted = !facts_.is_retired(fact) && !taken_.contains(fact.id) && admits(fact);
      if (opposing.size() > 1 && passed_over_ < kNearbyFacts * moves_.size()) {
        queue_.push_back(opposing.first(opposing.size() - 1));
      }
      if (!is_wanted) continue;
      taken_.insert(fact.id);
      allowance_.spend(algebra_.written_size(fact));
      add_moves(helpful_moves(algebra_, fact));
      return fact;
    }
    return std::nullopt;
  }

 private:
  bool admits(Cond fact) {
    const Kind kind = algebra_.kind(fact);
    const bool is_comparison = kind == Kind::is_zero || kind == Kind::is_nonnegative;
    if (is_comparison && is_plain(algebra_.operands(fact)[0])) return true;
    const bool has_room = with_cases_ < (is_thorough_ ? kMaxFactsWithCases : is_comparison ? kFewFactsWithCases : 0);
    if (has_room && is_piecewise_linear(algebra_, fact)) {
      ++with_cases_;
      return true;
    }
    ++passed_over_;
    omission_ = std::max(omission_.value_or(Reason::nonlinear), has_room ? Reason::nonlinear : Reason::nearby_facts);
    return false;
  }

  [[nodiscard]] bool is_plain(Expr e) const {
    const Kind kind = algebra_.kind(e);
    const std::span<const Expr> parts = algebra_.operands(e);
    return kind != Kind::min && kind != Kind::max && kind != Kind::select && kind != Kind::broadcast &&
           (kind == Kind::product ||
            std::all_of(parts.begin(), parts.end(), [&](Expr part) { return is_plain(part); }));
  }

  const Algebra& algebra_;
  const Facts& facts_;
  omega::Allowance& allowance_;
  bool is_thorough_;
  size_t with_cases_ = 0;
  size_t passed_over_ = 0;
  std::optional<Reason> omission_;
  std::vector<std::span<const Cond>> queue_;
  size_t first_ = 0;
  std::unordered_set<uint64_t> moves_;
  std::unordered_set<uint32_t> taken_;
};

}  // namespace

bool Reasoner::seems_possible(Expr e, Interval wanted) const {
  return has_example(algebra_, facts_, e, wanted, is_thorough_on(e) ? Heed::most_facts : Heed::comparisons);
}

bool Reasoner::refutes(Cond goal) { return !seems_possible(goal, {1, 1}) && refutes_linearly(goal); }

bool Reasoner::refutes_linearly(Cond goal) {
  const std::optional<Reason> reason = why_unrefuted(goal);
  if (reason && is_limit(*reason)) ran_out(*reason);
  return !reason;
}

Reason Reasoner::why_unproved(Cond condition) {
  const Cond rest = simplify(condition);
  const std::optional<Reason> limit = limit_reached_;
  if (has_example(algebra_, facts_, algebra_.negate(rest), {1, 1}, Heed::all_facts)) return Reason::open_outcome;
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
  if (!std::exchange(has_saved_steps_, true)) {
    saved_.steps = std::min(std::max<int64_t>(saved_.steps, 0) + kLinearStepsSaved, kMaxLinearSteps);
  }
  // The effort goes where it buys a sure answer: not to opaque parts, and not to each case of a proof.
  const bool is_sure = suppositions_ == 0 && is_piecewise_linear(algebra_, goal);
  omega::Allowance& allowance = is_sure ? saved_ : share_;
  std::optional<Reason> reason = Reason::linear_steps;
  try {
    if (allowance.steps > algebra_.written_size(goal))
      reason = by_linear_arithmetic(goal, allowance, is_sure && is_thorough_on(goal));
  } catch (const omega::OutOfSteps&) {
    // That is the reason.
  } catch (const Unrepresentable&) {
    reason = Reason::large_numbers;
  }
  return is_sure || !reason || !is_limit(*reason) ? reason : Reason::nonlinear;
}

// Most proofs need few facts, so it takes them in growing batches.
std::optional<Reason> Reasoner::by_linear_arithmetic(Cond goal, omega::Allowance& allowance, bool is_thorough) {
  const std::vector<Move> moves = helpful_moves(algebra_, goal);
  // Such a goal is mostly the next link of a chain, whose far end has no say. Searching it each time would be
  // quadratic. A free symbol can still be reached from an open one, through dormant bounds.
  const bool has_loose_end = algebra_.sole_symbol(goal) == Algebra::kManySymbols && !algebra_.is_open(goal) &&
                             std::any_of(moves.begin(), moves.end(), [&](Move move) { return is_free(move.symbol); });
  Obstacles obstacles(algebra_, facts_, allowance, is_thorough);
  obstacles.add_moves(moves);
  LinearProblem problem(
      algebra_, [this](Expr e) { return bounds(e); }, allowance);
  problem.add(goal);

  std::optional<Cond> fact = obstacles.next();
  size_t taken = 0;
  for (size_t batch = kNearbyFacts + moves.size();; batch *= 4) {
    for (; fact && taken < batch; fact = obstacles.next(), ++taken) problem.add(*fact);
    if (!problem.has_solution()) break;
    if (!fact)
      return obstacles.omission().value_or(problem.has_opaque_part() ? Reason::nonlinear : Reason::open_outcome);
    if (has_loose_end) return Reason::nearby_facts;
  }
  // What took many facts to prove is kept as a lemma, from which the next link of a chain follows at once.
  if (taken > kNearbyFacts / 2 && !algebra_.is_partial(goal)) {
    for (const Move move : moves) facts_.add_lemma(move, algebra_.negate(goal));
  }
  return std::nullopt;
}

}  // namespace symshape::core
