#include "core/queries/ranges.hpp"

#include <gtest/gtest.h>

#include "core/tests/toy_model.hpp"

namespace symshape::core {
namespace {

int64_t peak_by_running(const Graph& graph, const toy::Run& run) {
  int64_t peak = 0;
  for (NodeId step = 0; step < graph.nodes.size(); ++step) {
    int64_t live = 0;
    for (ValueId id = 0; id < run.shapes.size(); ++id) {
      const NodeId born = graph.values[id].producer == kNoNode ? 0 : graph.values[id].producer;
      const bool is_read_later = std::any_of(graph.nodes.begin() + step, graph.nodes.end(), [&](const Node& node) {
        return std::ranges::count(node.operands, id) > 0;
      });
      if (born == step || (born < step && is_read_later)) live += 4 * run.shapes[id][0] * run.shapes[id][1];
    }
    peak = std::max(peak, live);
  }
  return peak;
}

struct Observed {
  explicit Observed(const toy::RandomCase& sample) : sizes(2 * sample.analysis->values.size(), {INT64_MAX, 0}) {
    for (const toy::Sizes& at : sample.all_sizes()) {
      const toy::Run run = sample.run(at);
      if (run.failed) continue;
      for (size_t i = 0; i < sizes.size(); ++i)
        sizes[i] = hull(sizes[i], {run.shapes[i / 2][i % 2], run.shapes[i / 2][i % 2]});
      peak_by_a[at[0]] = std::max(peak_by_a[at[0]], peak_by_running(*sample.analysis->graph, run));
      peak = std::max(peak, peak_by_a[at[0]]);
    }
  }

  [[nodiscard]] std::optional<int64_t> largest_a_within(int64_t budget) const {
    std::optional<int64_t> largest;
    for (auto entry = peak_by_a.begin(); entry != peak_by_a.end() && entry->second <= budget; ++entry)
      largest = entry->first;
    return largest;
  }

  std::vector<Interval> sizes;  // two for each value
  std::map<int64_t, int64_t> peak_by_a;
  int64_t peak = 0;
};

void expect_valid_profiles(const toy::RandomCase& sample, const Profiles& found) {
  for (const Profile& profile : found.profiles) {
    for (const auto* shapes : {&profile.min, &profile.opt, &profile.max})
      EXPECT_FALSE(sample.model.run(*shapes).failed);
    for (size_t i = 0; i < 4; ++i) {
      EXPECT_LE(profile.min[i / 2][i % 2], profile.opt[i / 2][i % 2]);
      EXPECT_LE(profile.opt[i / 2][i % 2], profile.max[i / 2][i % 2]);
    }
  }
  for (const toy::Sizes& at : sample.all_sizes()) {
    for (SymbolId id = 0; id < 3 && !sample.run(at).failed; ++id) {
      const auto covers = [&](const Profile& p) {
        return p.min[id / 2][id % 2] <= at[id] && at[id] <= p.max[id / 2][id % 2];
      };
      ASSERT_TRUE(std::ranges::any_of(found.profiles, covers) || std::ranges::count(found.uncovered, id) == 1);
    }
  }
}

TEST(Ranges, EqualBruteForceOnRandomModels) {
  int compared = 0;
  for (uint32_t seed = 300; seed < 350; ++seed) {
    const toy::RandomCase sample(seed);
    if (!sample.analysis) continue;
    SCOPED_TRACE(sample.model.listing());
    const Observed observed(sample);
    if (observed.peak_by_a.empty()) {
      EXPECT_THROW(ranges(*sample.analysis, {}), Error);
      continue;
    }
    const int64_t budget = observed.peak * 2 / 3;
    const Ranges found = ranges(*sample.analysis, {Budget{"A", budget}, true});
    for (size_t i = 0; i < observed.sizes.size(); ++i) {
      const SizeRange& range = found.of(sample.analysis->values[i / 2]->dims[i % 2]);
      ASSERT_EQ(range.least, observed.sizes[i].lower) << i;
      ASSERT_EQ(range.greatest, observed.sizes[i].upper) << i;
      ASSERT_TRUE(range.exact);
    }
    EXPECT_EQ(found.peak.bytes, observed.peak);
    EXPECT_TRUE(found.peak.exact);
    EXPECT_EQ(found.budget->fits.at(0).largest, observed.largest_a_within(budget));
    expect_valid_profiles(sample, *found.profiles);
    ++compared;
  }
  EXPECT_GT(compared, 30);
}

TEST(Ranges, StayExactOverWideRangesAndTiedSizes) {
  toy::ToyModel model;
  model.input("x", {"A", "B"})
      .input("y", {"C", "D"})
      .op("concat", {"x", "y"}, "joined")
      .op("fold", {"joined"}, "z", 1, 64);
  const auto analysis = model.infer({{{"B", {1, 1000000}}, {"D", {100, 2000000}}}, {"A + 2*C <= 4096"}});
  const Ranges found = ranges(*analysis, {});
  const SizeRange rows = found.of(analysis->values[3]->dims[0]), columns = found.of(analysis->values[3]->dims[1]);
  EXPECT_EQ(rows.greatest, 4095);
  EXPECT_EQ(columns.least, 2);
  EXPECT_EQ(columns.greatest, 15625);
  EXPECT_TRUE(rows.exact && columns.exact);
  EXPECT_TRUE(found.unlimited.empty());
}

TEST(Ranges, AreExactBesideASizeThatHasNoLimit) {
  toy::ToyModel model;
  model.input("x", {"A", "1"}).input("y", {"B", "1"}).op("add", {"x", "y"}, "sum");
  const auto analysis = model.infer({{{"A", {1, 64}}}});
  const SizeRange range = ranges(*analysis, {}).of(analysis->symbols[0].expr);
  EXPECT_EQ(range.greatest, 64);
  EXPECT_TRUE(range.exact);
}

TEST(Ranges, TellAMissingLimitFromARealOne) {
  toy::ToyModel model;
  model.input("x", {"N", "M"}).op("shrink", {"x"}, "half").op("clip", {"half"}, "clipped", 0, 100);
  const auto analysis = model.infer({{{"M", {4, 4}}}});
  const Ranges found = ranges(*analysis, {Budget{"", 1024}, false});
  EXPECT_EQ(found.of(analysis->values[1]->dims[0]).greatest, std::nullopt);
  EXPECT_EQ(found.of(analysis->values[2]->dims[0]).greatest, 300);
  EXPECT_EQ(found.unlimited, std::vector<SymbolId>{0});
  EXPECT_EQ(found.peak.bytes, std::nullopt);
  EXPECT_EQ(found.budget->fits.at(0).largest, std::nullopt);
  EXPECT_EQ(ranges(*analysis, {Budget{"x[0]", 24000}, false}).budget->fits.at(0).largest, 1000);
}

TEST(Ranges, KeepALimitThatConditionsSetWhenTheSearchRunsOut) {
  toy::ToyModel model;
  model.input("x", {"A", "B"}).op("add", {"x", "x"}, "sum");
  const auto analysis = model.infer({{}, {"A*B == 99991*10007"}});
  const Peak peak = ranges(*analysis, {}).peak;
  EXPECT_FALSE(peak.exact);
  EXPECT_GE(peak.bytes, int64_t{8} * 99991 * 10007);
}

TEST(Ranges, NeverCallABoundedSizeUnlimited) {
  toy::ToyModel model;
  model.input("x", {"A", "B"}).input("y", {"C", "D"}).op("area", {"x"}, "z");
  for (const char* premise : {"A <= 2000000000", "A*B*C*D == 99991*10007"}) {
    const auto analysis = model.infer({.assumes = {premise}});
    EXPECT_EQ(std::ranges::count(ranges(*analysis, {}).unlimited, 0), 0) << premise;
  }
}

TEST(Ranges, GiveNoBudgetWhileATensorHasNoBound) {
  toy::ToyModel model;
  model.input("x", {"N", "4"}).op("decode", {"x"}, "any");
  const BudgetAnswer answer = *ranges(*model.infer({.dims = {{"N", {1, 9}}}}), {Budget{"", 1 << 20}}).budget;
  EXPECT_FALSE(answer.is_known || answer.all_fit || answer.fits.at(0).largest);
}

TEST(Ranges, AreOnlyBoundsWhereAnOpMayNeedMore) {
  toy::ToyModel model;
  model.input("x", {"N", "M"}).op("mystery", {"x"}, "unread").op("grow", {"x"}, "y");
  const auto analysis = model.infer({.dims = {{"N", {1, 9}}}});
  const Ranges found = ranges(*analysis, {});
  EXPECT_EQ(found.of(analysis->values[2]->dims[0]).greatest, 18);
  EXPECT_FALSE(found.of(analysis->values[2]->dims[0]).exact);
  EXPECT_TRUE(found.unlimited.empty());
}

TEST(Ranges, StayExactForManyCachesWithNamesOfTheirOwn) {
  toy::ToyModel model;
  model.input("x", {"seq", "1"}).input("mask", {"total", "1"});
  for (int i = 0; i < 40; ++i) model.input("cache" + std::to_string(i), {"past" + std::to_string(i), "1"});
  for (int i = 0; i < 40; ++i) {
    const std::string n = std::to_string(i);
    model.op("concat", {"cache" + n, "x"}, "keys" + n).op("add", {"keys" + n, "mask"}, "scores" + n);
  }
  const auto analysis = model.infer({.dims = {{"*", {1, 64}}}});
  const Ranges found = ranges(*analysis, {});
  EXPECT_TRUE(std::ranges::all_of(found.sizes, [](const auto& entry) { return entry.second.exact; }));
  EXPECT_EQ(found.of(analysis->values.back()->dims[0]).greatest, 128);
}

TEST(Profiles, CoverPrefillAndDecodingApart) {
  toy::ToyModel model;
  model.input("x", {"seq", "1"}).input("cache", {"past", "1"}).op("concat", {"cache", "x"}, "keys");
  const auto analysis = model.infer({.dims = {{"past", {0, 64}}}, .assumes = {"past + seq <= 64"}});
  const std::vector<Profile> found = ranges(*analysis, {{}, true, {{"past", {9}}}}).profiles->profiles;
  using Shapes = std::vector<toy::Sizes>;
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].max, (Shapes{{64, 1}, {0, 1}}));
  EXPECT_EQ(found[1].min, (Shapes{{1, 1}, {0, 1}}));
  EXPECT_EQ(found[1].opt, (Shapes{{1, 1}, {9, 1}}));
  EXPECT_EQ(found[1].max, (Shapes{{1, 1}, {63, 1}}));
  EXPECT_THROW(ranges(*analysis, {{}, true, {{"cache", {64, 1}}}}), Error);
}

TEST(Profiles, GiveAShapeTensorsContentsAndNothingForAFixedModel) {
  toy::ToyModel model;
  model.input("x", {"2", "4"}).input("size", {"1"}, SYMSHAPE_INT64).input("label", {"1"}, SYMSHAPE_INT64);
  EXPECT_TRUE(ranges(*model.op("same", {"x"}, "y").infer(), {{}, true}).profiles->profiles.empty());
  model.op("resize", {"x", "size"}, "z");
  const Ranges found = ranges(*model.infer({.values = {{"size", {16}}, {"label", {5}}}}), {{}, true});
  EXPECT_EQ(found.profiles->profiles.at(0).max, (std::vector<toy::Sizes>{{2, 4}, {16}}));
  EXPECT_THROW(ranges(*model.infer(), {{}, true}), Error);
}

TEST(Ranges, BoundWhatDependsOnData) {
  toy::ToyModel model;
  model.input("x", {"N", "4"}).op("filter", {"x"}, "kept");
  const Options options{{{"N", {2, 10}}}};
  const auto analysis = model.infer(options);
  const Ranges found = ranges(*analysis, {});
  const SizeRange kept = found.of(analysis->values[1]->dims[0]);
  EXPECT_EQ(kept.least, 0);
  EXPECT_EQ(kept.greatest, 10);
  EXPECT_EQ(found.peak.bytes, 320);
  EXPECT_FALSE(kept.exact || found.peak.exact);
  EXPECT_EQ(ranges(*model.op("decode", {"x"}, "any").infer(options), {}).peak.unsized, std::vector<ValueId>{2});
}

TEST(Ranges, CountAListThatIsNoViewAsACopy) {
  toy::ToyModel model;
  model.input("x", {"10", "1"})
      .op("grow", {"x"}, "large")
      .op("pack", {"x", "large"}, "list")
      .op("first", {"list"}, "y");
  const Peak peak = ranges(*model.infer(), {}).peak;
  EXPECT_EQ(peak.bytes, 2 * (40 + 80));
  EXPECT_EQ(peak.node, 1U);
}

TEST(Ranges, SayWhatWasExpectedOfTheirOptions) {
  const auto analysis = toy::pyramid().infer();
  const std::vector<std::pair<RangeOptions, std::string>> cases{
      {{Budget{"", 1024}, false}, "nothing limits H and W"},
      {{Budget{"H", 1024}, false}, "nothing limits W"},
      {{{}, true}, "trtexec needs a greatest shape for each input"},
      {{Budget{"h", 1024}, false}, "no input size is named 'h'; did you mean 'H'"},
  };
  for (const auto& entry : cases) {
    const std::string message = toy::error_from([&] { ranges(*analysis, entry.first); });
    EXPECT_NE(message.find(entry.second), std::string::npos) << message;
  }
}

}  // namespace
}  // namespace symshape::core
