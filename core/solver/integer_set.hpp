// The values that one symbol may take: a union of arithmetic progressions with a common step.
#pragma once

#include <optional>
#include <vector>

#include "core/algebra/algebra.hpp"
#include "core/solver/interval.hpp"

namespace symshape::core {

class IntegerSet {
 public:
  // first, first + period, …, last. One that ends within a period of INT64_MAX has no end, and likewise below.
  struct Run {
    int64_t first;
    int64_t last;
    friend bool operator==(Run, Run) = default;
  };

  explicit IntegerSet(Interval range = {});
  // The runs must be disjoint.
  IntegerSet(int64_t period, std::vector<Run> runs);

  [[nodiscard]] int64_t period() const { return period_; }
  // Sorted by residue and then by first; runs that continue each other are merged.
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] bool empty() const { return runs_.empty(); }
  [[nodiscard]] bool is_interval() const { return period_ == 1 && runs_.size() == 1; }
  [[nodiscard]] bool contains(int64_t number) const;
  [[nodiscard]] Interval hull() const { return hull_; }
  // The nearest member that is at least, or at most, this number.
  [[nodiscard]] std::optional<int64_t> first_from(int64_t number) const;
  [[nodiscard]] std::optional<int64_t> last_to(int64_t number) const;

 private:
  int64_t period_ = 1;
  std::vector<Run> runs_;
  Interval hull_;
};

// These take an expression of one symbol, and the set that the symbol ranges over. They are exact, and give nothing
// where the expression is not piecewise linear with a period within kMaxPeriod, and the set is too large to try.

// The members at which the condition holds.
std::optional<IntegerSet> members_where(const Algebra& algebra, Cond condition, const IntegerSet& set);
// True or false if it is the same at every member.
std::optional<bool> constant_truth(const Algebra& algebra, Cond condition, const IntegerSet& set);
// Whether it holds at some member.
std::optional<bool> holds_somewhere(const Algebra& algebra, Cond condition, const IntegerSet& set);
// The least and greatest value.
// The search stops once it has covered `outer`, so the result is exact only within that.
std::optional<Interval> exact_range(const Algebra& algebra, Expr e, const IntegerSet& set, Interval outer = {});

}  // namespace symshape::core
