#include "core/plan/program.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/checked.hpp"

namespace symshape::core {
namespace {

constexpr Interval kEither{0, 1};

constexpr Interval exactly(int64_t number) { return {number, number}; }
constexpr Interval truth_cell(bool surely, bool possibly) { return {surely ? 1 : 0, possibly ? 1 : 0}; }

// Bounds that saturated must not pass for an exact number.
Interval as_bounds(Interval bounds) {
  if (bounds.empty()) return kUndefined;
  return {std::min(bounds.lower, INT64_MAX - 1), std::max(bounds.upper, INT64_MIN + 1)};
}

// A float's cell holds its place in the order of all doubles, so that it compares and joins as an integer's does.
int64_t place_of(double number) {
  const auto bits = std::bit_cast<int64_t>(std::abs(number));
  return number < 0 ? -bits : bits;
}

RealRange floats_in(Interval cell) {
  const auto at = [](int64_t place) {
    return place < 0 ? -std::bit_cast<double>(-place) : std::bit_cast<double>(place);
  };
  return cell == Interval{} ? RealRange{} : RealRange{at(cell.lower), at(cell.upper)};
}

// Whether a step can have a value where an operand has none.
constexpr bool tolerates_undefined(Kind kind) {
  switch (kind) {
    case Kind::symbol:
    case Kind::select:
    case Kind::real:
    case Kind::all:
    case Kind::any: return true;
    case Kind::constant:
    case Kind::sum:
    case Kind::product:
    case Kind::floor_div:
    case Kind::min:
    case Kind::max:
    case Kind::broadcast:
    case Kind::rounded:
    case Kind::real_constant:
    case Kind::truth:
    case Kind::is_zero:
    case Kind::is_nonzero:
    case Kind::is_nonnegative:
    case Kind::broadcastable:
    case Kind::not_broadcastable: break;
  }
  return false;
}

// One step, with the cells of its operands.
class StepView {
 public:
  StepView(const Program::Step& step, const Program::Operand* operands, const Interval* cells)
      : step_(step), operands_(operands + step.first), cells_(cells) {}

  [[nodiscard]] Interval evaluate() const {
    bool exact = true;
    for (uint32_t i = 0; i < step_.count; ++i) {
      if (at(i).empty() && !tolerates_undefined(step_.kind)) return at(i);
      exact &= is_exact(at(i));
    }
    const Interval first = step_.count > 0 ? at(0) : Interval{};
    switch (step_.kind) {
      case Kind::constant:
      case Kind::truth: break;  // these are initial cells, never steps
      case Kind::symbol: return open_symbol();
      case Kind::sum: return exact ? exact_sum() : as_bounds(bounded_sum());
      case Kind::product: return exact ? exact_product() : as_bounds(bounded_product());
      case Kind::floor_div: return exact ? exact_quotient() : as_bounds(floor_div(first, at(1)));
      case Kind::rounded: return rounded();
      case Kind::real_constant: return exactly(place_of(step_.real_constant()));
      case Kind::real: return real();
      case Kind::min: return extremum([](int64_t a, int64_t b) { return std::min(a, b); });
      case Kind::max: return extremum([](int64_t a, int64_t b) { return std::max(a, b); });
      case Kind::broadcast: return broadcast();
      case Kind::select: return select();
      case Kind::is_zero: return truth_cell(first == exactly(0), first.contains(0));
      case Kind::is_nonzero: return truth_cell(!first.contains(0), first != exactly(0));
      case Kind::is_nonnegative: return truth_cell(first.lower >= 0, first.upper >= 0);
      case Kind::all: return junction(0);
      case Kind::any: return junction(1);
      case Kind::broadcastable: return truth_cell(surely_broadcastable(), !broadcast().empty());
      case Kind::not_broadcastable: return truth_cell(broadcast().empty(), !surely_broadcastable());
    }
    unreachable_kind();
  }

 private:
  [[nodiscard]] Interval at(uint32_t i) const { return cells_[operands_[i].slot]; }

  // Bounds that have no value, or contradict each other, are those of a region that does not run.
  [[nodiscard]] Interval open_symbol() const {
    Interval bounds = at(0);
    if (!at(1).empty()) bounds.lower = std::max(bounds.lower, at(1).lower);
    if (!at(2).empty()) bounds.upper = std::min(bounds.upper, at(2).upper);
    return bounds.empty() ? at(0) : bounds;
  }

  [[nodiscard]] Interval select() const {
    const Interval condition = at(0), if_true = at(1), if_false = at(2);
    if (condition.empty()) return condition;
    if (is_exact(condition)) return condition.lower != 0 ? if_true : if_false;
    if (if_true == kOverflowed || if_false == kOverflowed) return {};
    if (if_true.empty()) return if_false;
    return if_false.empty() ? if_true : hull(if_true, if_false);
  }

  [[nodiscard]] Interval junction(int64_t deciding) const {
    Interval result = exactly(1 - deciding);
    for (uint32_t i = 0; i < step_.count; ++i) {
      if (at(i) == exactly(deciding)) return at(i);
      // One that may yet decide outranks an overflow, which outranks one that is undefined.
      if (at(i) == kEither || (result != kEither && result != kOverflowed && at(i).empty())) result = at(i);
    }
    return result;
  }

  [[nodiscard]] Interval exact_sum() const {
    int64_t total = step_.value;
    for (uint32_t i = 0; i < step_.count; ++i) {
      int64_t term = 0;
      if (__builtin_mul_overflow(at(i).lower, operands_[i].coefficient, &term) ||
          __builtin_add_overflow(total, term, &total)) {
        return kOverflowed;
      }
    }
    return exactly(total);
  }

  [[nodiscard]] Interval bounded_sum() const {
    Interval total = exactly(step_.value);
    for (uint32_t i = 0; i < step_.count; ++i) total = total + at(i) * exactly(operands_[i].coefficient);
    return total;
  }

  [[nodiscard]] Interval exact_product() const {
    int64_t total = 1;
    bool overflowed = false;
    for (uint32_t i = 0; i < step_.count; ++i) {
      if (at(i).lower == 0) return exactly(0);
      overflowed |= __builtin_mul_overflow(total, at(i).lower, &total);
    }
    return overflowed ? kOverflowed : exactly(total);
  }

  [[nodiscard]] Interval bounded_product() const {
    Interval total = at(0);
    for (uint32_t i = 1; i < step_.count; ++i) total = total * at(i);
    return total;
  }

  [[nodiscard]] Interval exact_quotient() const {
    const int64_t dividend = at(0).lower, divisor = at(1).lower;
    if (divisor == 0) return kUndefined;
    return dividend == INT64_MIN && divisor == -1 ? kOverflowed : exactly(floor_quotient(dividend, divisor));
  }

  [[nodiscard]] Interval real() const {
    if (step_.real_op() == RealOp::select) return select();
    const Interval a = at(0), b = at(step_.count - 1);
    if (a.empty() || b.empty()) return a.empty() ? a : b;
    const RealRange range = step_.real_op() == RealOp::from_integer
                                ? as_reals(a)
                                : real_range(step_.real_op(), {{floats_in(a), floats_in(b)}});
    return range.empty() ? kOverflowed : Interval{place_of(range.lower), place_of(range.upper)};
  }

  [[nodiscard]] Interval rounded() const {
    const Interval whole = intersect(as_integers(real_range(step_.real_op(), {{floats_in(at(0))}})), at(1));
    return whole.empty() ? kOverflowed : whole;
  }

  template <class Choose>
  [[nodiscard]] Interval extremum(Choose choose) const {
    Interval result = at(0);
    for (uint32_t i = 1; i < step_.count; ++i) {
      result = {choose(result.lower, at(i).lower), choose(result.upper, at(i).upper)};
    }
    return result;
  }

  // The result is some operand, and equals every operand that cannot be 1.
  [[nodiscard]] Interval broadcast() const {
    Interval result = exactly(1);
    Interval forced;
    for (uint32_t i = 0; i < step_.count; ++i) {
      const Interval size = at(i);
      result = {std::min(result.lower, size.lower), std::max(result.upper, size.upper)};
      if (!size.contains(1)) forced = {std::max(forced.lower, size.lower), std::min(forced.upper, size.upper)};
    }
    if (forced.empty()) return kUndefined;
    return forced.contains(1) ? result : forced;
  }

  [[nodiscard]] bool surely_broadcastable() const {
    Interval other = exactly(1);
    for (uint32_t i = 0; i < step_.count; ++i) {
      if (at(i) == exactly(1)) continue;
      if (other != exactly(1) && (!is_exact(other) || other != at(i))) return false;
      other = at(i);
    }
    return true;
  }

  const Program::Step& step_;
  const Program::Operand* operands_;
  const Interval* cells_;
};

// None if it overflows.
std::optional<int64_t> packed_bytes(std::span<const Slot> dims, int32_t bits, std::span<const Interval> cells,
                                    int64_t Interval::*end) {
  int64_t count = 1;
  bool overflowed = false;
  for (const Slot dim : dims) {
    if (cells[dim].*end <= 0) return 0;
    overflowed |= __builtin_mul_overflow(count, cells[dim].*end, &count);
  }
  const Wide bytes = (Wide{count} * bits + 7) >> 3;
  return overflowed || bytes >= INT64_MAX ? std::nullopt : std::optional(static_cast<int64_t>(bytes));
}

}  // namespace

void Program::reset(std::span<Interval> cells) const {
  for (const Initial& cell : initial_) cells[cell.slot] = cell.value;
}

void Program::run(std::span<Interval> cells) const {
  for (const Step& step : steps_) cells[step.result] = StepView(step, operands_.data(), cells.data()).evaluate();
}

Interval bytes_of(std::span<const Slot> dims, int32_t bits, std::span<const Interval> cells) {
  bool exact = true;
  bool bounded = true;
  for (const Slot dim : dims) {
    if (cells[dim].empty()) return cells[dim];
    if (cells[dim].upper < 0) return kUndefined;
    exact &= is_exact(cells[dim]);
    bounded &= cells[dim].has_upper();
  }
  if (bits == 0) return {0, INT64_MAX};
  const std::optional<int64_t> most = packed_bytes(dims, bits, cells, &Interval::upper);
  if (exact) return most ? exactly(*most) : kOverflowed;
  return {packed_bytes(dims, bits, cells, &Interval::lower).value_or(0),
          most && (bounded || *most == 0) ? *most : INT64_MAX};
}

}  // namespace symshape::core
