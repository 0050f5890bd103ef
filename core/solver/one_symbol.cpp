// Exact answers about a formula of one symbol. Along a residue class of the right period, such a formula is piecewise
// linear with few pieces, so it is walked piece by piece, however large the set.
#include <algorithm>
#include <numeric>

#include "core/base/checked.hpp"
#include "core/base/limits.hpp"
#include "core/solver/integer_set.hpp"

namespace symshape::core {
namespace {

// Within a piece, a step of `period` in the symbol changes the formula by a multiple of `change`.
struct Periodicity {
  int64_t period = 1;
  int64_t change = 0;
};

// Only a choice of period: the walk is right with any, and merely slower with a poor one.
Periodicity periodicity_of(const Algebra& algebra, Expr e, Expr variable) {
  if (e == variable) return {1, 1};
  const auto scaled = [](int64_t change, Wide factor) {
    const Wide product = change * (factor < 0 ? -factor : factor);
    return product < (Wide{1} << 40) ? static_cast<int64_t>(product) : change;
  };
  // No period makes these linear, so they go from step to step.
  if (algebra.kind(e) == Kind::product || algebra.kind(e) == Kind::rounded) return {};
  Periodicity all;
  const std::span<const Expr> operands = algebra.operands(e);
  for (size_t i = 0; i < operands.size(); ++i) {
    Periodicity part = periodicity_of(algebra, operands[i], variable);
    if (algebra.kind(e) == Kind::sum) part.change = scaled(part.change, algebra.coefficients(e)[i]);
    const int64_t period = std::lcm(all.period, part.period);
    if (period > kMaxPeriod) continue;
    all = {period, std::gcd(scaled(all.change, period / all.period), scaled(part.change, period / part.period))};
  }
  if (is_condition(algebra.kind(e))) return {all.period, 0};
  const std::optional<int64_t> divisor = algebra.constant_divisor(e);
  if (!divisor) return all;
  const int64_t shared = std::gcd(all.change, *divisor);
  const int64_t stretch = *divisor / shared;
  return stretch > kMaxPeriod / all.period ? Periodicity{all.period, 0}
                                           : Periodicity{all.period * stretch, all.change / shared};
}

// What the walk steps through: the symbol x, or (x + offset) // divisor where x stands only in that.
struct Variable {
  Expr expr;
  int64_t offset = 0;
  int64_t divisor = 1;
};

Variable variable_in(const Algebra& algebra, Expr e, bool takes_quotients) {
  if (algebra.kind(e) == Kind::symbol) return {e};
  if (const std::optional<int64_t> divisor = algebra.constant_divisor(e); divisor && takes_quotients) {
    const Expr dividend = algebra.operands(e)[0];
    if (algebra.kind(dividend) == Kind::symbol) return {e, 0, *divisor};
    const bool is_shifted = algebra.kind(dividend) == Kind::sum && algebra.written_size(dividend) == 2 &&
                            algebra.coefficients(dividend)[0] == 1;
    if (is_shifted) return {e, algebra.value(dividend), *divisor};
  }
  std::optional<Variable> shared;
  for (const Expr operand : algebra.operands(e)) {
    if (algebra.sole_symbol(operand) == Algebra::kNoSymbol) continue;
    const Variable own = variable_in(algebra, operand, takes_quotients);
    if (own.divisor == 1) return own;
    if (shared && shared->expr != own.expr) return variable_in(algebra, operand, false);
    shared = own;
  }
  return shared.value_or(Variable{kFalse});
}

// A formula after t more steps is value + slope*t, up to the walk's horizon.
struct Line {
  Wide value = 0;
  Wide slope = 0;
  bool defined = true;
};
constexpr Line kUndefined{0, 0, false};

class PieceWalk {
 public:
  PieceWalk(const Algebra& algebra, Expr e, const IntegerSet& set)
      : algebra_(algebra), e_(e), set_(set), variable_(variable_in(algebra, e, set.period() == 1)) {
    int64_t own_period = periodicity_of(algebra, e, variable_.expr).period;
    if (own_period > 1 && variable_.divisor > 1) {
      variable_ = variable_in(algebra, e, false);
      own_period = periodicity_of(algebra, e, variable_.expr).period;
    }
    const Wide common = Wide{set.period()} / std::gcd(set.period(), own_period) * own_period;
    step_ = common <= kMaxPeriod ? static_cast<int64_t>(common) : set.period();
  }
  [[nodiscard]] int64_t step() const { return step_; }

  // Calls visit(members, line, steps) for each piece where the formula is defined, while that returns true. False if
  // the walk ended early.
  template <class Visit>
  bool over_pieces(Visit visit) {
    const auto [_, offset, divisor] = variable_;
    for (const IntegerSet::Run run : set_.runs()) {
      const Wide first = floor_quotient<Wide>(Wide{run.first} + offset, divisor);
      const Wide last = floor_quotient<Wide>(Wide{run.last} + offset, divisor);
      for (Wide start = first; start <= last && start < first + step_; start += set_.period()) {
        for (at_ = start; at_ <= last; at_ += (horizon_ + 1) * step_) {
          horizon_ = (last - at_) / step_;
          const Line line = evaluate(e_);
          if (budget_ < 0) return false;
          const Wide from = std::max<Wide>(at_ * divisor - offset, run.first);
          const Wide to = std::min<Wide>((at_ + horizon_ * step_ + 1) * divisor - offset - 1, run.last);
          const IntegerSet::Run members{static_cast<int64_t>(from), static_cast<int64_t>(to)};
          if (line.defined && !visit(members, line, horizon_)) return false;
        }
      }
    }
    return true;
  }

 private:
  void limit(Wide steps) { horizon_ = std::min(horizon_, steps); }
  // For a formula that is not linear here, and so takes one piece after another as far as the horizon.
  void step_through(Wide steps) {
    if (horizon_ / (steps + 1) > budget_) budget_ = -1;
    limit(steps);
  }
  // The pieces that sums and products add up stay far from overflow.
  Wide times(Wide a, Wide b) {
    constexpr Wide kLargest = Wide{1} << 100;
    Wide product = 0;
    if (!__builtin_mul_overflow(a, b, &product) && product < kLargest && product > -kLargest) return product;
    budget_ = -1;
    return 0;
  }
  bool stays_nonnegative(Wide value, Wide slope) {
    if (value >= 0 && slope < 0) limit(value / -slope);
    if (value < 0 && slope > 0) limit((-value - 1) / slope);
    return value >= 0;
  }
  bool stays_zero(Wide value, Wide slope) {
    if (slope != 0 && value == 0) limit(0);
    if (slope != 0 && value != 0 && (value < 0) != (slope < 0) && value % slope == 0) limit(-value / slope - 1);
    return value == 0;
  }
  static Line truth(bool holds) { return {holds ? 1 : 0, 0}; }

  Line quotient(Line a, Line b) {
    if (stays_zero(b.value, b.slope)) return kUndefined;
    const Wide value = floor_quotient(a.value, b.value);
    if (b.slope == 0 && a.slope % b.value == 0) return {value, a.slope / b.value};
    if (b.slope != 0) {
      // Twice the same line, or a constant over a growing divisor, keeps its quotient while the remainder fits.
      const Wide sign = b.value < 0 ? -1 : 1;
      const Line rest{sign * (a.value - times(value, b.value)), sign * (a.slope - times(value, b.slope))};
      stays_nonnegative(rest.value, rest.slope);
      stays_nonnegative(sign * b.value - 1 - rest.value, sign * b.slope - rest.slope);
      return {value, 0};
    }
    if (b.value < 0) a = {-a.value, -a.slope};
    const Wide divisor = b.value < 0 ? -b.value : b.value;
    const Wide rest = floor_remainder(a.value, divisor);
    step_through(a.slope > 0 ? (divisor - 1 - rest) / a.slope : rest / -a.slope);
    return {value, 0};
  }

  Line broadcast(std::span<const Expr> sizes, bool as_condition) {
    Line result{1, 0};
    bool agree = true;
    for (const Expr size : sizes) {
      const Line next = evaluate(size);
      if (!next.defined) return kUndefined;
      if (stays_zero(next.value - 1, next.slope)) continue;
      if (result.value != 1 && !stays_zero(next.value - result.value, next.slope - result.slope)) agree = false;
      result = next;
    }
    if (as_condition) return truth(agree);
    return agree ? result : kUndefined;
  }

  Line junction(std::span<const Expr> conditions, bool decisive) {
    Line result = truth(!decisive);
    for (const Cond condition : conditions) {
      const Line next = evaluate(condition);
      if (!next.defined) {
        result = kUndefined;
      } else if ((next.value == 1) == decisive) {
        return next;
      }
    }
    return result;
  }

  Line sum(Expr e) {
    const std::span<const Expr> monomials = algebra_.operands(e);
    const std::span<const int64_t> coefficients = algebra_.coefficients(e);
    Line total{algebra_.value(e), 0};
    for (size_t i = 0; i < monomials.size(); ++i) {
      const Line next = evaluate(monomials[i]);
      if (!next.defined) return kUndefined;
      total.value += times(next.value, coefficients[i]);
      total.slope += times(next.slope, coefficients[i]);
    }
    return total;
  }

  // Undefined if any operand is.
  template <class Combine>
  Line fold(std::span<const Expr> operands, Combine combine) {
    Line result = evaluate(operands[0]);
    for (size_t i = 1; i < operands.size() && result.defined; ++i) {
      const Line next = evaluate(operands[i]);
      result = next.defined ? combine(result, next) : kUndefined;
    }
    return result;
  }
  template <class Map>
  Line apply(Expr operand, Map map) {
    const Line line = evaluate(operand);
    return line.defined ? map(line) : kUndefined;
  }

  Line product(Line a, Line b) {
    if (a.slope != 0 && b.slope != 0) step_through(0);
    return {times(a.value, b.value), times(a.slope, b.value) + times(a.value, b.slope)};
  }
  bool stays_at_least(Line a, Line b) { return stays_nonnegative(a.value - b.value, a.slope - b.slope); }

  // A float is not linear, so the walk takes it one size at a time, and gives up where it is not finite.
  Line rounded(Expr e) {
    const Interval whole = as_integers(real_range(algebra_, e, [this](Expr part) {
      const Line line = evaluate(part);
      if (line.slope != 0) step_through(0);
      return line.defined ? RealRange{static_cast<double>(line.value), static_cast<double>(line.value)}
                          : RealRange{1, 0};
    }));
    if (!whole.is_point()) budget_ = -1;
    return {whole.lower, 0};
  }

  [[gnu::always_inline]] Line evaluate(Expr e) {
    if (--budget_ < 0) return kUndefined;
    if (algebra_.kind(e) == Kind::constant) return {algebra_.value(e), 0};
    return e == variable_.expr ? Line{at_, step_} : evaluate_operator(e);
  }

  Line evaluate_operator(Expr e) {
    const std::span<const Expr> operands = algebra_.operands(e);
    switch (algebra_.kind(e)) {
      case Kind::constant:
      case Kind::truth: return {algebra_.value(e), 0};
      case Kind::symbol: return {at_, step_};
      case Kind::sum: return sum(e);
      case Kind::product: return fold(operands, [this](Line a, Line b) { return product(a, b); });
      case Kind::floor_div: return fold(operands, [this](Line a, Line b) { return quotient(a, b); });
      case Kind::min: return fold(operands, [this](Line a, Line b) { return stays_at_least(b, a) ? a : b; });
      case Kind::max: return fold(operands, [this](Line a, Line b) { return stays_at_least(a, b) ? a : b; });
      case Kind::rounded: return rounded(e);
      case SYMSHAPE_REAL_KINDS: break;
      case Kind::is_zero: return apply(operands[0], [this](Line a) { return truth(stays_zero(a.value, a.slope)); });
      case Kind::is_nonzero: return apply(operands[0], [this](Line a) { return truth(!stays_zero(a.value, a.slope)); });
      case Kind::is_nonnegative: return apply(operands[0], [this](Line a) { return truth(stays_at_least(a, {})); });
      case Kind::select: {
        const Line test = evaluate(operands[0]);
        return test.defined ? evaluate(operands[test.value == 1 ? 1 : 2]) : kUndefined;
      }
      case Kind::all:
      case Kind::any: return junction(operands, algebra_.kind(e) == Kind::any);
      case Kind::broadcast:
      case Kind::broadcastable: return broadcast(operands, algebra_.kind(e) == Kind::broadcastable);
      case Kind::not_broadcastable: {
        const Line agree = broadcast(operands, true);
        return agree.defined ? truth(agree.value == 0) : kUndefined;
      }
    }
    unreachable_kind();
  }

  const Algebra& algebra_;
  Expr e_;
  const IntegerSet& set_;
  Variable variable_;
  int64_t step_;
  Wide at_ = 0;
  Wide horizon_ = 0;
  int64_t budget_ = kWalkSteps;
};

}  // namespace

std::optional<IntegerSet> members_where(const Algebra& algebra, Cond condition, const IntegerSet& set) {
  PieceWalk walk(algebra, condition, set);
  std::vector<IntegerSet::Run> runs;
  bool drops_none = !algebra.is_partial(condition);
  const bool complete = walk.over_pieces([&](IntegerSet::Run piece, Line line, Wide) {
    if (line.value == 1) runs.push_back(piece);
    drops_none &= line.value == 1;
    return true;
  });
  if (!complete) return std::nullopt;
  return drops_none ? set : IntegerSet(walk.step(), std::move(runs));
}

std::optional<bool> constant_truth(const Algebra& algebra, Cond condition, const IntegerSet& set) {
  std::optional<bool> truth;
  const bool uniform = PieceWalk(algebra, condition, set).over_pieces([&](IntegerSet::Run, Line line, Wide) {
    if (!truth) truth = line.value == 1;
    return *truth == (line.value == 1);
  });
  return uniform ? truth : std::nullopt;
}

std::optional<bool> holds_somewhere(const Algebra& algebra, Cond condition, const IntegerSet& set) {
  bool holds = false;
  const bool complete = PieceWalk(algebra, condition, set).over_pieces([&](IntegerSet::Run, Line line, Wide) {
    holds = line.value == 1;
    return !holds;
  });
  return complete || holds ? std::optional(holds) : std::nullopt;
}

std::optional<Interval> exact_range(const Algebra& algebra, Expr e, const IntegerSet& set, Interval outer) {
  PieceWalk walk(algebra, e, set);
  std::optional<Interval> range;
  const auto fills_outer = [&] { return range && intersect(*range, outer) == outer; };
  const bool complete = walk.over_pieces([&](IntegerSet::Run piece, Line line, Wide steps) {
    const bool endless_below = piece.first < INT64_MIN + walk.step();
    const bool endless_above = piece.last > INT64_MAX - walk.step();
    Wide rise = 0;
    if (__builtin_mul_overflow(steps, line.slope, &rise) || __builtin_add_overflow(line.value, rise, &rise)) {
      return false;
    }
    Interval here = rounded_outward(std::min(line.value, rise), std::max(line.value, rise));
    if (line.slope != 0 && (line.slope > 0 ? endless_below : endless_above)) here.lower = INT64_MIN;
    if (line.slope != 0 && (line.slope > 0 ? endless_above : endless_below)) here.upper = INT64_MAX;
    range = hull(here, range.value_or(here));
    return !fills_outer();
  });
  return complete || fills_outer() ? range : std::nullopt;
}

}  // namespace symshape::core
