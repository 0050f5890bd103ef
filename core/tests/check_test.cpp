#include "core/queries/check.hpp"

#include <gtest/gtest.h>

#include <tuple>

#include "core/tests/toy_model.hpp"

namespace symshape::core {
namespace {

CheckResult check_arguments(const Analysis& analysis, const std::vector<NamedInput>& arguments) {
  return check(analysis, arguments);
}

CheckResult check_sizes(const toy::RandomCase& sample, const toy::Sizes& sizes) {
  const std::vector<toy::Sizes> shapes = sample.inputs(sizes);
  return check(*sample.analysis, std::vector<InputView>{{shapes[0]}, {shapes[1]}});
}

Nearest nearest_by_running(const toy::RandomCase& sample, toy::Sizes sizes, SymbolId symbol) {
  Nearest nearest{symbol};
  const int64_t given = sizes[symbol];
  for (sizes[symbol] = 1; sizes[symbol] <= sample.analysis->symbols[symbol].range.upper; ++sizes[symbol]) {
    if (sample.run(sizes).failed) continue;
    if (sizes[symbol] < given) nearest.below = sizes[symbol];
    if (sizes[symbol] > given && !nearest.above) nearest.above = sizes[symbol];
  }
  return nearest;
}

TEST(Check, BlamesTheOpThatFailsFirstAndFindsTheNearestSizes) {
  int compared = 0;
  for (uint32_t seed = 200; seed < 260; ++seed) {
    const toy::RandomCase sample(seed);
    if (!sample.analysis) continue;
    const std::vector<toy::Sizes> all = sample.all_sizes();
    for (size_t i = seed % 29; i < all.size(); i += 29) {
      SCOPED_TRACE(sample.model.listing() + testing::PrintToString(all[i]));
      const toy::Run run = sample.run(all[i]);
      const CheckResult result = check_sizes(sample, all[i]);
      ASSERT_EQ(result.violations.empty(), !run.failed);
      if (!run.failed) continue;
      const Violation& violation = result.violations[0];
      ASSERT_EQ(violation.node, *run.failed);
      const toy::Sizes& operand = run.shapes[sample.analysis->graph->nodes[*run.failed].operands[0]];
      ASSERT_EQ(violation.operands[0], '[' + std::to_string(operand[0]) + ", " + std::to_string(operand[1]) + ']');

      for (SymbolId symbol = 0; symbol < 3; ++symbol) {
        const Nearest expected = nearest_by_running(sample, all[i], symbol);
        if (!expected.below && !expected.above) continue;
        const auto found = std::ranges::find(violation.nearest, symbol, &Nearest::symbol);
        ASSERT_NE(found, violation.nearest.end()) << symbol;
        ASSERT_EQ(found->below, expected.below);
        ASSERT_EQ(found->above, expected.above);
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 200);
}

TEST(Check, ExplainsEachSideThatDoesNotFit) {
  const auto analysis = toy::pyramid().infer();
  const CheckResult result = check_arguments(*analysis, {{"x", {10, 13}}});
  ASSERT_EQ(result.violations.size(), 2U);
  EXPECT_EQ(
      result.violations[0].message,
      "x[0] = 10 does not fit: add #7 (net/y) would fail on [5, 7] and [6, 8]: sizes must be equal or 1 to broadcast");
  EXPECT_EQ(result.violations[0].advice, "any multiple of 4 works");
  EXPECT_EQ(result.violations[0].nearest[0].below, 8);
  EXPECT_EQ(result.violations[0].nearest[0].above, 11);
  EXPECT_TRUE(result.violations[1].message.starts_with("x[1] = 13 does not fit: add #7 (net/y) would fail on [5, 7]"));
  EXPECT_EQ(result.violations[1].nearest[0].above, 15);
  EXPECT_EQ(type_text(check_arguments(*analysis, {{"x", {11, 16}}}).outputs[0]), "float32[6, 8]");
}

TEST(Check, FindsASizeThatIsFarAway) {
  const auto analysis = toy::ToyModel().input("x", {"N", "1"}).op("pool", {"x"}, "y", 0, 1'000'000).infer();
  const Nearest nearest = check_arguments(*analysis, {{"x", {5, 1}}}).violations[0].nearest[0];
  EXPECT_EQ(nearest.below, std::nullopt);
  EXPECT_EQ(nearest.above, 1'000'000);
}

TEST(Check, MovesSizesTogetherThatMustStayEqual) {
  toy::ToyModel model;
  model.input("x", {"1", "A"})
      .input("y", {"1", "B"})
      .op("concat", {"x", "y"}, "joined")
      .op("pool", {"joined"}, "z", 1, 9);
  const Violation violation = check_arguments(*model.infer(), {{"x", {1, 5}}, {"y", {1, 5}}}).violations.at(0);
  EXPECT_EQ(violation.nearest.at(0).above, std::nullopt);
  EXPECT_EQ(violation.advice, "9 works for x[1] and y[1] together");
}

TEST(Check, SaysWhereAnInputIsNotAsDeclaredOrStated) {
  toy::ToyModel model;
  model.input("x", {"N", "3"}).input("y", {"N", "M"}).op("same", {"y"}, "z");
  const auto analysis = model.infer({{{"N", {2, 8}}}, {"N + M <= 10"}});
  const std::vector<std::tuple<NamedInput, NamedInput, std::string>> cases{
      {{"x", {2, 4}}, {"y", {2, 1}}, "x[1] = 4 does not fit: the model declares it as 3"},
      {{"x", {2, 3}}, {"y", {3, 1}}, "y[0] = 3 does not fit: x[0] is 2, and the model names both N"},
      {{"x", {9, 3}}, {"y", {9, 1}}, "x[0] = 9 does not fit: N is taken to be at most 8"},
      {{"x", {2, 3}}, {"y", {2, 9}}, "y[1] = 9 does not fit: it was assumed that "},
  };
  for (const auto& [x, y, message] : cases) {
    EXPECT_EQ(check_arguments(*analysis, {x, y}).violations.at(0).message.substr(0, message.size()), message);
  }
  const toy::Sizes shape{2};
  EXPECT_EQ(check(*analysis, std::vector<InputView>{{shape}, {shape}}).violations.at(0).message,
            "x has rank 1, but the model takes float32[N, 3]");
}

TEST(Check, SaysWhatWasExpectedOfItsArguments) {
  toy::ToyModel model;
  model.input("image", {"N", "3"}).input("scale", {}).input("past.0", {"P"}).input("past.1", {"P"});
  const auto analysis = model.op("same", {"image"}, "z").infer();
  EXPECT_EQ(check_arguments(*analysis, {{"image", {2, 3}}, {"past.*", {4}}}).verdict, Verdict::valid);
  EXPECT_EQ(check_arguments(*analysis, {{"image", {2, 3}}, {"past.*", {4}}, {"scale", {}}}).verdict, Verdict::valid);
  const std::vector<std::pair<std::vector<NamedInput>, std::string>> cases{
      {{}, "no shape is given for 'image' and 2 more; expected image=N,3 past.0=P past.1=P"},
      {{{"imgae", {1, 3}}}, "no input is named 'imgae'; did you mean 'image'?"},
      {{{"image", {1, 3, 4}}}, "'image' has rank 2, not 3; expected image=N,3"},
      {{{"image", {9223372036854775807, 3}}, {"past.*", {1}}}, "does not fit in 64 bits"},
      {{{"image", {1, 3}}, {"image", {2, 3}}}, "'image' is given twice"},
  };
  for (const auto& entry : cases) {
    const std::string message = toy::error_from([&] { check_arguments(*analysis, entry.first); });
    EXPECT_NE(message.find(entry.second), std::string::npos) << message;
  }
}

TEST(Check, NamesTheContentsThatWouldDecide) {
  toy::ToyModel model;
  model.input("x", {"N", "4"}).input("size", {"1"}, SYMSHAPE_INT64).op("resize", {"x", "size"}, "y");
  const CheckResult result = check_arguments(*model.infer(), {{"x", {2, 4}}});
  EXPECT_EQ(result.verdict, Verdict::undecided);
  EXPECT_EQ(result.doubts.back(), "it depends on the contents of 'size', which can be stated");
}

}  // namespace
}  // namespace symshape::core
