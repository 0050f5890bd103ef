// Facts about symbols, and what follows from them. Every answer is sound; many questions stay undecided.
//
// Formulas are taken to be defined: what is proved of `a // b` is true wherever b is not 0.
#pragma once

#include <memory>
#include <optional>

#include "core/algebra/algebra.hpp"
#include "core/solver/integer_set.hpp"
#include "core/solver/reason.hpp"

namespace symshape::core {

enum class Truth : uint8_t { refuted, proved, undecided };

// A quick solver supposes no cases and leaves out linear arithmetic, so it decides fewer questions.
enum class Effort : uint8_t { full, quick };

class Solver {
 public:
  // The algebra must outlive the solver, which adds expressions to it.
  explicit Solver(Algebra& algebra, Effort effort = Effort::full);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  // The range of a symbol that nothing has mentioned yet. It outlasts any scope. The default is all of int64.
  void declare(SymbolId symbol, Interval range);
  // Puts a symbol that nothing has mentioned yet between formulas of older ones. Unlike two calls of assume, this
  // costs no proof and no cached answer, and so takes it as known that lower <= upper. False as for assume.
  [[nodiscard]] bool confine(Expr symbol, std::optional<Expr> lower, std::optional<Expr> upper);
  // Makes it a fact. False if it contradicts the others, after which the current scope's facts are meaningless.
  [[nodiscard]] bool assume(Cond condition);

  // An expression or condition that is equal to `e` wherever the facts hold.
  Expr simplify(Expr e);
  Truth decide(Cond condition);
  Interval bounds(Expr e);
  // Of a condition that is not proved. Reason::open_outcome says that some sizes meet the facts and fail it.
  Reason why_unproved(Cond condition);
  // Of an undecided one. Reason::open_outcome says that both outcomes are possible.
  Reason why_undecided(Cond condition);
  // The limit, if any, that cut short the search for a simpler form.
  std::optional<Reason> limit_on_simplifying(Expr e);
  // All that is known of this symbol by itself. One that simplifies to others is better asked through bounds().
  [[nodiscard]] const IntegerSet& domain(SymbolId symbol) const;
  // Changes whenever the answer to a question that has been asked may.
  [[nodiscard]] uint64_t epoch() const;

  // Facts that are assumed while a Scope lives end with it.
  class Scope {
   public:
    explicit Scope(Solver& solver);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Solver& solver_;
    size_t mark_;
  };

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace symshape::core
