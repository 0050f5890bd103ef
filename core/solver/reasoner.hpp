// The solver's inside. Its methods call one another freely, and are spread over one file for each job.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/algebra/polynomial.hpp"
#include "core/base/limits.hpp"
#include "core/solver/facts.hpp"

namespace symshape::core {

class Reasoner {
 public:
  explicit Reasoner(Algebra& algebra) : algebra_(algebra) {}

  Facts& facts() { return facts_; }
  [[nodiscard]] const Facts& facts() const { return facts_; }
  // Each question from outside gets the same allowance of search.
  void refuel() { fuel_ = kSearchSteps; }

  bool assume(Cond condition);
  Expr simplify(Expr e);
  Interval bounds(Expr e);

 private:
  static constexpr int64_t kLargeExample = 1'000;

  // Counts one level of recursion for as long as it lives.
  class Level {
   public:
    explicit Level(int& depth) : depth_(++depth) {}
    ~Level() { --depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    int& depth_;
  };

  // Assumes a condition for as long as it lives.
  class Supposition {
   public:
    Supposition(Reasoner& reasoner, Cond condition);
    ~Supposition() { facts_.close(mark_); }
    Supposition(const Supposition&) = delete;
    Supposition& operator=(const Supposition&) = delete;
    [[nodiscard]] bool possible() const { return possible_; }

   private:
    Facts& facts_;
    Level level_;
    size_t mark_;
    bool possible_;
  };
  bool may_suppose() { return suppositions_ < kMaxNestedCases && (fuel_ -= kStepsPerCase) > 0; }

  // An answer counts while the facts are those of its epoch.
  struct Memo {
    uint64_t simplified_at = 0;
    uint64_t bounded_at = 0;
    Interval bounds;
    Expr simplified;
    Expr of;
  };
  // In a huge model, expressions that are far apart share a place. The reference lasts until the next call.
  [[gnu::always_inline]] Memo& memo(Expr e) {
    std::vector<Memo>& memos = memos_[suppositions_];
    const size_t place = e.id % kMaxMemos;
    if (place >= memos.size()) memos.resize(std::min(algebra_.count() + algebra_.count() / 2, kMaxMemos));
    if (memos[place].of != e) memos[place] = {0, 0, {}, e, e};
    return memos[place];
  }

  // assume.cpp
  bool assume_simplified(Cond fact);
  std::optional<bool> assume_of_one_symbol(Cond fact);
  std::optional<bool> solve_for_symbol(Expr zero);
  bool replace_symbol(Expr symbol, Expr replacement);
  bool propagate(Expr nonnegative);
  bool bound_monomial(Expr monomial, Interval range);
  bool assume_within(Expr e, Interval range);
  void record(Cond fact, bool relates);

  // simplify.cpp
  Expr simplify_afresh(Expr e);
  Expr with_simplified_operands(Expr e);
  Expr simplify_choice(Expr select);
  Expr simplify_extremum(Expr extremum);
  Expr simplify_broadcast(Expr broadcast);
  bool is_one_only_with(Expr size, Expr other);
  Expr simplify_scale(Expr scale32);

  // rewrite.cpp
  Expr simplify_polynomial(Expr e);
  Expr simplify_quotient(Expr floor_div);
  std::optional<int64_t> known_remainder(Expr dividend, int64_t divisor);
  std::optional<Expr> undo_exact_division(Expr e);
  struct Rewriting {
    Polynomial result;
    bool removes_heaviest;  // of the equation's terms
  };
  std::vector<Rewriting> rewritings(const Polynomial& p);

  // fit.cpp
  Expr simplest_staircase(Expr e);
  Cond simplest_for_one_symbol(Cond condition);

  // decide.cpp
  Cond simplify_condition(Cond condition);
  Cond by_bounds_alone(Cond condition);
  Cond simplify_equality(Cond is_zero);
  Cond simplify_inequality(Cond is_nonnegative);
  Cond simplify_broadcastable(Cond broadcastable);
  Cond simplify_junction(Cond junction);
  Cond by_cases(Cond comparison);
  Cond by_broadcast_cases(Cond comparison, Expr a, Expr b);
  Cond with_symbols_merged(Cond junction);
  bool proves(Cond condition) { return simplify(condition) == kTrue; }

  // bounds.cpp
  struct Scaled {  // factor*part + constant, with `part` as Facts::range wants it
    Expr part;
    int64_t factor;
    int64_t constant;
  };
  Scaled linear_part(Expr e);
  Interval bounds_afresh(Expr e);
  Interval bounds_of_sum(Expr sum);
  Interval bounds_of_product(Expr product);
  Interval bounds_of_broadcast(Expr broadcast);

  // prove.cpp
  bool is_nonnegative(Expr e, int depth = kMaxProofDepth);
  [[nodiscard]] Interval example(Expr e, int64_t near) const;
  bool by_shifting(Expr e);
  bool by_choices(Expr e, int depth);
  bool by_relaxing_floor(Expr e, int depth);
  bool by_relations(Expr e, int depth);

  Algebra& algebra_;
  Facts facts_;
  std::array<std::vector<Memo>, kMaxNestedCases + 1> memos_;  // apart, so that a supposition overwrites none
  int fuel_ = kSearchSteps;
  int depth_ = 0;
  int assume_depth_ = 0;
  int suppositions_ = 0;
};

}  // namespace symshape::core
