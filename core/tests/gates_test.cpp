// The answers about whole ranges of sizes, against running random models at every size.
#include <gtest/gtest.h>

#include <cmath>

#include "core/algebra/parser.hpp"
#include "core/queries/diff.hpp"
#include "core/queries/range_check.hpp"
#include "core/queries/suggestion.hpp"
#include "core/queries/working_sizes.hpp"
#include "core/tests/toy_model.hpp"

namespace symshape::core {
namespace {

std::vector<toy::Sizes> shapes_of(std::span<const NamedInput> request) {
  std::vector<toy::Sizes> shapes;
  for (const NamedInput& input : request) shapes.push_back(input.shape);
  return shapes;
}

toy::Sizes sizes_of(std::span<const NamedInput> request) {
  return {request[0].shape[0], request[0].shape[1], request[1].shape[0]};
}

double distance_between(const toy::Sizes& from, const toy::Sizes& to) {
  double total = 0;
  for (size_t i = 0; i < from.size(); ++i)
    total += static_cast<double>(std::abs(to[i] - from[i])) / static_cast<double>(from[i]);
  return total;
}

RangeCheck check_all(const toy::ToyModel& model, const Options& ranges, const std::vector<NamedInput>& given = {}) {
  return check_ranges(model.infer(), ranges, given);
}

TEST(RangeCheck, ProvesAllSizesOrGivesTheSmallestThatFails) {
  int proved = 0, refuted = 0;
  for (uint32_t seed = 500; seed < 560; ++seed) {
    const toy::RandomCase sample(seed);
    if (!sample.analysis) continue;
    SCOPED_TRACE(sample.model.listing());
    constexpr int64_t kLeast = 4;
    std::optional<int64_t> smallest;
    for (const toy::Sizes& at : sample.all_sizes()) {
      const int64_t total = at[0] + at[1] + at[2];
      if (std::ranges::min(at) >= kLeast && sample.run(at).failed) smallest = std::min(total, smallest.value_or(total));
    }
    const RangeCheck found =
        check_all(sample.model, {.dims = {{"*", {kLeast, sample.kMost}}, {"C", {kLeast, sample.kMostC}}}});
    ASSERT_EQ(found.result.verdict, smallest ? Verdict::invalid : Verdict::valid);
    ++(smallest ? refuted : proved);
    if (!smallest) continue;
    const toy::Sizes at = sizes_of(*found.counterexample);
    EXPECT_TRUE(sample.run(at).failed);
    EXPECT_EQ(at[0] + at[1] + at[2], *smallest);
  }
  EXPECT_GT(std::min(proved, refuted), 8);
}

TEST(RangeCheck, IsNarrowedByPremisesAndGivenShapes) {
  const toy::ToyModel model = toy::pyramid();
  EXPECT_EQ(check_all(model, {.dims = {{"H", {7, 4096}}}}).place, "H = 9");
  EXPECT_EQ(check_all(model, {.assumes = {"H % 4 == 0 and W % 8 == 0"}}).result.verdict, Verdict::valid);

  toy::ToyModel pair;
  pair.input("x", {"N", "4"}).input("y", {"M", "4"}).op("add", {"x", "y"}, "z");
  EXPECT_EQ(check_all(pair, {.dims = {{"M", {1, 99}}}}, {{"x", {1, 4}}}).result.verdict, Verdict::valid);
  EXPECT_EQ(check_all(pair, {.dims = {{"M", {1, 99}}}}, {{"x", {2, 4}}}).place, "M = 3");
  EXPECT_EQ(check_all(pair, {.dims = {{"M", {5, 9}}, {"N", {2, 3}}}}).place, "N = 2 and M = 5");
}

TEST(RangeCheck, SaysWhyItIsNotFirm) {
  toy::ToyModel model;
  model.input("x", {"N", "4"}).op("filter", {"x"}, "kept").op("pool", {"kept"}, "y", 0, 5);
  EXPECT_EQ(check_all(model, {.dims = {{"N", {3, 9}}}}).place, "N = 3");
  EXPECT_EQ(check_all(model, {.dims = {{"N", {5, 9}}}}).result.cause, Cause::data);
  EXPECT_EQ(check_all(model.op("mystery", {"x"}, "z"), {.dims = {{"N", {5, 9}}}}).result.cause, Cause::no_rule);
}

TEST(Suggestion, IsTheNearestRequestThatWorksIfAnyDoes) {
  int compared = 0;
  for (uint32_t seed = 200; seed < 230; ++seed) {
    const toy::RandomCase sample(seed);
    if (!sample.analysis) continue;
    const std::vector<toy::Sizes> all = sample.all_sizes();
    std::vector<toy::Sizes> valid;
    std::ranges::copy_if(all, std::back_inserter(valid), [&](const toy::Sizes& at) { return !sample.run(at).failed; });
    for (size_t i = seed % 97; i < all.size(); i += 97) {
      if (!sample.run(all[i]).failed) continue;
      SCOPED_TRACE(sample.model.listing() + testing::PrintToString(all[i]));
      const std::vector<toy::Sizes> shapes = sample.inputs(all[i]);
      const auto found = nearest_request(*sample.analysis, std::vector<NamedInput>{{"x", shapes[0]}, {"y", shapes[1]}});
      ASSERT_EQ(found.has_value(), !valid.empty());
      if (!found) continue;
      const auto distance = [&](const toy::Sizes& at) { return distance_between(all[i], at); };
      EXPECT_FALSE(sample.model.run(shapes_of(found->request)).failed);
      EXPECT_NEAR(distance(sizes_of(found->request)), distance(std::ranges::min(valid, {}, distance)), 1e-4);
      ++compared;
    }
  }
  EXPECT_GT(compared, 50);
}

TEST(Diff, AgreesWithRunningBothModels) {
  int same = 0, different = 0;
  for (uint32_t seed = 600; seed < 650; ++seed) {
    const toy::RandomCase before(seed);
    if (!before.analysis) continue;
    toy::ToyModel changed = toy::random_model(seed);
    const std::string last(before.analysis->graph->outputs[0].name);
    changed.op(seed % 2 == 0 ? "grow" : "fold", {last}, "a", 0, 2)
        .op(seed % 2 == 0 ? "fold" : "grow", {"a"}, "b", 0, 2);
    if (seed % 5 == 0) changed.op("clip", {"b"}, "c", 1, 1);
    std::unique_ptr<const Analysis> after;
    if (toy::error_from([&] { after = changed.infer(); }) != "no error") continue;
    SCOPED_TRACE(changed.listing());
    const auto differs = [&](const toy::Sizes& at) {
      const toy::Run old_run = before.run(at), new_run = changed.run(before.inputs(at));
      return !old_run.failed && (new_run.failed || new_run.shapes.back() != old_run.shapes.back());
    };
    const Diff found = diff(*before.analysis, *after);
    ASSERT_EQ(found.of_old.difference.has_value(), std::ranges::any_of(before.all_sizes(), differs));
    EXPECT_EQ(found.of_old.cause, Cause::none);
    EXPECT_FALSE(found.of_new.difference);
    ++(found.of_old.difference ? different : same);
    if (found.of_old.difference) {
      EXPECT_TRUE(differs(sizes_of(found.of_old.difference->request)));
    }
  }
  EXPECT_GT(std::min(same, different), 8);
}

Diff diff_of(const toy::ToyModel& before, const toy::ToyModel& after) { return diff(*before.infer(), *after.infer()); }

TEST(Diff, MatchesInputsByNameAndAxisAlone) {
  toy::ToyModel before, after, fixed, renamed;
  before.input("x", {"A", "1"}).input("y", {"B", "1"}).op("concat", {"x", "y"}, "z");
  after.input("y", {"n", "1"}).input("x", {"n", "1"}).op("concat", {"y", "x"}, "z");
  const Diff same = diff_of(before, after);
  EXPECT_FALSE(same.of_old.difference || same.of_new.difference);
  EXPECT_EQ(same.of_old.cause, Cause::none);

  fixed.input("x", {"1", "1"}).input("y", {"B", "1"}).op("concat", {"x", "y"}, "z");
  EXPECT_EQ(diff_of(before, fixed).of_old.difference->request[0].shape, (toy::Sizes{2, 1}));
  EXPECT_FALSE(diff_of(fixed, before).of_old.difference);
  EXPECT_EQ(diff_of(fixed, before).of_new.difference->request[0].shape, (toy::Sizes{2, 1}));

  renamed.input("x", {"A", "1"}).input("w", {"B", "1"}).op("concat", {"x", "w"}, "z");
  EXPECT_EQ(diff_of(before, renamed).of_old.difference->reason, "it has no input named 'y'");
}

TEST(Diff, ProvesNothingThatItCannotFollow) {
  const auto model = [](const std::string& first, const std::string& second) {
    return toy::ToyModel().input("x", {"N", "4"}).op(first, {"x"}, "t").op(second, {"t"}, "y");
  };
  EXPECT_EQ(diff_of(model("filter", "same"), model("same", "filter")).of_old.cause, Cause::data);
  EXPECT_TRUE(cannot_tell(diff_of(model("filter", "same"), model("same", "same")).of_old.cause));
  EXPECT_TRUE(cannot_tell(diff_of(model("filter", "same"), model("shrink", "filter")).of_old.cause));
  EXPECT_TRUE(cannot_tell(diff_of(model("mystery", "same"), model("same", "mystery")).of_old.cause));
  EXPECT_FALSE(cannot_tell(diff_of(model("mystery", "same"), model("mystery", "same")).of_old.cause));
}

TEST(WorkingSizes, AllRunOnRandomModels) {
  int families = 0;
  for (uint32_t seed = 700; seed < 820; ++seed) {
    const toy::RandomCase sample(seed);
    if (!sample.analysis || sample.analysis->contract.clauses.empty()) continue;
    const std::vector<toy::Sizes> all = sample.all_sizes();
    const std::optional<WorkingSizes> family = working_sizes(*sample.analysis);
    SCOPED_TRACE(sample.model.listing() + (family ? family->holds : ""));
    ASSERT_EQ(family.has_value(),
              std::ranges::any_of(all, [&](const toy::Sizes& at) { return !sample.run(at).failed; }));
    if (!family) continue;
    Algebra algebra(sample.analysis->algebra);
    Evaluator cells(*sample.analysis, algebra);
    const Slot holds = cells.add(
        parse_condition(algebra, family->holds, [&](std::string_view name) { return algebra.symbol(name[0] - 'A'); }));
    int members = 0;
    for (const toy::Sizes& at : all) {
      cells.run({point_at(at[0]), point_at(at[1]), point_at(at[2])});
      if (!is_true(cells[holds])) continue;
      ASSERT_FALSE(sample.run(at).failed) << testing::PrintToString(at);
      ++members;
    }
    EXPECT_GT(members, 0);
    ++families;
  }
  EXPECT_GT(families, 40);
}

TEST(WorkingSizes, AreSaidSimply) {
  EXPECT_EQ(working_sizes(*toy::pyramid().infer())->text, "H and W multiples of 4");
  toy::ToyModel model;
  model.input("x", {"seq", "1"}).input("cache", {"past", "1"}).input("mask", {"total", "1"});
  EXPECT_EQ(working_sizes(*model.op("concat", {"cache", "x"}, "keys").infer())->text, "any sizes");
  model.op("add", {"keys", "mask"}, "scores").op("pool", {"x"}, "y", 0, 3);
  EXPECT_EQ(working_sizes(*model.infer())->text, "seq at least 3, seq + past == total");
}

}  // namespace
}  // namespace symshape::core
