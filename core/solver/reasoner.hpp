// The solver's inside: a rewriting simplifier for integer formulas under a growing set of facts. A condition is decided
// by simplifying it to true or false, so every question is a call of simplify() or bounds().
//
// Terms
//   atom, monomial  A formula is a polynomial over atoms (algebra.hpp). A monomial is an atom or a product of atoms.
//   fact            A condition that was assumed. Facts keeps each in the forms that follow.
//   domain          The values that one symbol may take by itself, as ranges and residues.
//   replacement     A formula that an equation makes a symbol equal to. The symbol's facts are then *retired*, and
//                   assumed anew of the replacement.
//   relation        A fact that no domain can express. A symbol in none is *free*: each member of its domain is
//                   possible, whatever the others are.
//   dormant         Of a relation such as u <= n that only bounds a new symbol u, and so says nothing of n.
//   supposition     A fact that is assumed for the length of one case of a proof.
//   epoch           Names a state of the facts. Answers are cached under it.
//
// Methods, from the cheapest on. Each runs only where those before it have not settled the matter.
//   bounds.cpp      Interval arithmetic.
//   one_symbol.cpp  Exact answers for one symbol, by walking the linear pieces of each residue class.
//   simplify.cpp    Rewriting from the leaves up, with decide.cpp for conditions, rewrite.cpp for equations and
//                   divisibility, identities.cpp for sums of min and max, and fit.cpp for sums of floors.
//   example.cpp     A few plain sizes, which mostly show that there is nothing to prove.
//   refute.cpp      Linear arithmetic over the integers (linear_problem.hpp, omega.hpp). Given the steps, it is
//   complete
//                   for sums, floors by constants, min, max, broadcast and choices, under facts of the same kind.
//   prove.cpp       For products and symbolic divisors, a shallow search through lemmas. Nothing is complete there.
//   assume.cpp      Turns a new fact into the forms above, and propagates bounds from it.
//
// Invariants. Those that are cheap to test are asserted, in debug and sanitized builds.
//   1. Soundness: wherever the facts hold and a formula is defined, its simplified form is defined and equal to it, and
//      within its bounds. A limit that runs out loses precision, never this. core/tests holds it against enumeration
//      and against Z3.
//   2. A condition simplifies to a condition and a number to a number, within the limit on a formula's size.
//   3. A symbol is replaced once, and by a formula that does not mention it. No domain is empty.
//   4. Scopes nest, and closing one restores the facts and the epoch exactly. No answer that rests on a scope's facts
//      is cached under an epoch that outlives it.
//   5. A question leaves the facts' meaning as it was, and ends with no supposition or recursion under way.
//   6. Work is bounded by limits.hpp. The limit that cut a question short is cached with its answer.
//
// Sources: W. Pugh, "The Omega test" (1991); L. Wos, G. Robinson and D. Carson, "Efficiency and completeness of the set
// of support strategy in theorem proving" (1965), for the choice of facts; R. Moore, "Interval Analysis" (1966).
#pragma once

#include <array>
#include <cassert>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/algebra/polynomial.hpp"
#include "core/base/limits.hpp"
#include "core/solver/facts.hpp"
#include "core/solver/omega.hpp"
#include "core/solver/reason.hpp"

namespace symshape::core {

class Reasoner {
 public:
  explicit Reasoner(Algebra& algebra, bool is_quick = false) : algebra_(algebra), is_quick_(is_quick) {}

  Algebra& algebra() { return algebra_; }
  Facts& facts() { return facts_; }
  [[nodiscard]] const Facts& facts() const { return facts_; }
  // Each question from outside gets the same allowance of search.
  void begin_question() {
    assert(depth_ == 0 && assume_depth_ == 0 && suppositions_ == 0);
    steps_ = kSearchSteps;
    share_.steps = kLinearStepsPerQuestion;
    has_saved_steps_ = false;
    limit_reached_.reset();
  }
  [[nodiscard]] std::optional<Reason> limit_reached() const { return limit_reached_; }

  bool assume(Cond condition);
  Expr simplify(Expr e);
  Interval bounds(Expr e);
  bool confine(Expr symbol, std::optional<Expr> lower, std::optional<Expr> upper);
  Reason why_unproved(Cond condition);

 private:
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
  bool may_suppose() { return !is_quick_ && suppositions_ < kMaxNestedCases && spend(kStepsPerCase); }

  void ran_out(Reason limit) { limit_reached_ = limit_reached_.value_or(limit); }
  // False if the question's steps are used up.
  bool spend(int steps = 1) {
    steps_ -= steps;
    if (steps_ < 0) ran_out(Reason::search_steps);
    return steps_ >= 0;
  }
  [[nodiscard]] bool is_free(SymbolId symbol) const {
    return !facts_.is_related(symbol) && !facts_.replacement(symbol);
  }

  // An answer counts while the facts are those of its epoch.
  struct Memo {
    uint64_t simplified_at = 0;
    uint64_t bounded_at = 0;
    Interval bounds;
    Expr simplified;
    Expr of;
    std::optional<Reason> limit{};  // that was reached in simplifying it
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
  bool is_unknown_bound(Cond condition);
  bool assume_simplified(Cond fact);
  std::optional<bool> assume_of_one_symbol(Cond fact);
  std::optional<bool> solve_for_symbol(Expr zero);
  bool replace_symbol(Expr symbol, Expr replacement);
  bool propagate(Expr nonnegative);
  bool bound_monomial(Expr monomial, Interval range);
  bool assume_within(Expr e, Interval range);
  void record(Cond fact, bool relates);
  void record_range(Cond comparison);
  void wake(SymbolId symbol);

  // simplify.cpp
  Expr simplify_afresh(Expr e);
  Expr with_simplified_operands(Expr e);
  Expr simplify_choice(Expr select);
  bool may_compare_operands(Expr e);
  Expr simplify_extremum(Expr extremum);
  Expr simplify_broadcast(Expr broadcast);
  bool is_one_only_with(Expr size, Expr other);

  // rewrite.cpp
  Expr simplify_polynomial(Expr e);
  Expr simplify_quotient(Expr floor_div);
  bool is_multiple_by_equations(Expr dividend, int64_t divisor);
  std::optional<int64_t> known_remainder(Expr dividend, int64_t divisor);
  std::optional<Expr> undo_exact_division(Expr e);
  struct Rewriting {
    Polynomial result;
    bool removes_heaviest;  // of the equation's terms
  };
  std::vector<Rewriting> rewritings(const Polynomial& p);

  // identities.cpp
  struct Hinged;
  Hinged as_hinges(Term term);
  std::optional<Expr> from_hinges(const Hinged& sum);
  Expr with_pieces_joined(Expr sum);

  // fit.cpp
  Expr simplest_staircase(Expr e);
  Cond simplest_for_one_symbol(Cond condition);

  // decide.cpp
  Cond simplify_condition(Cond condition);
  Cond by_bounds_alone(Cond condition);
  const Factors& factors_of(Expr e);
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
  Interval bounds_of_symbol(SymbolId symbol);
  Interval bounds_of_sum(Expr sum);
  Interval bounds_of_product(Expr product);
  Interval bounds_of_broadcast(Expr broadcast);

  // refute.cpp
  // Facts with cases are weighed only for a question about the inputs, and not again in each case of its proof.
  [[nodiscard]] bool is_thorough_on(Expr e) const { return suppositions_ == 0 && !algebra_.is_open(e); }
  // Whether an example shows that linear arithmetic would not rule these values out.
  [[nodiscard]] bool seems_possible(Expr e, Interval wanted) const;
  bool refutes(Cond goal);
  bool refutes_linearly(Cond goal);
  // Nothing if the goal cannot hold.
  std::optional<Reason> why_unrefuted(Cond goal);
  std::optional<Reason> by_linear_arithmetic(Cond goal, omega::Allowance& allowance, bool is_thorough);

  // prove.cpp
  bool is_nonnegative(Expr e, int depth = kMaxProofDepth);
  bool by_shifting(Expr e);
  bool by_choices(Expr e, int depth);
  bool by_relaxing_floor(Expr e, int depth);
  bool by_relations(Expr e, int depth);

  Algebra& algebra_;
  bool is_quick_;
  Facts facts_;
  std::array<std::vector<Memo>, kMaxNestedCases + 1> memos_;  // apart, so that a supposition overwrites none
  std::unordered_map<uint32_t, Factors> factors_;             // by formula; they rest on no fact
  int steps_ = kSearchSteps;
  omega::Allowance share_{kLinearStepsPerQuestion};
  omega::Allowance saved_{kFirstLinearSteps};
  bool has_saved_steps_ = false;  // whether this question has added to saved_
  std::optional<Reason> limit_reached_;
  int depth_ = 0;
  int assume_depth_ = 0;
  int suppositions_ = 0;
};

}  // namespace symshape::core
