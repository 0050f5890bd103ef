#include <gtest/gtest.h>

#include "core/algebra/polynomial.hpp"
#include "core/base/error.hpp"
#include "core/tests/random_formulas.hpp"

namespace symshape::core::formulas {
namespace {

void keeps_its_meaning(uint64_t seed, bool with_huge_numbers, bool through_text) {
  Source source(seed, kSymbols, with_huge_numbers);
  const bool is_condition = source.between(0, 2) == 0;
  const Tree tree = is_condition ? source.condition(3) : source.formula(4);
  Algebra algebra;
  Expr e = build(algebra, tree);
  RC_LOG() << text_of(algebra, e) << '\n';
  if (through_text) e = parsed(algebra, text_of(algebra, e), is_condition);
  for (int trial = 0; trial < 12; ++trial) {
    const Point point{source.number(), source.number(), source.number()};
    const std::optional<Wide> expected = value_at(tree, point);
    if (expected && value_at(algebra, e, point) != expected) RC_FAIL("differs at " + rc::toString(point));
  }
}

TEST(Algebra, NormalFormAgreesWithIntegers) {
  EXPECT_TRUE(holds_for_seeds(2000, [](uint64_t seed) { keeps_its_meaning(seed, false, false); }));
}

TEST(Algebra, NormalFormAgreesWithIntegersNearOverflow) {
  EXPECT_TRUE(holds_for_seeds(2000, [](uint64_t seed) { keeps_its_meaning(seed, true, false); }));
}

TEST(Algebra, PrintedFormReadsBackWithTheSameMeaning) {
  EXPECT_TRUE(holds_for_seeds(2000, [](uint64_t seed) { keeps_its_meaning(seed, false, true); }));
}

TEST(Algebra, FactorsMultiplyBackAndDivide) {
  EXPECT_TRUE(holds_for_seeds(500, [](uint64_t seed) {
    Source source(seed, kSymbols, false);
    Algebra algebra;
    const Polynomial a(algebra, build(algebra, source.formula(2)));
    const Polynomial b(algebra, build(algebra, source.formula(2)));
    const Factors factors = factor(a * b);
    Polynomial product(factors.constant);
    for (const Polynomial& part : factors.parts) product = product * part;
    RC_ASSERT(product == a * b);
    if (b.terms().empty()) return;
    RC_ASSERT(exact_quotient(product, b) == a);
    const Division division = divide(a, b);
    RC_ASSERT(division.quotient * b + division.remainder == a);
  }));
}

TEST(Algebra, WritesFormulasAsAPersonWould) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"(((((a + 1)//2 + 1)//2 + 1)//2 + 1)//2 + 1)//2", "(a + 31) // 32"},
      {"(a - 3)//2 + 1", "(a - 1) // 2"},
      {"a + (64 - a % 64) % 64", "64*((a + 63) // 64)"},
      {"-(-a // 4)", "(a + 3) // 4"},
      {"a - a // 7 * 7", "a % 7"},
      {"a - a // b * b", "a % b"},
      {"(b - a) // 2", "(b - a) // 2"},
      {"-(a // 2)", "-(a // 2)"},
      {"5 - a", "5 - a"},
      {"a - 9223372036854775807 - 1", "a + -9223372036854775808"},
      {"a*b + a*c + 2*b + 2*c", "(b + c)*(a + 2)"},
      {"max(max(a // 2, 1) // 2, 1)", "max(a // 4, 1)"},
      {"min(3*a, 3*b) // 3", "min(a, b)"},
      {"a if a >= b else b", "max(a, b)"},
      {"b if a == b else a", "a"},
      {"broadcast(broadcast(a, b), a, 1)", "broadcast(a, b)"},
      {"trunc(f32(f32(a)*f32(0.7))) + trunc(b*0.7)", "scale32(a, 0.7) + scale64(b, 0.7)"},
      {"floor(f32(a*f32(f32(1 / min(a, b))*64)))", "floor(f32(a*f32(64*f32(1 / min(a, b)))))"},
      {"ceil(f32(f32(f32(a + 1)) - f32(0.1)))", "ceil(f32(f32(a + 1) - f32(0.1)))"},
      {"round(max(-f16(a), 1e30) if a > b else abs(a*0.5))",
       "round(max(-f16(a), 1e+30) if a > b else abs(f64(0.5*a)))"},
      {"trunc(f32(a*0.75))", "trunc(f32(0.75*a))"},
      {"floor(sqrt(a - 1))", "isqrt(a - 1)"},
      {"ceil(a / 4)", "(a + 3) // 4"},
      {"floor(f32(41*f32(64*f32(1 / 41))))", "63"},
      {"trunc(f16(2049)) + trunc(bf16(259)) + round(5 / 2) + isqrt(9007199326062755)", "94908575"}};
  for (const auto& [given, expected] : cases) {
    Algebra algebra;
    EXPECT_EQ(text_of(algebra, parsed(algebra, given)), expected) << given;
  }
}

TEST(Algebra, WritesConditionsAsAPersonWould) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a // 4 == 12", "48 <= a <= 51"},
      {"a % 8 == 7 or a % 8 == 0", "a % 8 in (0, 7)"},
      {"a != 1 and a != 3", "a not in (1, 3)"},
      {"2*a == 3", "False"},
      {"scale32(a, 0.7) >= 7", "a >= 10"},
      {"isqrt(a) == 14", "196 <= a <= 224"},
      {"(1 if a < b else 0) != 0", "b > a"},
      {"(a >= 2 and b >= 3) or (a >= 2 and c >= 4)", "a >= 2 and (b >= 3 or c >= 4)"},
      {"a // b >= 2 and b != 0", "b != 0 and a // b >= 2"}};
  for (const auto& [given, expected] : cases) {
    Algebra algebra;
    EXPECT_EQ(text_of(algebra, parsed(algebra, given, true)), expected) << given;
  }
}

TEST(Algebra, OverflowIsNeverWrapped) {
  Algebra algebra;
  const Expr big = algebra.multiply(algebra.symbol(0), INT64_MAX);
  EXPECT_THROW(algebra.add(big, big), Unrepresentable);
  EXPECT_THROW(algebra.floor_div(algebra.constant(INT64_MIN), -1), Unrepresentable);
}

TEST(FormulaParser, NamesTheCauseOfEachFault) {
  const std::vector<std::pair<std::string, std::string>> cases{{"a +", "expected a name or a number at column 4"},
                                                               {"a / 2 >= 1", "write // for division"},
                                                               {"f32(a / 2 + 1) > 1", "expected ')'"},
                                                               {"a*0.5 >= 1", "not a float"},
                                                               {"a + 1", "expected a condition"},
                                                               {"(a < 1) + 1 > 0", "expected a size"},
                                                               {"a > 99999999999999999999", "too large"},
                                                               {"a // 0 > 1", "undefined"},
                                                               {std::string(100'000, '('), "nested too deeply"}};
  for (const auto& [given, expected] : cases) {
    Algebra algebra;
    try {
      parsed(algebra, given, true);
      ADD_FAILURE() << given;
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find(expected), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace symshape::core::formulas
