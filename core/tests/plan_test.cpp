#include "core/plan/plan.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "core/queries/evaluator.hpp"
#include "core/tests/toy_model.hpp"

namespace symshape::core {
namespace {

// A plan for every value of a model. It keeps no analysis, so each test also shows that a plan outlives one.
class PlanOfAll {
 public:
  explicit PlanOfAll(const Analysis& analysis) : plan(analysis, every_value(analysis)), scratch_(plan.scratch_size()) {}

  PlanOutcome run(const std::vector<toy::Sizes>& shapes, const toy::Sizes& last_elements = {}) {
    std::vector<InputView> inputs;
    inputs.reserve(shapes.size());
    for (const toy::Sizes& shape : shapes) inputs.push_back({shape});
    if (!last_elements.empty()) inputs.back().elements = last_elements;
    return plan.run(inputs, scratch_);
  }
  Verdict verdict(const std::vector<toy::Sizes>& shapes, const toy::Sizes& last_elements = {}) {
    const PlanOutcome outcome = run(shapes, last_elements);
    EXPECT_EQ(outcome.error, PlanError::none);
    return outcome.verdict;
  }
  [[nodiscard]] toy::Sizes shape(size_t value) const {
    toy::Sizes sizes;
    for (size_t axis = 0; axis < plan.rank(value); ++axis) sizes.push_back(plan.size(value, axis, scratch_).most);
    return sizes;
  }
  [[nodiscard]] Extent bytes(size_t value) const { return plan.bytes(value, scratch_); }

  Plan plan;

 private:
  static std::vector<ValueId> every_value(const Analysis& analysis) {
    std::vector<ValueId> ids(analysis.values.size());
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
  }
  std::vector<Interval> scratch_;
};

TEST(Plan, GivesNoFirmVerdictPastAGuard) {
  toy::ToyModel model;
  model.input("x", {"N", "1"}).op("double", {"x"}, "y").op("fold", {"y"}, "z", 0, 4);
  const auto analysis = model.infer();
  ASSERT_EQ(analysis->guards.size(), 1);
  EXPECT_EQ(analysis->guards[0].range.upper, 1 << 24);
  PlanOfAll all(*analysis);
  EXPECT_EQ(all.verdict({{1 << 24, 1}}), Verdict::valid);
  EXPECT_EQ(all.verdict({{(1 << 24) - 1, 1}}), Verdict::invalid);
  // 2*N is no multiple of 4 here, but float32 makes it one.
  EXPECT_EQ(all.verdict({{(1 << 24) + 1, 1}}), Verdict::undecided);
  EXPECT_EQ(all.verdict({{(1 << 24) + 2, 1}}), Verdict::undecided);
  EXPECT_EQ(all.bytes(1).most, Extent::kUnbounded);
}

TEST(Plan, AgreesWithRunningRandomModels) {
  int valid = 0, invalid = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    const toy::RandomCase sample(seed);
    SCOPED_TRACE(sample.model.listing());
    std::optional<PlanOfAll> plan;
    if (sample.analysis) plan.emplace(*sample.analysis);
    for (const toy::Sizes& sizes : sample.all_sizes()) {
      const toy::Run run = sample.run(sizes);
      ASSERT_EQ(plan ? plan->verdict(sample.inputs(sizes)) : Verdict::invalid,
                run.failed ? Verdict::invalid : Verdict::valid)
          << testing::PrintToString(sizes);
      ++(run.failed ? invalid : valid);
      for (size_t value = 0; !run.failed && value < run.shapes.size(); ++value) {
        ASSERT_EQ(plan->shape(value), run.shapes[value]) << testing::PrintToString(sizes);
        ASSERT_EQ(plan->bytes(value).most, 4 * run.shapes[value][0] * run.shapes[value][1]);
      }
    }
  }
  EXPECT_GT(std::min(valid, invalid), 5000);
}

TEST(Plan, BoundsOverABoxHoldEveryPointInIt) {
  for (uint32_t seed = 100; seed < 130; ++seed) {
    const toy::RandomCase sample(seed);
    if (!sample.analysis) continue;
    Evaluator point(*sample.analysis, sample.analysis->algebra);
    for (uint32_t id = 0; id < sample.analysis->algebra.count(); ++id) point.add({id});
    Evaluator box = point;
    const int64_t low = 1 + seed % 5, high = low + seed % 3;
    box.run({{low, high}, {1, 4}, {1, 2}});
    for (const toy::Sizes& at : sample.all_sizes()) {
      if (at[0] < low || at[0] > high || at[1] > 4 || at[2] > 2) continue;
      point.run({{at[0], at[0]}, {at[1], at[1]}, {at[2], at[2]}});
      for (Slot slot = 0; slot < point.cells().size(); ++slot) {
        ASSERT_TRUE(point[slot].empty() || box[slot].contains(point[slot].lower)) << sample.model.listing();
      }
    }
  }
}

TEST(Plan, OnlyWhatIsChosenNeedBeDefined) {
  const auto analysis = toy::ToyModel().input("x", {"A", "B"}).op("same", {"x"}, "y").infer();
  Algebra algebra(analysis->algebra);
  const Expr a = analysis->symbols[0].expr, b = analysis->symbols[1].expr;
  const Expr ratio = algebra.floor_div(a, b);
  const Cond is_large = algebra.at_least(ratio, algebra.constant(2)),
             is_positive = algebra.at_least(a, algebra.constant(1));
  const Expr cube = algebra.multiply(algebra.multiply(a, a), a);
  const std::vector<std::pair<Expr, Interval>> cases{
      {ratio, kUndefined},
      {algebra.select(is_positive, a, ratio), {1 << 30, 1 << 30}},
      {algebra.select(is_positive, ratio, a), kUndefined},
      {algebra.either(is_large, is_positive), {1, 1}},
      {algebra.both(is_large, algebra.negate(is_positive)), {0, 0}},
      {algebra.both(is_large, is_positive), kUndefined},
      {algebra.broadcast(a, b), kUndefined},
      {cube, kOverflowed},
      {algebra.multiply(cube, b), {0, 0}},
      {algebra.select(is_positive, b, cube), {0, 0}},
  };
  Evaluator evaluator(*analysis, algebra);
  for (size_t i = 0; i < cases.size(); ++i) {
    const Slot slot = evaluator.add(cases[i].first);
    evaluator.run({{1 << 30, 1 << 30}, {0, 0}});
    EXPECT_EQ(evaluator[slot], cases[i].second) << i;
  }
}

TEST(Plan, EnforcesWhatIsDeclaredAndStated) {
  toy::ToyModel model;
  model.input("x", {"N", "3"}).input("y", {"N", "M"}).op("same", {"y"}, "z");
  PlanOfAll plan(*model.infer({{{"N", {2, 8}}}, {"N + M <= 10"}}));
  EXPECT_EQ(plan.verdict({{2, 3}, {2, 8}}), Verdict::valid);
  const std::vector<std::vector<toy::Sizes>> refused{{{2, 3, 1}, {2, 8}}, {{2, 4}, {2, 8}}, {{2, 3}, {3, 1}},
                                                     {{1, 3}, {1, 1}},    {{9, 3}, {9, 1}}, {{2, 3}, {2, 9}},
                                                     {{2, 3}, {2, 0}}};
  for (const auto& shapes : refused)
    EXPECT_EQ(plan.verdict(shapes), Verdict::invalid) << testing::PrintToString(shapes);
}

TEST(Plan, GivesErrorsForMalformedRequests) {
  toy::ToyModel model;
  PlanOfAll plan(*model.input("x", {"A", "B"}).op("area", {"x"}, "y").op("area", {"y"}, "z").infer());
  EXPECT_EQ(plan.run({}).error, PlanError::input_count);
  EXPECT_EQ(plan.run({{-1, 2}}).error, PlanError::negative_size);
  EXPECT_EQ(plan.run({{INT64_MAX, 1}}).error, PlanError::overflow);
  EXPECT_EQ(plan.run({{1 << 20, 1 << 20}}).error, PlanError::overflow);
  const toy::Sizes shape{1, 1};
  EXPECT_EQ(plan.plan.run(std::vector<InputView>{{shape}}, {}).error, PlanError::small_scratch);
  EXPECT_THROW(Plan(*model.infer(), std::vector<ValueId>{3}), Error);
}

TEST(Plan, BoundsSizesThatDependOnData) {
  toy::ToyModel model;
  model.input("x", {"N", "4"}).op("filter", {"x"}, "kept").op("grow", {"kept"}, "twice").op("decode", {"x"}, "any");
  PlanOfAll plan(*model.infer());
  ASSERT_EQ(plan.verdict({{10, 4}}), Verdict::valid);
  EXPECT_EQ(plan.shape(2), (toy::Sizes{20, 4}));
  EXPECT_EQ(plan.bytes(2).most, 320);
  EXPECT_FALSE(plan.bytes(2).exact);
  EXPECT_TRUE(plan.bytes(0).exact);
  EXPECT_EQ(plan.bytes(3).most, Extent::kUnbounded);

  PlanOfAll pooled(*model.op("pool", {"kept"}, "pooled", 0, 5).infer());
  EXPECT_EQ(pooled.verdict({{10, 4}}), Verdict::undecided);
  EXPECT_EQ(pooled.verdict({{4, 4}}), Verdict::invalid);
}

TEST(Plan, ReadsTheContentsThatSizesDependOn) {
  toy::ToyModel model;
  model.input("x", {"N", "4"}).input("size", {"1"}, SYMSHAPE_INT64).op("resize", {"x", "size"}, "y");
  PlanOfAll plan(*model.infer());
  EXPECT_FALSE(plan.plan.reads_elements(0));
  EXPECT_TRUE(plan.plan.reads_elements(1));
  EXPECT_EQ(plan.verdict({{2, 4}, {1}}, {7}), Verdict::valid);
  EXPECT_EQ(plan.shape(2), (toy::Sizes{7, 4}));
  EXPECT_EQ(plan.verdict({{2, 4}, {1}}, {0}), Verdict::invalid);
  EXPECT_EQ(plan.verdict({{2, 4}, {1}}), Verdict::undecided);
  EXPECT_FALSE(plan.bytes(2).exact);
  EXPECT_EQ(plan.run({{2, 4}, {1}}, {7, 7}).error, PlanError::element_count);

  PlanOfAll stated(*model.infer({.values = {{"size", {7}}}}));
  EXPECT_EQ(stated.verdict({{2, 4}, {1}}), Verdict::valid);
  EXPECT_EQ(stated.verdict({{2, 4}, {1}}, {8}), Verdict::invalid);
}

TEST(Plan, NeverSizesFromADeclaredShape) {
  toy::ToyModel model;
  model.input("x", {"N", "4"}).op("mystery", {"x"}, "y").declared({"N", "8"}).op("same", {"y"}, "z");
  const auto analysis = model.infer();
  ASSERT_TRUE(analysis->values[2]->has_rank);
  PlanOfAll plan(*analysis);
  EXPECT_EQ(plan.verdict({{2, 4}}), Verdict::undecided);
  EXPECT_EQ(plan.plan.rank(2), std::nullopt);
  EXPECT_EQ(plan.bytes(2).most, Extent::kUnbounded);
}

}  // namespace
}  // namespace symshape::core
