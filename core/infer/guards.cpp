#include "core/infer/guards.hpp"

#include <algorithm>
#include <cmath>

#include "core/algebra/exact.hpp"
#include "core/infer/analysis.hpp"
#include "core/plan/program.hpp"
#include "core/solver/solver.hpp"

namespace symshape::core {
namespace {

// The ends of `range` that `known` does not already keep to.
Interval unproved_ends(Interval range, Interval known) {
  return {known.lower >= range.lower ? INT64_MIN : range.lower, known.upper <= range.upper ? INT64_MAX : range.upper};
}

bool is_remote(Interval range) {
  constexpr int64_t kRemote = int64_t{1} << 36;
  return range.lower < -kRemote && range.upper > kRemote;
}

// Moves offsets, factors and constant divisors into the range, so that the guards on 2*n and n + 1 become one on n.
Guard on_innermost_number(Algebra& algebra, Expr number, Interval range) {
  while (true) {
    if (const std::optional<int64_t> divisor = algebra.constant_divisor(number)) {
      range = range * point_at(*divisor) + Interval{0, *divisor - 1};
      number = algebra.operands(number)[0];
    } else if (algebra.kind(number) == Kind::sum) {
      Linear form = algebra.linear(number);
      const int64_t factor = common_factor(form);
      const int64_t sign = form.terms[0].coefficient < 0 ? -1 : 1;
      if (factor * sign == 1 && form.constant == 0) break;
      for (Term& term : form.terms) term.coefficient /= factor * sign;
      const auto end = [&](int64_t bound, int64_t slack) {
        return floor_quotient<Wide>(Wide{bound} - form.constant + slack, factor);
      };
      range = rounded_outward(range.has_lower() ? end(range.lower, factor - 1) : INT64_MIN,
                              range.has_upper() ? end(range.upper, 0) : INT64_MAX) *
              point_at(sign);
      number = algebra.sum(0, span_of(form.terms));
    } else {
      break;
    }
  }
  return {number, range};
}

}  // namespace

bool is_past_guard(Interval range, Interval number) {
  constexpr int64_t kNoLimit = int64_t{1} << 30;
  if (number.empty()) return number == kOverflowed;  // an undefined one follows an op that failed, or did not run
  if (number.lower > range.upper || number.upper < range.lower) return true;
  return (number.upper > range.upper && number.upper < kNoLimit) ||
         (number.lower < range.lower && number.lower > -kNoLimit);
}

// About how large a formula gets, in multiples of `size`. Different symbols in a product share that size between them.
double GuardLog::growth(Expr e, double size) {
  const Algebra& algebra = analysis_.algebra;
  const std::span<const Expr> parts = algebra.operands(e);
  const auto magnitude = [](int64_t number) { return std::abs(static_cast<double>(number)); };
  double total = 0;
  switch (algebra.kind(e)) {
    case Kind::constant: return magnitude(algebra.value(e)) / size;
    case Kind::symbol: {
      // A range that the user states is one that the formulas should cover.
      const Symbol& symbol = analysis_.symbols[algebra.sole_symbol(e)];
      const Interval stated = symbol.role == Symbol::Role::input_size ? symbol.range : Interval{0, 0};
      return std::max(1.0, magnitude(stated.has_upper() ? stated.upper : stated.lower) / size);
    }
    case Kind::sum:
      for (size_t i = 0; i < parts.size(); ++i) total += magnitude(algebra.coefficients(e)[i]) * growth(parts[i], size);
      return total + magnitude(algebra.value(e)) / size;
    case Kind::product:
      total = growth(parts[0], size);
      for (size_t i = 1; i < parts.size(); ++i) total *= growth(parts[i], size) * (parts[i] == parts[i - 1] ? size : 1);
      return total;
    case Kind::floor_div: return growth(parts[0], size) / magnitude(algebra.constant_divisor(e).value_or(1));
    case Kind::min:
    case Kind::max:
    case Kind::broadcast:
    case Kind::select:
      for (const Expr part : parts) total = std::max(total, growth(part, size));
      break;
    case Kind::rounded: {
      const RealRange typical = real_range(algebra, e, [&](Expr part) {
        const double reach = growth(part, size) * size;
        return is_condition(algebra.kind(part)) ? RealRange{0, 1} : RealRange{reach, reach};
      });
      total = typical.empty() ? 1 : std::max(typical.upper, -typical.lower) / size;
      break;
    }
    case SYMSHAPE_REAL_KINDS:
    case SYMSHAPE_CONDITION_KINDS: return 0;
  }
  const Interval known = solver_.bounds(e);
  return std::min(total, std::max(magnitude(known.lower), magnitude(known.upper)) / size);
}

bool GuardLog::holds_up_to(int64_t size, Expr number, Interval range) {
  const Interval known = solver_.bounds(number);
  if (intersect(known, range).empty()) return false;
  range = unproved_ends(range, known);
  if (range == Interval{}) return true;
  if (analysis_.options.for_rewriting && !is_remote(range)) return false;
  const auto unit = static_cast<double>(size);
  const double reach = growth(number, unit) * unit;
  return reach <= static_cast<double>(range.upper) && -reach >= static_cast<double>(range.lower);
}

void GuardLog::add(NodeId op, Expr number, Interval range) {
  // Bounds do not show that a float is finite.
  const bool may_be_infinite = analysis_.algebra.kind(number) == Kind::rounded && analysis_.algebra.is_partial(number);
  const Interval unproved = unproved_ends(range, solver_.bounds(number));
  if (unproved == Interval{} && !(may_be_infinite && is_remote(range))) return;
  const Guard inner = on_innermost_number(analysis_.algebra, number, unproved == Interval{} ? range : unproved);
  if (inner.range == Interval{}) return;
  // Guards on h and w say more plainly what one on min(h, w) needs.
  const Kind kind = analysis_.algebra.kind(inner.number);
  const std::span<const Expr> parts = analysis_.algebra.operands(inner.number);
  const auto is_symbol = [this](Expr part) { return analysis_.algebra.kind(part) == Kind::symbol; };
  if ((kind == Kind::min || kind == Kind::max) && std::ranges::all_of(parts, is_symbol) &&
      !analysis_.algebra.is_open(inner.number)) {
    for (const Expr part : parts) add(op, part, inner.range);
    return;
  }
  const bool remote = is_remote(inner.range);
  ++uses_;
  if (!remote) ++near_count_;
  const auto [place, is_new] =
      index_.try_emplace(uint64_t{inner.number.id} * 2 + (remote ? 1 : 0), analysis_.guards.size());
  Guard& guard = is_new ? analysis_.guards.emplace_back(inner) : analysis_.guards[place->second];
  guard.range = intersect(guard.range, inner.range);
  guard.is_remote = remote;
  if (guard.ops.empty() || guard.ops.back() != op) guard.ops.push_back(op);
}

void doubt_open_floats(Analysis& analysis) {
  const Algebra& algebra = analysis.algebra;
  for (const Guard& guard : analysis.guards) {
    if (algebra.kind(guard.number) == Kind::rounded && algebra.is_partial(guard.number) &&
        (algebra.is_open(guard.number) || depends_on_data(analysis, guard.number))) {
      analysis.doubts.push_back({guard.ops[0], std::max(cause_of(analysis, guard.number), Cause::data),
                                 "may cast a float that is not finite"});
    }
  }
}

void finish_guards(Analysis& analysis) {
  Algebra& algebra = analysis.algebra;
  const auto is_unseen = [&](SymbolId id) {
    return analysis.symbols[id].role == Symbol::Role::open && !std::ranges::binary_search(analysis.open_sizes, id);
  };
  std::erase_if(analysis.guards, [&](const Guard& guard) {
    return algebra.is_open(guard.number) && std::ranges::any_of(algebra.symbols_in(guard.number), is_unseen);
  });
  for (Guard& guard : analysis.guards) {
    const Cond from_above = algebra.at_least(algebra.constant(guard.range.upper), guard.number);
    guard.condition = algebra.both(algebra.at_least(guard.number, algebra.constant(guard.range.lower)), from_above);
  }
  if (std::ranges::any_of(analysis.guards,
                          [&](const Guard& guard) { return !guard.is_remote && algebra.is_open(guard.number); })) {
    analysis.assumptions.emplace_back("a size that depends on data is within its guard, unless its bounds are not");
  }
}

}  // namespace symshape::core
