#include "core/infer/element_range.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace symshape::core {
namespace {

using Reals = ElementRange::Reals;

// An end at int64's own limit stands for no bound.
Interval dtype_limits(symshape_dtype dtype) {
  if (dtype == SYMSHAPE_INT32) return {INT32_MIN, INT32_MAX};
  if (dtype == SYMSHAPE_UINT32) return {0, UINT32_MAX};
  return integer_range(dtype).value_or(Interval{});
}

// Rounding keeps the order of numbers, so ends that are rounded as the elements are still bound them.
std::optional<Reals> rounded_reals(std::optional<Reals> x, symshape_dtype dtype) {
  if (!x || !(x->lower >= -0x1p127 && x->upper <= 0x1p127)) return std::nullopt;
  if (dtype == SYMSHAPE_FLOAT64) return x;
  if (dtype == SYMSHAPE_FLOAT32) return Reals{static_cast<float>(x->lower), static_cast<float>(x->upper)};
  // A kernel may round to a narrow type after each op or only at the end, so these ends just move outward.
  const auto slack = [&](double end) { return end == 0 ? 0 : std::abs(end) * 0x1p-8 + 0x1p-24; };
  const Reals wide{x->lower - slack(x->lower), x->upper + slack(x->upper)};
  const bool fits_half = wide.lower > -65504 && wide.upper < 65504;
  return dtype == SYMSHAPE_BFLOAT16 || (dtype == SYMSHAPE_FLOAT16 && fits_half) ? std::optional(wide) : std::nullopt;
}

template <class Operation>
Reals over_corners(Reals a, Reals b, Operation operation) {
  const auto [lower, upper] = std::minmax({operation(a.lower, b.lower), operation(a.lower, b.upper),
                                           operation(a.upper, b.lower), operation(a.upper, b.upper)});
  return {lower, upper};
}

// For results that kernels only approximate, as they do a logarithm or a division by way of the reciprocal.
Reals approximate(Reals x) {
  constexpr double kError = 0x1p-18;
  return {x.lower - std::abs(x.lower) * kError, x.upper + std::abs(x.upper) * kError};
}

std::optional<Reals> on_reals(Way way, Reals a, Reals b) {
  if (way == Way::negate) return Reals{-a.upper, -a.lower};
  if (way == Way::absolute) return Reals{std::max({a.lower, -a.upper, 0.0}), std::max(-a.lower, a.upper)};
  if (way == Way::floor) return Reals{std::floor(a.lower), std::floor(a.upper)};
  if (way == Way::ceil) return Reals{std::ceil(a.lower), std::ceil(a.upper)};
  if (way == Way::log && a.lower > 0) return approximate({std::log(a.lower), std::log(a.upper)});
  if (way == Way::add) return Reals{a.lower + b.lower, a.upper + b.upper};
  if (way == Way::subtract) return Reals{a.lower - b.upper, a.upper - b.lower};
  if (way == Way::multiply) return over_corners(a, b, [](double x, double y) { return x * y; });
  if (way == Way::divide && (b.lower > 0 || b.upper < 0)) {
    return approximate(over_corners(a, b, [](double x, double y) { return x / y; }));
  }
  if (way == Way::min) return Reals{std::min(a.lower, b.lower), std::min(a.upper, b.upper)};
  if (way == Way::max) return Reals{std::max(a.lower, b.lower), std::max(a.upper, b.upper)};
  return std::nullopt;
}

ElementRange of_integers(Expr lower, Expr upper) {
  ElementRange result;
  result.integers = {{lower}, {upper}};
  result.blur();
  return result;
}

bool is_one_number(const ElementRange& x) { return x.integers->lower.value == x.integers->upper.value; }

}  // namespace

bool is_integer_or_bool(symshape_dtype dtype) { return integer_range(dtype).has_value(); }

void ElementRange::blur() {
  for (InputUse& use : inputs) use.certain = false;
  if (integers && integers->lower.value == integers->upper.value && inputs.empty()) {
    integers->lower.reached = integers->upper.reached = true;
    rises = falls = 0;
    return;
  }
  if (integers) integers->lower.reached = integers->upper.reached = false;
  rises = falls = UINT64_MAX;
}

bool RangeArithmetic::proves_order(Expr less, Expr greater) {
  if (algebra_.as_constant(less) == INT64_MAX || algebra_.as_constant(greater) == INT64_MIN) return less == greater;
  return proves(algebra_.at_least(greater, less));
}

Expr RangeArithmetic::least(Expr a, Expr b) {
  if (proves_order(a, b)) return a;
  return proves_order(b, a) ? b : algebra_.min(a, b);
}

Expr RangeArithmetic::greatest(Expr a, Expr b) {
  if (proves_order(a, b)) return b;
  return proves_order(b, a) ? a : algebra_.max(a, b);
}

bool RangeArithmetic::is_endless(const ElementRange& x) const {
  return algebra_.as_constant(x.integers->lower.value) == INT64_MIN ||
         algebra_.as_constant(x.integers->upper.value) == INT64_MAX;
}

ElementRange RangeArithmetic::any(symshape_dtype dtype, bool on_data) {
  const Interval limits = dtype_limits(dtype);
  ElementRange result = of_integers(algebra_.constant(limits.lower), algebra_.constant(limits.upper));
  if (!is_integer_or_bool(dtype)) result.integers.reset();
  result.on_data = on_data;
  return result;
}

ElementRange RangeArithmetic::between(Expr lower, Expr upper, symshape_dtype dtype, bool reached) {
  ElementRange result = of_integers(context_.solver().simplify(lower), context_.solver().simplify(upper));
  if (reached) result.integers->lower.reached = result.integers->upper.reached = true;
  return cast(std::move(result), SYMSHAPE_INT64, dtype);
}

ElementRange RangeArithmetic::merged(const ElementRange& a, Cond has_a, const ElementRange& b, Cond has_b) {
  ElementRange result;
  result.integers = a.integers ? a.integers : b.integers;
  if (a.reals && b.reals) {
    result.reals = {std::min(a.reals->lower, b.reals->lower), std::max(a.reals->upper, b.reals->upper)};
  }
  result.inputs = a.inputs;
  result.inputs.insert(result.inputs.end(), b.inputs.begin(), b.inputs.end());
  result.rises = a.rises | b.rises;
  result.falls = a.falls | b.falls;
  result.on_data = a.on_data || b.on_data;
  if (!a.integers || !b.integers) {
    // The part that has the bounds may be the empty one.
    const bool is_certain = (a.integers ? has_a : has_b) == kTrue;
    if (result.integers && !is_certain) result.integers->lower.reached = result.integers->upper.reached = false;
    return result;
  }
  const auto merge_ends = [&](ElementRange::End x, ElementRange::End y, Expr outer) -> ElementRange::End {
    if (!x.reached || !y.reached) return {outer};
    return {context_.solver().simplify(algebra_.select(has_a, algebra_.select(has_b, outer, x.value), y.value)), true};
  };
  const auto [a_lower, a_upper] = *a.integers;
  const auto [b_lower, b_upper] = *b.integers;
  result.integers = {merge_ends(a_lower, b_lower, least(a_lower.value, b_lower.value)),
                     merge_ends(a_upper, b_upper, greatest(a_upper.value, b_upper.value))};
  return result;
}

ElementRange RangeArithmetic::bounded(ElementRange x, symshape_dtype dtype) {
  for (const InputUse& use : std::exchange(x.inputs, {})) {
    if (!use.element) return any(dtype, true);
    const ElementRange::End end{*use.element, use.certain};
    x.integers = merged(x, kTrue, {.integers = {{end, end}}}, kTrue).integers;
  }
  return x;
}

// Arithmetic that leaves the dtype wraps, and then any element may be the result.
ElementRange RangeArithmetic::held(ElementRange x, symshape_dtype dtype) {
  const Interval limits = dtype_limits(dtype);
  Expr &lower = x.integers->lower.value, &upper = x.integers->upper.value;
  lower = context_.solver().simplify(lower);
  upper = context_.solver().simplify(upper);
  if (limits == Interval{}) return x;
  if (is_endless(x)) return any(dtype, x.on_data);
  const Cond fits = algebra_.both(algebra_.at_least(lower, algebra_.constant(limits.lower)),
                                  algebra_.at_least(algebra_.constant(limits.upper), upper));
  const Cond remaining = context_.solver().simplify(fits);
  if (remaining == kTrue) return x;
  // Real requests keep to int32, so its limit is worth a guard. They do pass those of narrower types.
  if (dtype != SYMSHAPE_INT32 || remaining == kFalse) return any(dtype, x.on_data);
  for (const Expr end : {lower, upper}) context_.guards().add(op_, end, limits);
  return x;
}

ElementRange RangeArithmetic::cast(ElementRange x, symshape_dtype from, symshape_dtype to) {
  if (from == to) return x;
  const bool was_integer = is_integer_or_bool(from);
  if (to == SYMSHAPE_BOOL) return any(to, x.on_data || !x.inputs.empty());
  if (is_integer_or_bool(to) && was_integer) {
    if (!x.integers) return x;
    std::vector<InputUse> inputs = std::move(x.inputs);
    x = held(std::move(x), to);
    x.inputs = std::move(inputs);
    return x;
  }
  if (was_integer) {
    x = bounded(std::move(x), from);
    const int64_t lower = context_.solver().bounds(x.integers->lower.value).lower;
    const int64_t upper = context_.solver().bounds(x.integers->upper.value).upper;
    const Reals ends{static_cast<double>(lower), static_cast<double>(upper)};
    x.reals = lower >= -(int64_t{1} << 53) && upper <= int64_t{1} << 53 ? ends : approximate(ends);
    if (from == SYMSHAPE_UINT64) x.reals->upper *= 2;
  }
  ElementRange result = any(to, x.on_data);
  if (!is_integer_or_bool(to)) {
    result.reals = rounded_reals(x.reals, to);
  } else if (x.reals && x.reals->lower > -0x1p62 && x.reals->upper < 0x1p62) {
    result = held(of_integers(algebra_.constant(static_cast<int64_t>(x.reals->lower)),
                              algebra_.constant(static_cast<int64_t>(x.reals->upper))),
                  to);
    result.on_data = x.on_data;
  }
  return result;
}

ElementRange RangeArithmetic::sums(const ElementRange& x, Expr fewest, Expr most, symshape_dtype dtype) {
  if (!x.integers || is_endless(x)) return any(dtype, x.on_data);
  ElementRange result = held(product(x, of_integers(fewest, most)), dtype);
  result.blur();
  result.on_data = x.on_data;
  return result;
}

ElementRange RangeArithmetic::negated(ElementRange x) {
  std::swap(x.integers->lower, x.integers->upper);
  std::swap(x.rises, x.falls);
  x.integers->lower.value = algebra_.multiply(x.integers->lower.value, -1);
  x.integers->upper.value = algebra_.multiply(x.integers->upper.value, -1);
  return x;
}

ElementRange RangeArithmetic::magnitude(const ElementRange& x) {
  if (is_nonnegative(x)) return x;
  ElementRange opposite = negated(x);
  if (is_nonnegative(opposite)) return opposite;
  const ElementRange::End up = x.integers->upper, down = opposite.integers->upper;
  ElementRange result = of_integers(algebra_.constant(0), greatest(up.value, down.value));
  result.integers->upper.reached = up.reached && down.reached;
  result.rises = result.falls = x.rises | x.falls;
  return result;
}

// For an operation whose result never falls as an operand rises.
template <class Operation>
ElementRange RangeArithmetic::monotonic(const ElementRange& a, const ElementRange& b, Operation operation) {
  const bool in_step = ((a.rises & b.falls) | (a.falls & b.rises)) == 0;
  const auto end = [&](ElementRange::End x, ElementRange::End y) {
    return ElementRange::End{operation(x.value, y.value), x.reached && y.reached && in_step};
  };
  ElementRange result;
  result.integers = {end(a.integers->lower, b.integers->lower), end(a.integers->upper, b.integers->upper)};
  result.rises = a.rises | b.rises;
  result.falls = a.falls | b.falls;
  return result;
}

ElementRange RangeArithmetic::product(const ElementRange& a, const ElementRange& b) {
  const auto times = [&](Expr x, Expr y) { return algebra_.multiply(x, y); };
  const bool a_is_nonnegative = is_nonnegative(a), b_is_nonnegative = is_nonnegative(b);
  if (a_is_nonnegative && b_is_nonnegative) return monotonic(a, b, times);
  if (is_one_number(a) && !is_one_number(b)) return product(b, a);
  if (is_one_number(b) && b_is_nonnegative) return monotonic(a, b, times);
  if (is_one_number(b) && is_nonnegative(negated(b))) return monotonic(negated(a), negated(b), times);
  Expr lower = algebra_.constant(INT64_MAX), upper = algebra_.constant(INT64_MIN);
  for (const ElementRange::End x : {a.integers->lower, a.integers->upper}) {
    for (const ElementRange::End y : {b.integers->lower, b.integers->upper}) {
      lower = algebra_.min(lower, times(x.value, y.value));
      upper = algebra_.max(upper, times(x.value, y.value));
    }
  }
  return of_integers(lower, upper);
}

std::optional<ElementRange> RangeArithmetic::quotient(const ElementRange& a, const ElementRange& b, bool truncates) {
  const Expr zero = algebra_.constant(0), divisor = b.integers->lower.value;
  if (!proves_order(algebra_.constant(1), divisor)) return std::nullopt;
  const auto over = [&](Expr x, Expr y) { return algebra_.floor_div(x, y); };
  if (is_one_number(b) && (!truncates || is_nonnegative(a))) return monotonic(a, b, over);
  return of_integers(over(least(a.integers->lower.value, zero), divisor),
                     over(greatest(a.integers->upper.value, zero), divisor));
}

std::optional<ElementRange> RangeArithmetic::modulo(const ElementRange& a, const ElementRange& b) {
  if (!proves_order(algebra_.constant(1), b.integers->lower.value)) return std::nullopt;
  const Expr last = algebra_.add(b.integers->upper.value, -1);
  if (!is_nonnegative(a)) return of_integers(algebra_.constant(0), last);
  if (proves_order(a.integers->upper.value, algebra_.add(b.integers->lower.value, -1))) return a;
  return of_integers(algebra_.constant(0), least(last, a.integers->upper.value));
}

std::optional<ElementRange> RangeArithmetic::on_integers(Way way, const ElementRange& a, const ElementRange& b) {
  if (way == Way::min) return monotonic(a, b, [&](Expr x, Expr y) { return least(x, y); });
  if (way == Way::max) return monotonic(a, b, [&](Expr x, Expr y) { return greatest(x, y); });
  if (is_endless(b)) return std::nullopt;
  if (way == Way::modulo) return modulo(a, b);
  if (is_endless(a)) return std::nullopt;
  const auto plus = [&](Expr x, Expr y) { return algebra_.add(x, y); };
  if (way == Way::floor || way == Way::ceil) return a;
  if (way == Way::negate) return negated(a);
  if (way == Way::absolute) return magnitude(a);
  if (way == Way::add) return monotonic(a, b, plus);
  if (way == Way::subtract) return monotonic(a, negated(b), plus);
  if (way == Way::multiply) return product(a, b);
  if (way == Way::divide || way == Way::floor_divide) return quotient(a, b, way == Way::divide);
  return std::nullopt;
}

ElementRange RangeArithmetic::apply(Way way, const ElementRange& a, const ElementRange& b, symshape_dtype dtype) {
  ElementRange result = any(dtype, false);
  if (a.integers && b.integers) {
    if (std::optional<ElementRange> exact = on_integers(way, a, b)) result = held(std::move(*exact), dtype);
  } else if (a.reals && b.reals) {
    result.reals = rounded_reals(on_reals(way, *a.reals, *b.reals), dtype);
  }
  result.on_data = a.on_data || b.on_data;
  return result;
}

}  // namespace symshape::core
