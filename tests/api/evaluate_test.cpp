#include <array>

#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

int64_t evaluated(const char* formula, int64_t a, int64_t b) {
  const std::array names{"a", "b"};
  const std::array sizes{a, b};
  int64_t value = 0;
  detail::throw_unless_ok(symshape_evaluate(formula, names.data(), sizes.data(), names.size(), &value, nullptr));
  return value;
}

TEST(Evaluate, GivesEachCallItsMeaning) {
  EXPECT_EQ(evaluated("floor(f32(a*f32(64*f32(1 / min(a, b)))))", 41, 50), 63);
  EXPECT_EQ(evaluated("scale32(a, 0.7) - scale64(a, 0.7)", 90, 0), 1);
  EXPECT_EQ(evaluated("round(a / b) + isqrt(a)", 10, 4), 5);
  EXPECT_EQ(evaluated("a // b if b != 0 else -a", 7, 0), -7);
  EXPECT_EQ(evaluated("a if a > b else u0", 7, 0), 7);
  EXPECT_EQ(evaluated("broadcastable(a, b)", 7, 1), 1);
}

TEST(Evaluate, NamesWhyThereIsNoValue) {
  EXPECT_TRUE(refuses([] { evaluated("a*c", 1, 1); }, "needs a size for 'c'"));
  EXPECT_TRUE(refuses([] { evaluated("a // b", 1, 0); }, "divides by zero"));
  EXPECT_TRUE(refuses([] { evaluated("trunc(f16(a))", 70'000, 0); }, "not finite"));
  EXPECT_TRUE(refuses([] { evaluated("a +", 1, 0); }, "column 4"));
}

}  // namespace
}  // namespace symshape::api_tests
