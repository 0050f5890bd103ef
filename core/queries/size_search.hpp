// One branch-and-bound search of a SizeSpace. Only size_space.cpp uses it.
//
// A part is a box of the free symbols. Interval evaluation gives the best score that it could hold, or shows that a
// condition fails all over it. Each part that is taken up also has one point tried, its guess: the one nearest the aim.
// A guess that fails names the symbols that are worth splitting, so the work follows the conditions that are in the
// way rather than the number of symbols.
#pragma once

#include <array>
#include <queue>
#include <unordered_map>

#include "core/base/checked.hpp"
#include "core/queries/size_space.hpp"

namespace symshape::core {

class SizeSpace::Search {
 public:
  // It works in `box`, and leaves the symbols that bear on the measure changed there. `targets` is the aim, by
  // SymbolId; if it is empty, the aim is the corner on the goal's side.
  Search(SizeSpace& space, Goal goal, const Measure& measure, const Box& limits, Box& box,
         std::span<const int64_t> targets = {});

  // Nothing if there are no sizes. It leaves `at` empty: see write_best().
  std::optional<Extreme> run();
  // Sets the symbols that bear on the measure to the best sizes found. False if there are none.
  bool write_best(Box& sizes) const;

 private:
  using Ranges = std::vector<Interval>;  // by free_
  struct Part {
    Wide score;    // the most that it can hold; the score is the measure or its negation
    size_t order;  // among equals the newest is split first, which reaches a point soonest
    Ranges ranges;
    bool operator<(const Part& other) const { return score != other.score ? score < other.score : order < other.order; }
  };
  using Halves = std::array<std::optional<Part>, 2>;
  struct Cell {
    Expr formula;
    Slot slot;
  };

  [[nodiscard]] int64_t unscored(Wide score) const;
  [[nodiscard]] bool beats_best(Wide score) const { return best_at_.empty() || score > best_; }
  [[nodiscard]] bool can_improve() const { return !pending_.empty() && beats_best(pending_.top().score); }
  [[nodiscard]] int64_t aim(size_t symbol) const;
  bool tighten(Ranges& ranges) const;
  [[nodiscard]] std::optional<Expr> obstacle(bool is_point) const;
  std::optional<Part> assess(Ranges ranges);
  std::optional<Expr> try_guess(Ranges ranges);
  void keep(std::optional<Part> part);
  [[nodiscard]] std::vector<size_t> widest(const Part& part, std::span<const SymbolId> among, size_t most) const;
  Halves halve(const Part& part, size_t symbol);
  std::optional<Part> split(const Part& part);

  SizeSpace& space_;
  Goal goal_;
  const Measure& measure_;
  const Box& limits_;
  Box& box_;
  std::span<const int64_t> targets_;
  std::vector<SymbolId> measured_;
  std::vector<Cell> conditions_;
  std::vector<Compiler::Parameter> symbols_;
  std::vector<SymbolId> free_;  // those that are split; the rest follow from them
  std::unordered_map<SymbolId, size_t> place_in_free_;
  Ranges root_;
  std::priority_queue<Part> pending_;
  size_t runs_ = 0;
  std::optional<Wide> undecided_;  // the best score of a part that can be neither split, ruled out nor taken
  Wide best_ = 0;
  Interval best_reading_;
  std::vector<Interval> best_at_;  // by symbols_, with a last entry so that it is empty only if there is no best
};

}  // namespace symshape::core
