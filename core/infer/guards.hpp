// Guards: the limits within which the formulas and conditions are true of the model.
//
// A formula is exact integer arithmetic, and a model's own arithmetic wraps and rounds. Where the two agree up to some
// size, the formula stands for both, and a guard records that size. A guard is no requirement: the model may well run
// past it. But there no formula, no condition and so no verdict is to be trusted.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/algebra/algebra.hpp"
#include "core/graph/graph.hpp"
#include "core/solver/interval.hpp"

namespace symshape::core {

class Solver;
struct Analysis;

// int64 arithmetic is guarded this far, since runtimes take some of its sums, products and powers in float64.
inline constexpr int64_t kExactInFloat64 = int64_t{1} << 53;

// Arithmetic in floats is written in plain integers if that is exact for input sizes that multiply to this much. For
// int32 and int64 less will do, since a formula that spells their wrapping out hides every equality from the solver.
inline constexpr int64_t kPlainFloatSize = int64_t{1} << 22;
inline constexpr int64_t kPlainIntegerSize = int64_t{1} << 12;

struct Guard {
  Expr number;
  Interval range;
  Cond condition = kTrue;     // says that the number is in the range
  std::vector<NodeId> ops{};  // whose results rest on it; never empty
  bool is_remote = false;     // its limit is past 2^36, where only 64-bit types give out
};

// Whether a request is past a guard, given the guard's range and what its number evaluates to. A number that only data
// decides is taken to be in range unless its bounds say otherwise; a bound of 2^30 or more is an exporter's "no limit".
bool is_past_guard(Interval range, Interval number);

// Gathers an analysis's guards, one for each number.
class GuardLog {
 public:
  GuardLog(Analysis& analysis, Solver& solver) : analysis_(analysis), solver_(solver) {}

  // Whether the number stays in the range while the input sizes multiply to about `size`. It only chooses between a
  // plain formula with a guard and one that spells the wrapping or rounding out: either is sound.
  bool holds_up_to(int64_t size, Expr number, Interval range);
  // Records nothing where the facts prove it.
  void add(NodeId op, Expr number, Interval range);
  // How often add() has recorded a guard that is not remote.
  [[nodiscard]] size_t near_count() const { return near_count_; }
  // How often it has recorded any.
  [[nodiscard]] size_t uses() const { return uses_; }

 private:
  double growth(Expr e, double size);

  Analysis& analysis_;
  Solver& solver_;
  std::unordered_map<uint64_t, size_t> index_;  // by number and remoteness
  size_t near_count_ = 0;
  size_t uses_ = 0;
};

// Once the open sizes are known: writes the conditions, and drops the guards on data that no shape depends on.
void finish_guards(Analysis& analysis);

// Bounds on an open size, or on an input's contents, leave out the values at which a float is infinite, so no request
// would fail such a guard.
void doubt_open_floats(Analysis& analysis);

}  // namespace symshape::core
