// Each of the test kit's expectations passes where it should, and fails where it should.
#include <gtest/gtest-spi.h>

#include "symshape/testing.hpp"

namespace {

using symshape::testing::GraphCase;
using symshape::testing::OpCase;

OpCase copy_of(const char* type) { return {"sample.Copy", type}; }
OpCase halved() { return {"sample.Halve", "float32[N, C]"}; }

TEST(Kit, WritesEveryKindOfValue) {
  for (const char* type :
       {"float32[N, 3, (H + 1) // 2]", "bfloat16[]", "int8[...]", "unknown[N]", "unknown", "none", "float32[?, 4]",
        "int64[3] = {N, -9223372036854775808, ?}", "float32[4] = {0.5, N / 2, N * 0.7, -inf}", "float32[N, 3] = {0}",
        "(float32[N], (int64[], bool[2] = {True, False}))", "()", "(N + 1) x float32[?, 4]"}) {
    copy_of(type).gives(type).needs_nothing().cross_check();
  }
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST(Kit, RefusesTextPastItsLimits) {
  const auto expect_refused = [](const std::string& type, const char* cause) {
    EXPECT_NONFATAL_FAILURE(halved().gives(type), cause);
  };
  for (const char* opening : {"(", "-", "not ", "min(", "N or ", "N and ", "N if N else "}) {
    expect_refused("float32[" + repeated(opening, 50'000) + "N]", "expected less nesting");
  }
  expect_refused("float32[" + repeated("N + ", 50'000) + "N]", "expected a shorter formula");
  expect_refused("float32[" + repeated("(", 60) + "N" + repeated(" in (1, 2))", 60) + "]", "a shorter formula");
  expect_refused("float32[" + repeated("(1 < ", 60) + "N" + repeated(" < 2)", 60) + "]", "a shorter formula");
  expect_refused(repeated("N x ", 50'000) + "unknown", "expected less nesting of lists");
  expect_refused(repeated("(", 5'000) + repeated(")", 5'000), "expected less nesting of lists");
  halved().gives("float32[" + repeated("(", 200) + "N" + repeated(")", 200) + repeated(" + 0", 2'000) + ", _]");
}

TEST(Kit, ComparesFormulasByMeaning) {
  halved().gives("float32[N, C // 2]").gives("float32[max(N, 1), (C + 1) // 2]").gives("float32[_, C - C // 2]");
  halved().gives("float32[N if C > 0 else 7, -(-C // 2)]").gives("_");
  EXPECT_NONFATAL_FAILURE(halved().gives("float32[N, C]"), "is not C at C=");
  EXPECT_NONFATAL_FAILURE(halved().gives("float32[min(N, 500), _]"), "N is not min(N, 500)");
  EXPECT_NONFATAL_FAILURE(halved().gives("float32[M, _]"), "'M' is in no operand");
  EXPECT_NONFATAL_FAILURE(halved().gives("float32[?, _]"), "N is not open");
  EXPECT_NONFATAL_FAILURE(halved().gives("float64[N, _]"), "the dtype differs");
  EXPECT_NONFATAL_FAILURE(halved().gives("float32[N]"), "the rank differs");
  EXPECT_NONFATAL_FAILURE(halved().gives("(float32[N, _])"), "another kind of value");
  EXPECT_NONFATAL_FAILURE(halved().gives("float32[N, C //]"), "expected a number or a name");
}

TEST(Kit, ChecksElementsOnlyIfTheyAreWritten) {
  copy_of("int64[2] = {N, 3}").gives("int64[2]").gives("int64[2] = {_, 3}");
  EXPECT_NONFATAL_FAILURE(copy_of("int64[2] = {N, 3}").gives("int64[2] = {N, 4}"), "3 is not 4");
  EXPECT_NONFATAL_FAILURE(copy_of("int64[2] = {N, 3}").gives("int64[2] = {3}"), "N is not 3");
  EXPECT_NONFATAL_FAILURE(copy_of("float32[1]").gives("float32[1] = {0.5}"), "? is not 0.5");
}

TEST(Kit, ChecksExtremesOnlyIfTheyAreWritten) {
  const GraphCase stated = GraphCase().value("x", "int64[N] from -1 to N - 2");
  GraphCase(stated).has("x", "int64[N]").has("x", "int64[N] from -1 to N - 2").has("x", "int64[N] from _ to N - 2");
  EXPECT_NONFATAL_FAILURE(GraphCase(stated).has("x", "int64[N] from -1 to N"), "is not N");
  EXPECT_NONFATAL_FAILURE(GraphCase(stated).has("x", "int64[N] from ? to ?"), "-1 is not open");
  EXPECT_NONFATAL_FAILURE(GraphCase(stated).has("x", "int64[N] from -1"), "expected 'to'");
}

TEST(Kit, OnlyIntegersHaveExtremesAndNoRuleCarriesThemByAccident) {
  GraphCase().value("x", "float32[N] from 0 to N").has("x", "float32[N] from ? to ?");
  copy_of("int64[N] from 0 to N").gives("int64[N] from ? to ?");
}

TEST(Kit, ComparesConditionsByMeaning) {
  halved().needs("C % 2 == 0").needs("C != 7").needs_only("C // 2 * 2 == C").needs_only("not C % 4 in (1, 3)");
  EXPECT_NONFATAL_FAILURE(halved().needs("C % 4 == 0"), "it accepts");
  EXPECT_NONFATAL_FAILURE(halved().needs("N <= 100000"), "it accepts");
  EXPECT_NONFATAL_FAILURE(halved().needs("N >= 1"), "checks nothing");
  EXPECT_NONFATAL_FAILURE(halved().needs_only("C != 7"), "it also refuses");
  EXPECT_NONFATAL_FAILURE(halved().needs_nothing(), "it also refuses");
}

TEST(Kit, TakesRangesAndAssumptions) {
  halved().dim("C=8").gives("float32[N, 4]").needs_nothing();
  halved().assume("C == 2*N").gives("float32[N, N]").needs_nothing().cross_check();
  OpCase("sample.Zeros", "int64[1] = {N - 1}").dim("N=0..").needs_only("N >= 1").cross_check();
}

TEST(Kit, NamesOpenSizesAndChecksTheirBounds) {
  OpCase nonzero("sample.Nonzero", "float32[M, N]");
  nonzero.gives("int64[k]").bounds("k", "0", "N*M").cross_check();
  EXPECT_NONFATAL_FAILURE(nonzero.bounds("k", "1", "M*N"), "lower bound");
  EXPECT_NONFATAL_FAILURE(nonzero.bounds("k", "0", ""), "upper bound");
  EXPECT_NONFATAL_FAILURE(nonzero.gives("int64[M*N]"), "is not M*N");

  copy_of("float32[?, ?]").gives("float32[a, b]");
  EXPECT_NONFATAL_FAILURE(copy_of("float32[?, ?]").gives("float32[a, a]"), "is not a");
  OpCase("sample.Halve", "float32[N, ?]").gives("float32[N, ?]").needs_nothing();
}

TEST(Kit, ExpectsErrors) {
  OpCase("sample.Halve", "float32[N, 3]").fails("the width must be even");
  EXPECT_NONFATAL_FAILURE(OpCase("sample.Halve", "float32[N, 3]").fails("rank"), "but got: ");
  EXPECT_NONFATAL_FAILURE(OpCase("sample.Halve", "float32[N, 3]").gives("_"), "it fails: ");
  EXPECT_NONFATAL_FAILURE(halved().fails("even"), "but it runs");
  EXPECT_NONFATAL_FAILURE(OpCase("sample.Misspelt", {}).gives("unknown"), "no pack has a rule");
}

TEST(Kit, PassesAttributesAndVersions) {
  OpCase("sample.Attributes", {})
      .attr("integer", 0)
      .attr("integer", true)
      .attr("real", 0.25)
      .attr("text", "abc")
      .attr("integers", {1, 4})
      .attr("reals", {1, 0.5, 2, 3, 4})
      .attr("texts", {"a", "abcdef"})
      .value_attr("value", "int32[] = {7}")
      .gives("int32[1, 2, 3, 4, 5, 6, 7]");
  OpCase("sample.Version", {}).version(13).gives("bool[13]").version(9).gives("bool[9]");
}

TEST(Kit, CountsResults) {
  const OpCase two("sample.Copy", {"int8[A]", "bool[B]"});
  OpCase(two).gives({"int8[A]", "bool[B]"});
  EXPECT_NONFATAL_FAILURE(OpCase(two).gives({"int8[A]", "bool[A]"}), "in result 1");
  EXPECT_NONFATAL_FAILURE(OpCase(two).outputs(2).gives("int8[A]"), "the op has 2 results");
}

TEST(Kit, BuildsChainsAndRegions) {
  GraphCase()
      .value("x", "float32[N, C]")
      .op("sample.Call", "x", "y")
      .region("body", "argument")
      .op("sample.Halve", "argument", "half")
      .yields("half")
      .op("sample.Halve", "y")
      .gives("float32[N, C // 4]")
      .has("y", "float32[N, C // 2]")
      .needs_only("C % 4 == 0")
      .cross_check();
}

}  // namespace
