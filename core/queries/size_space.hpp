// The valid input sizes, and the least or greatest value of something over them.
#pragma once

#include <functional>
#include <optional>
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
  int64_t bound;          // no valid sizes go past it
  bool reached = false;   // some valid sizes give exactly that
  std::optional<Box> at;  // the best valid sizes found; exact for each symbol that bears on the measure
};

// Searches by branch and bound: a box of sizes is split until its bounds show that it cannot beat the best point so
// far. A monotonic formula takes three runs. Each search does bounded work, and past that gives the bound that it has.
class SizeSpace {
 public:
  // Where a range has no end, searches stop here: sizes are assumed to fit int32.
  static constexpr int64_t kUnstatedLimit = INT32_MAX;

  // The analysis must outlive it.
  explicit SizeSpace(const Analysis& analysis);

  [[nodiscard]] Evaluator evaluator() const { return {analysis_, algebra_, &definitions_}; }

  // These give nothing if no sizes within the limits are valid. Symbols that do not bear on the measure are ignored.
  std::optional<Extreme> extreme(Goal goal, const Measure& measure, const Box& limits);
  std::optional<Extreme> extreme(Goal goal, Expr e, const Box& limits);

  // Likewise, but the bound is INT64_MAX if it is set only by kUnstatedLimit.
  template <class Subject>
  std::optional<Extreme> greatest_or_unlimited(const Subject& subject, const Box& limits) {
    std::optional<Extreme> found = extreme(Goal::greatest, subject, limits);
    const Box halved = capped(limits, kUnstatedLimit / 2);
    if (!found || found->bound == INT64_MAX || !cuts_off(halved, limits)) return found;
    const std::optional<Extreme> within = extreme(Goal::greatest, subject, halved);
    return within && within->bound == found->bound ? found : Extreme{INT64_MAX, false, {}};
  }

  // Valid sizes within the limits, with each symbol in turn at the first valid value from its target upward, or else
  // downward. Nothing if the search finds none.
  std::optional<Box> pick(std::span<const int64_t> targets, Box limits);

 private:
  // Symbols that conditions tie together, and those conditions.
  struct Group {
    std::vector<SymbolId> symbols;
    std::vector<Cond> conditions;
  };
  class Search;

  static Box capped(Box limits, int64_t cap);
  [[nodiscard]] bool cuts_off(const Box& inner, const Box& limits) const;
  void define_symbols();
  void group_symbols();

  const Analysis& analysis_;
  Algebra algebra_;
  Solver solver_;
  Definitions definitions_;
  std::vector<Group> groups_;
  std::vector<size_t> group_of_;  // by SymbolId
  size_t allowance_;              // of program steps for one search
};

}  // namespace symshape::core
