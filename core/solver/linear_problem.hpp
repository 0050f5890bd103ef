// Conditions as linear constraints on integers, and the search for a solution.
//
// Each monomial becomes a variable. A floor division by a constant is defined by a pair of inequalities, and a min,
// max, broadcast or choice by cases. Any other is *opaque*: it is known only by its bounds, so that a contradiction is
// still real but a solution may not be. The search solves what has no cases by the Omega test, and splits only on cases
// that the solution misses.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "core/algebra/algebra.hpp"
#include "core/solver/interval.hpp"
#include "core/solver/omega.hpp"

namespace symshape::core {

// Whether it has no opaque part.
bool is_piecewise_linear(const Algebra& algebra, Expr e);

// Its methods throw omega::OutOfSteps and Unrepresentable.
class LinearProblem {
 public:
  LinearProblem(Algebra& algebra, std::function<Interval(Expr)> bounds, omega::Allowance& allowance)
      : algebra_(algebra), bounds_(std::move(bounds)), allowance_(allowance) {}

  // Asks that the condition be defined and true.
  void add(Cond condition) { add(condition, root_); }
  bool has_solution();
  [[nodiscard]] bool has_opaque_part() const { return has_opaque_part_; }

 private:
  struct Case;
  using Split = std::vector<Case>;  // one of which holds
  struct Case {
    std::vector<omega::Row> rows;
    std::vector<Split> splits;
  };
  struct Sum {
    std::vector<omega::Entry> entries;
    Wide constant = 0;
  };

  void add(Cond condition, Case& where);
  Sum sum_of(Expr e, Case& where);
  std::vector<Sum> sums_of(std::span<const Expr> operands, Case& where);
  uint32_t variable_of(Expr monomial, Case& where);
  void define(Expr monomial, const Sum& variable, Case& where);
  void add_clash(const std::vector<Sum>& sizes, Case& where);
  static omega::Row difference(const Sum& a, const Sum& b, omega::Range range);
  static Split unequal(const Sum& a, const Sum& b);
  static Split equal_to_one_of(const Sum& a, const std::vector<Sum>& others);

  bool search(const Case& chosen, std::vector<const Split*> open);
  bool is_met(const Split& split, const omega::Point& point);

  Algebra& algebra_;
  std::function<Interval(Expr)> bounds_;
  omega::Allowance& allowance_;
  std::unordered_map<uint32_t, uint32_t> variables_;  // by monomial
  omega::System system_;                              // its rows are those of the cases on the search's path
  Case root_;
  bool has_opaque_part_ = false;
};

}  // namespace symshape::core
