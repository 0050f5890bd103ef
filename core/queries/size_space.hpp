// The input sizes that meet some conditions, and the least, greatest or nearest among them.
#pragma once

#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "core/queries/evaluator.hpp"
#include "core/solver/solver.hpp"

namespace symshape::core {

enum class Goal : uint8_t { least, greatest };

// What a search looks at: a function of the cells of an evaluator from SizeSpace::evaluator().
struct Measure {
  Evaluator& evaluator;
  std::function<Interval()> read;
  size_t cost = 0;   // of one reading, in program steps
  Interval known{};  // bounds from elsewhere, which end the search once reached
};

struct Extreme {
  int64_t bound;            // no sizes in the space go past it
  bool reached = false;     // some give exactly that
  std::optional<Box> at{};  // the best sizes found; exact for each symbol that bears on the measure
  Interval reading{};       // of the measure there
};

// The outcome of looking for sizes. Without them, `is_settled` says whether it is proved that there are none.
struct Sought {
  std::optional<Box> sizes;
  bool is_settled = true;
};

// By bisection, the last number in the range that passes a test which the first passes, and none does after one fails.
template <class Test>
int64_t last_where(Test passes, Interval range) {
  while (range.lower < range.upper) {
    const int64_t middle = std::midpoint(range.upper, range.lower);
    if (passes(middle)) {
      range.lower = middle;
    } else {
      range.upper = middle - 1;
    }
  }
  return range.lower;
}

// Searches by branch and bound: a box of sizes is split until its bounds show that it cannot beat the best point so
// far. A monotonic formula takes three runs. Each search does bounded work, and past that gives the bound that it has.
class SizeSpace {
 public:
  // Where a range has no end, searches stop here.
  static constexpr int64_t kUnstatedLimit = INT32_MAX;

  // The sizes within the stated ranges at which no condition is known to fail, and `sure` is known to hold whatever the
  // data. The algebra is a copy of the analysis's. Both must outlive it.
  SizeSpace(const Analysis& analysis, Algebra& algebra, std::vector<Cond> conditions, Cond sure = kTrue);
  // The valid sizes.
  SizeSpace(const Analysis& analysis, Algebra& algebra);

  [[nodiscard]] const Analysis& analysis() const { return analysis_; }
  [[nodiscard]] const Algebra& algebra() const { return algebra_; }
  [[nodiscard]] Evaluator evaluator() const { return {analysis_, algebra_, &definitions_}; }
  [[nodiscard]] Solver& solver() { return solver_; }
  // The stated ranges, narrowed to what the conditions are known to allow.
  [[nodiscard]] const Box& hull() const { return hull_; }
  // With a limit for each range that has none.
  static Box capped(Box limits, int64_t cap = kUnstatedLimit);
  // In program steps, over all searches so far.
  [[nodiscard]] size_t work_done() const { return work_done_; }

  // These give nothing if there are no sizes within the limits. Symbols that do not bear on the measure are ignored.
  std::optional<Extreme> extreme(Goal goal, const Measure& measure, const Box& limits);
  std::optional<Extreme> extreme(Goal goal, Expr e, const Box& limits);

  // Likewise, but the bound is INT64_MAX if only kUnstatedLimit sets it. It is then `reached` if sizes were found that
  // show the growth, and otherwise there may be a limit that the search missed.
  std::optional<Extreme> greatest_or_unlimited(const Measure& measure, const Box& limits);
  std::optional<Extreme> greatest_or_unlimited(Expr e, const Box& limits);

  // The sizes that differ least from the targets, each difference taken as a share of its target. A search that runs
  // out of work gives the nearest that it found.
  Sought nearest(std::span<const int64_t> targets, const Box& limits);
  // Those nearest to the least that the limits allow, or to 0 for an element.
  Sought smallest(const Box& limits);

  // Sizes with each symbol in turn, `first` before the others, at the first possible value from its target upward, or
  // else downward. Nothing if the search finds none.
  std::optional<Box> pick(std::span<const int64_t> targets, Box limits, SymbolId first = 0);

 private:
  // Symbols that conditions tie together, and those conditions.
  struct Group {
    std::vector<SymbolId> symbols;
    std::vector<Cond> conditions;
  };
  class Search;

  template <class Ask>
  std::optional<Extreme> on_formula(Expr e, Ask ask);
  void define_symbols();
  void group_symbols(std::span<const Cond> conditions);
  [[nodiscard]] std::vector<SymbolId> free_symbols_behind(Expr e) const;
  [[nodiscard]] bool is_settled_by(SymbolId id, const Box& limits) const;

  const Analysis& analysis_;
  Algebra& algebra_;
  Solver solver_;
  InputSymbols input_symbols_;
  Cond sure_;
  bool is_empty_ = false;
  Box hull_;
  Definitions definitions_;
  std::vector<Group> groups_;
  std::vector<size_t> group_of_;  // by SymbolId
  size_t allowance_;              // of program steps for one search
  size_t work_done_ = 0;
};

}  // namespace symshape::core
