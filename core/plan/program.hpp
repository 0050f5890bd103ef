// The library's one evaluator: formulas compiled to a flat list of steps, each shared subexpression once.
//
// It works on intervals. Exact sizes are the common, fast case; a size that depends on data, or a whole range of input
// sizes, gives bounds on all that follows from it. A condition is 0, 1, or both.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "core/algebra/expr.hpp"
#include "core/solver/interval.hpp"

namespace symshape::core {

// An index into a program's cells.
using Slot = uint32_t;

// What a cell holds where its formula has no value. A float that is infinite or NaN has overflowed.
inline constexpr Interval kUndefined{1, 0};
inline constexpr Interval kOverflowed{2, 0};

inline bool is_exact(Interval cell) { return cell.lower == cell.upper; }
inline bool is_true(Interval condition) { return condition == Interval{1, 1}; }
// An undefined condition is not met. One that overflowed is not known to be either.
inline bool is_unmet(Interval condition) { return condition == Interval{0, 0} || condition == kUndefined; }

// Constant, and independent of the analysis that it came from.
class Program {
 public:
  struct Operand {
    Slot slot;
    int64_t coefficient;  // in a sum
  };
  // As the expression of this kind. A `symbol` is an open one: its operands are its range, lower and upper bound. A
  // `rounded` has a second operand: bounds that hold at all sizes.
  struct Step {
    Kind kind;
    Slot result;
    uint32_t first;  // index into operands()
    uint32_t count;
    int64_t value;
    [[nodiscard]] RealOp real_op() const { return static_cast<RealOp>(value); }
    [[nodiscard]] double real_constant() const { return std::bit_cast<double>(value); }
  };
  struct Initial {
    Slot slot;
    Interval value;
  };

  [[nodiscard]] size_t cell_count() const { return initial_.size() + steps_.size(); }
  // Sets each constant's cell, and each input symbol's to its range. The caller then narrows the symbols' cells.
  void reset(std::span<Interval> cells) const;
  // Computes all other cells.
  void run(std::span<Interval> cells) const;

  [[nodiscard]] const std::vector<Initial>& initial() const { return initial_; }
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<Operand>& operands() const { return operands_; }

 private:
  friend class Compiler;

  std::vector<Initial> initial_;
  std::vector<Step> steps_;
  std::vector<Operand> operands_;
};

// The bytes of a tensor with these sizes and this many bits an element, packed. It has no upper bound if `bits` is 0,
// and is kUndefined if a size is undefined or negative.
Interval bytes_of(std::span<const Slot> dims, int32_t bits, std::span<const Interval> cells);

}  // namespace symshape::core
