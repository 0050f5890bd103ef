#include "core/solver/omega.hpp"

#include <gtest/gtest.h>

#include "core/tests/random_formulas.hpp"

namespace symshape::core::omega {
namespace {

std::optional<Point> solved(const System& system, int64_t steps = 1'000'000) {
  Allowance allowance{steps};
  return solve(system, allowance);
}

bool is_solution(const System& system, const Point& point) {
  for (size_t i = 0; i < point.size(); ++i) {
    if (point[i] < system.variables[i].lower || point[i] > system.variables[i].upper) return false;
  }
  return std::all_of(system.rows.begin(), system.rows.end(), [&](const Row& row) { return holds(row, point); });
}

TEST(Omega, FindsNoIntegersInPughsExample) {
  System system{{{}, {}}, {{{{0, 11}, {1, 13}}, {27, 45}}, {{{0, 7}, {1, -9}}, {-10, 4}}}};
  EXPECT_FALSE(solved(system));
  EXPECT_THROW(solved(system, 10), OutOfSteps);
  system.rows[1].range.upper = 5;
  EXPECT_TRUE(solved(system) == Point({2, 1}));
}

TEST(Omega, AgreesWithTryingEveryPoint) {
  constexpr int64_t kSide = 7;
  int possible = 0, impossible = 0;
  EXPECT_TRUE(formulas::holds_for_seeds(500, [&](uint64_t seed) {
    formulas::Source source(seed, 0, false);
    System system{std::vector<Range>(3, {0, kSide - 1}), {}};
    for (int64_t rows = source.between(1, 4); rows > 0; --rows) {
      Row& row = system.rows.emplace_back();
      for (uint32_t variable = 0; variable < 3; ++variable) {
        if (source.between(0, 3) > 0) row.entries.push_back({variable, source.between(-9, 9)});
      }
      row.range.lower = source.between(-20, 20);
      if (source.between(0, 1) == 0) row.range.upper = row.range.lower + source.between(0, 4);
    }
    bool exists = false;
    for (int64_t i = 0; i < kSide * kSide * kSide && !exists; ++i) {
      exists = is_solution(system, {i % kSide, i / kSide % kSide, i / kSide / kSide});
    }
    const std::optional<Point> point = solved(system);
    RC_ASSERT(point.has_value() == exists);
    if (point) RC_ASSERT(is_solution(system, *point));
    ++(exists ? possible : impossible);
  }));
  EXPECT_GT(std::min(possible, impossible), 100);
}

}  // namespace
}  // namespace symshape::core::omega
