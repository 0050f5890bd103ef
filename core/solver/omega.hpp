// Decides whether linear constraints have a solution in integers, by the Omega test (W. Pugh, "The Omega test: a fast
// and practical integer programming algorithm for dependence analysis", 1991). It knows nothing of formulas.
//
// Variables are taken out until no row is left, and then given values in the opposite order.
// - An equation with a coefficient of 1 or -1 is solved for that variable. Any other gets one by Euclid's algorithm,
//   through changes of variable that map integers one to one.
// - A variable that only one constraint stops in some direction may as well go that far, which makes an equation.
// - Else each lower limit on a variable is paired with each upper one (Fourier-Motzkin). The result is the *real
//   shadow*. It is exact if one of each pair has the coefficient 1. If not, an integer surely fits over the narrower
//   *dark shadow*, and any other solution lies on one of a few planes just inside a limit, the *splinters*.
#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "core/base/checked.hpp"

namespace symshape::core::omega {

inline constexpr Wide kNoBound = Wide{1} << 125;

struct Range {
  Wide lower = -kNoBound;
  Wide upper = kNoBound;
};

struct Entry {
  uint32_t variable;
  int64_t coefficient;
  friend auto operator<=>(const Entry&, const Entry&) = default;
};

// The sum of the entries lies in the range. They may come in any order, and repeat a variable.
struct Row {
  std::vector<Entry> entries;
  Range range;
};

struct System {
  std::vector<Range> variables;
  std::vector<Row> rows;
};

using Point = std::vector<Wide>;  // by variable

struct OutOfSteps : std::exception {};

// A step is about one coefficient visited.
struct Allowance {
  int64_t steps;
  void spend(size_t count) {
    steps -= static_cast<int64_t>(count);
    if (steps < 0) throw OutOfSteps();
  }
};

// Both throw Unrepresentable where a number outgrows its type.
bool holds(const Row& row, const Point& point);
// A solution, or nothing if there is none. Throws OutOfSteps.
std::optional<Point> solve(System system, Allowance& allowance);

}  // namespace symshape::core::omega
