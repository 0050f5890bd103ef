// Facts about symbols, and what follows from them. Every answer is sound; many questions stay undecided.
//
// Formulas are taken to be defined: what is proved of `a // b` is true wherever b is not 0.
#pragma once

#include <memory>

#include "core/algebra/algebra.hpp"
#include "core/solver/integer_set.hpp"

namespace symshape::core {

enum class Truth : uint8_t { refuted, proved, undecided };

class Solver {
 public:
  // The algebra must outlive the solver, which adds expressions to it.
  explicit Solver(Algebra& algebra);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  // The range of a symbol that nothing has mentioned yet. It outlasts any scope. The default is all of int64.
  void declare(SymbolId symbol, Interval range);
  // Makes it a fact. False if it contradicts the others, after which the current scope's facts are meaningless.
  [[nodiscard]] bool assume(Cond condition);

  // An expression or condition that is equal to `e` wherever the facts hold.
  Expr simplify(Expr e);
  Truth decide(Cond condition);
  Interval bounds(Expr e);
  // All that is known of this symbol by itself. One that simplifies to others is better asked through bounds().
  [[nodiscard]] const IntegerSet& domain(SymbolId symbol) const;
  // Changes whenever the facts do.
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
