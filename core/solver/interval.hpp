// Inclusive bounds on an integer. Results are rounded outward, so they never exclude a true value.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/algebra/real.hpp"
#include "core/base/checked.hpp"

namespace symshape::core {

struct Interval {
  // A lower bound of INT64_MIN and an upper bound of INT64_MAX mean that there is none.
  int64_t lower = INT64_MIN;
  int64_t upper = INT64_MAX;

  [[nodiscard]] bool has_lower() const { return lower != INT64_MIN; }
  [[nodiscard]] bool has_upper() const { return upper != INT64_MAX; }
  [[nodiscard]] bool empty() const { return lower > upper; }
  [[nodiscard]] bool is_point() const { return lower == upper && has_lower() && has_upper(); }
  [[nodiscard]] bool contains(int64_t number) const { return lower <= number && number <= upper; }
  friend bool operator==(Interval, Interval) = default;
};

inline Interval rounded_outward(Wide lower, Wide upper) {
  return {static_cast<int64_t>(std::clamp<Wide>(lower, INT64_MIN, INT64_MAX - 1)),
          static_cast<int64_t>(std::clamp<Wide>(upper, INT64_MIN + 1, INT64_MAX))};
}
inline Interval point_at(int64_t number) { return rounded_outward(number, number); }
Interval operator+(Interval a, Interval b);
Interval operator*(Interval a, Interval b);
// Over the divisors other than 0.
Interval floor_div(Interval a, Interval b);
// Of the lesser, and of the greater, of two numbers.
Interval least(Interval a, Interval b);
Interval greatest(Interval a, Interval b);
// As float64 holds them, and back. The second is empty if no int64 is in the range.
RealRange as_reals(Interval a);
Interval as_integers(RealRange whole);
Interval intersect(Interval a, Interval b);
Interval hull(Interval a, Interval b);

// Combines the bounds of one or more operands, two at a time.
template <class Operands, class Combine, class BoundsOf>
Interval folded(const Operands& operands, Combine combine, BoundsOf bounds_of) {
  Interval range = bounds_of(operands[0]);
  for (size_t i = 1; i < operands.size(); ++i) range = combine(range, bounds_of(operands[i]));
  return range;
}

}  // namespace symshape::core
