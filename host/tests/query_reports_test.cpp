#include <gtest/gtest.h>

#include "core/tests/toy_model.hpp"
#include "host/reports/queries.hpp"

namespace symshape::host {
namespace {

template <class Result>
std::string query_report(void (*write)(const core::Analysis&, const Result&, Output&), const core::Analysis& analysis,
                         const Result& result) {
  std::string text;
  Output out([&](std::string_view piece) { text += piece; });
  write(analysis, result, out);
  out.flush();
  return "\n" + text;
}

template <class Result>
std::string query_report(Document (*make)(const core::Analysis&, const Result&), const core::Analysis& analysis,
                         const Result& result) {
  std::string text;
  Output out([&](std::string_view piece) { text += piece; });
  make(analysis, result).write_json(out);
  out.flush();
  return "\n" + text;
}

toy::ToyModel filtering_model() {
  toy::ToyModel model;
  model.input("x:0", {"N", "4"}).op("shrink", {"x:0"}, "half").op("filter", {"half"}, "kept").op("grow", {"kept"}, "y");
  return model;
}

TEST(CheckReport, GivesTheOpAndTheNearestSizes) {
  const auto analysis = toy::pyramid().infer();
  const core::CheckResult result = core::check(*analysis, std::vector<core::NamedInput>{{"x", {10, 8}}});
  EXPECT_EQ(query_report(check_text, *analysis, result), R"~(
error: x[0] = 10 does not fit: add #7 (net/y) would fail on [5, 4] and [6, 4]: sizes must be equal or 1 to broadcast
       nearest sizes that work: 8 and 11; any multiple of 4 works
)~");
  EXPECT_EQ(query_report(check_json, *analysis, result), R"~(
{
  "ok": false,
  "decided": true,
  "cause": null,
  "outputs": {},
  "bounds": {},
  "violations": [
    {"op":"add #7","scope":"net/y","message":"x[0] = 10 does not fit: add #7 (net/y) would fail on [5, 4] and [6, 4]: sizes must be equal or 1 to broadcast","nearest":{"H":[8,11]},"advice":"any multiple of 4 works"}
  ],
  "suggestion": null,
  "caveats": []
}
)~");
}

TEST(CheckReport, GivesOutputShapesOrTheirBounds) {
  const auto analysis = filtering_model().infer();
  const core::CheckResult result = core::check(*analysis, std::vector<core::NamedInput>{{"x:0", {9, 4}}});
  EXPECT_EQ(query_report(check_text, *analysis, result), R"~(
ok: these sizes work
outputs  y  float32[0..10, 4]
)~");
  EXPECT_EQ(query_report(check_json, *analysis, result), R"~(
{
  "ok": true,
  "decided": true,
  "cause": null,
  "outputs": {
    "y": [null,4]
  },
  "bounds": {
    "y": {"min":[0,4],"max":[10,4]}
  },
  "violations": [],
  "suggestion": null,
  "caveats": []
}
)~");
}

TEST(ExplainReport, ListsOnlyTheOpsThatChangedEachSize) {
  const auto analysis = toy::pyramid().infer();
  EXPECT_EQ(query_report(explain_text, *analysis, core::explain(*analysis, "up")), R"~(
up  float32[2*((H + 3) // 4), 2*((W + 3) // 4)]  from grow #6 (net/up)
axis 0   H                 input x
         (H + 1) // 2      shrink #0 (net/h2)
         (H + 3) // 4      shrink #3 (net/h4)
         2*((H + 3) // 4)  grow #5 (net/up_h)
axis 1   W                 input x
         (W + 1) // 2      shrink #1 (net/half)
         (W + 3) // 4      shrink #4 (net/quarter)
         2*((W + 3) // 4)  grow #6 (net/up)
)~");
  EXPECT_EQ(toy::error_from([&] { core::explain(*analysis, "quater"); }),
            "no value is named 'quater'; did you mean 'quarter'?");
}

TEST(ExplainReport, FollowsAFixedSizeToTheOperandThatSetsIt) {
  toy::ToyModel model;
  model.input("x", {"8", "1"}).input("w", {"1", "5"}).op("shrink", {"x"}, "half").op("add", {"half", "w"}, "y");
  const auto analysis = model.infer();
  EXPECT_EQ(query_report(explain_text, *analysis, core::explain(*analysis, "y")), R"~(
y  float32[4, 5]  from add #1 (net/y)
axis 0   8  input x
         4  shrink #0 (net/half)
axis 1   5  input w
)~");
}

TEST(ExplainReport, NamesTheOpThatOpenedASize) {
  const auto analysis = filtering_model().infer();
  EXPECT_EQ(query_report(explain_text, *analysis, core::explain(*analysis, "y")), R"~(
y  float32[2*u0, 4]  from grow #2 (net/y)
axis 0   u0                       filter #1 (net/kept)
         2*u0                     grow #2 (net/y)
         0 <= u0 <= (N + 1) // 2  opened by filter #1 (net/kept)
axis 1   4  input x:0
)~");
  EXPECT_EQ(query_report(explain_json, *analysis, core::explain(*analysis, "y")), R"~(
{
  "value": "y",
  "type": "float32[2*u0, 4]",
  "rank_lost_at": null,
  "dims": [
    {"size":"2*u0","steps":[{"op":"filter #1 (net/kept)","value":"kept","size":"u0","from":[]},{"op":"grow #2 (net/y)","value":"y","size":"2*u0","from":["u0"]}],"opened_by":{"u0":"filter #1 (net/kept)"}},
    {"size":4,"steps":[{"op":null,"value":"x:0","size":4,"from":[]}],"opened_by":{}}
  ],
  "items": []
}
)~");
}

TEST(ExplainReport, NamesTheOpThatLostTheRank) {
  const auto analysis = toy::ToyModel().input("x", {"N"}).op("mystery", {"x"}, "a").op("same", {"a"}, "b").infer();
  EXPECT_EQ(query_report(explain_text, *analysis, core::explain(*analysis, "b")), R"~(
b  unknown  from same #1 (net/b)
its rank is unknown since mystery #0 (net/a), which has no rule
)~");
}

TEST(RangesReport, GivesShapesPeakBudgetAndFlags) {
  const auto analysis = filtering_model().infer({{{"N", {2, 100}}}});
  const core::Ranges ranges = core::ranges(*analysis, {core::Budget{"", 1024}, true});
  const auto all_text = [](const core::Analysis& of, const core::Ranges& found, Output& out) {
    ranges_text(of, found, true, out);
  };
  EXPECT_EQ(query_report(+all_text, *analysis, ranges), R"~(
budget   N up to 42 fits in 1.0 KiB (peak at most 1008 bytes)
         for activations only: a runtime's own workspace comes on top
trtexec  --minShapes=\'x:0\':2x4 --optShapes=\'x:0\':51x4 --maxShapes=\'x:0\':100x4
peak     at most 2.3 KiB at shrink #0 (net/half)
         of live activations in execution order, unfused; views take no memory
         a runtime's own workspace comes on top
inputs   x:0  float32[2..100, 4]
outputs  y  float32[0..100, 4] (bounds)
values   half  float32[1..50, 4]
         kept  float32[0..50, 4] (bounds)
         y     float32[0..100, 4] (bounds)
)~");
  EXPECT_EQ(query_report(ranges_json, *analysis, ranges), R"~(
{
  "peak_bytes": 2400,
  "peak": {"op":"shrink #0 (net/half)","exact":false,"sized_bytes":2400,"unsized":[]},
  "weight_bytes": 0,
  "budget": {"bytes":1024,"largest":{"N":42},"known":true,"all_fit":null},
  "trtexec": "--minShapes=\\'x:0\\':2x4 --optShapes=\\'x:0\\':51x4 --maxShapes=\\'x:0\\':100x4",
  "profiles": [
    {"min":{"x:0":[2,4]},"opt":{"x:0":[51,4]},"max":{"x:0":[100,4]}}
  ],
  "unlimited": [],
  "while": [],
  "caveats": [],
  "inputs": {
    "x:0": {"min":[2,4],"max":[100,4]}
  },
  "outputs": {
    "y": {"min":[0,4],"max":[100,4],"exact":false}
  },
  "values": {
    "x:0": {"min":[2,4],"max":[100,4]},
    "half": {"min":[1,4],"max":[50,4]},
    "kept": {"min":[0,4],"max":[50,4],"exact":false},
    "y": {"min":[0,4],"max":[100,4],"exact":false}
  }
}
)~");
}

}  // namespace
}  // namespace symshape::host
