#include "core/solver/interval.hpp"

#include <algorithm>

#include "core/base/checked.hpp"

namespace symshape::core {
namespace {

// Beyond any sum or product of two finite bounds, so that it survives the arithmetic below.
constexpr Wide kEndless = (Wide{1} << 126) - 1;

Wide low(Interval a) { return a.has_lower() ? Wide{a.lower} : -kEndless; }
Wide high(Interval a) { return a.has_upper() ? Wide{a.upper} : kEndless; }
bool endless(Wide bound) { return bound == kEndless || bound == -kEndless; }

Wide times(Wide a, Wide b) {
  if (a == 0 || b == 0) return 0;
  if (endless(a) || endless(b)) return (a < 0) == (b < 0) ? kEndless : -kEndless;
  return a * b;
}

Wide over(Wide a, Wide b) { return endless(a) ? times(a, b) : floor_quotient(a, b); }

// The divisors have one sign.
Interval quotients(Interval a, Wide first, Wide last) {
  const auto [lower, upper] =
      std::minmax({over(low(a), first), over(low(a), last), over(high(a), first), over(high(a), last)});
  return rounded_outward(lower, upper);
}

}  // namespace

Interval operator+(Interval a, Interval b) { return rounded_outward(low(a) + low(b), high(a) + high(b)); }

Interval operator*(Interval a, Interval b) {
  if (b.is_point() && b.lower == 1) return a;
  if (b.is_point() && b.lower > 0) return rounded_outward(times(low(a), b.lower), times(high(a), b.lower));
  if (b.is_point()) return rounded_outward(times(high(a), b.lower), times(low(a), b.lower));
  const auto [lower, upper] =
      std::minmax({times(low(a), low(b)), times(low(a), high(b)), times(high(a), low(b)), times(high(a), high(b))});
  return rounded_outward(lower, upper);
}

Interval floor_div(Interval a, Interval b) {
  if (b.lower >= 0) return b.upper <= 0 ? Interval{} : quotients(a, std::max<int64_t>(b.lower, 1), high(b));
  const Interval by_negatives = quotients(a, low(b), std::min<int64_t>(b.upper, -1));
  return b.upper <= 0 ? by_negatives : hull(by_negatives, quotients(a, 1, high(b)));
}

Interval least(Interval a, Interval b) { return {std::min(a.lower, b.lower), std::min(a.upper, b.upper)}; }
Interval greatest(Interval a, Interval b) { return {std::max(a.lower, b.lower), std::max(a.upper, b.upper)}; }

RealRange as_reals(Interval a) {
  RealRange range;
  if (a.has_lower() || a.lower == a.upper) range.lower = static_cast<double>(a.lower);
  if (a.has_upper() || a.lower == a.upper) range.upper = static_cast<double>(a.upper);
  return range;
}

Interval as_integers(RealRange whole) {
  if (whole.empty() || whole.lower >= 0x1p63 || whole.upper <= -0x1p63) return {1, 0};
  return {whole.lower > -0x1p63 ? static_cast<int64_t>(whole.lower) : INT64_MIN,
          whole.upper < 0x1p63 ? static_cast<int64_t>(whole.upper) : INT64_MAX};
}

Interval intersect(Interval a, Interval b) { return {std::max(a.lower, b.lower), std::min(a.upper, b.upper)}; }
Interval hull(Interval a, Interval b) { return {std::min(a.lower, b.lower), std::max(a.upper, b.upper)}; }

}  // namespace symshape::core
