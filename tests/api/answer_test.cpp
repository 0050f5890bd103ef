#include <array>

#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

const symshape_entry_info& member(const symshape_entry_info& map, std::string_view key) {
  for (size_t i = 0; i < map.count; ++i) {
    if (map.items[i]->key == key) return *map.items[i];
  }
  throw std::out_of_range(std::string(key));
}

Analysis analyse_with(const Settings& settings) {
  return sample_engine().infer_with(Model::from_bytes(halving_bytes()), settings);
}

TEST(Answers, TakeNumbersAndGiveRecordsThatOutliveTheAnalysis) {
  const std::array<int64_t, 2> range{2, 9}, shape{3, 8};
  const Answer answer =
      analyse_with({{"dim", "N", 2, range.data(), nullptr}, {"assume", "C <= 64", 0, nullptr, nullptr}})
          .check({{"input", "x", 2, shape.data(), nullptr}});
  EXPECT_EQ(answer.info().verdict, SYMSHAPE_VERDICT_VALID);
  const symshape_entry_info& entries = *answer.info().entries;
  EXPECT_EQ(member(entries, "ok").kind, SYMSHAPE_ENTRY_BOOL);
  EXPECT_EQ(member(member(entries, "outputs"), "y").items[1]->integer, 4);
  EXPECT_EQ(member(member(entries, "outputs"), "found").items[0]->kind, SYMSHAPE_ENTRY_NULL);
  std::string text;
  answer.report(append_to(text));
  EXPECT_PRED2(contains, text, "float32[3, 4]");
}

TEST(Answers, CoverExplainAndRanges) {
  const int64_t two = 2, bytes = 1200;
  const Analysis analysis = analyse_with({{"dim", "C", 1, &two, nullptr}});
  EXPECT_STREQ(member(*analysis.explain("y").info().entries, "type").text, "float32[N, 1]");
  const Answer answer = analysis.ranges({{"budget", "N", 1, &bytes, nullptr}});
  EXPECT_EQ(member(member(*answer.info().entries, "budget"), "bytes").integer, bytes);
}

TEST(Answers, RefuseNumbersThatAnOptionDoesNotTake) {
  const std::array<int64_t, 3> three{1, 2, 3};
  const double real = 1;
  EXPECT_TRUE(refuses([&] { analyse_with({{"dim", "N", 3, three.data(), nullptr}}); }, "takes one size"));
  EXPECT_TRUE(refuses([&] { analyse_with({{"dim", "N", 1, nullptr, &real}}); }, "takes integers"));
  EXPECT_TRUE(refuses([&] { analyse_with({{"dim", "N", 1, nullptr, nullptr}}); }, "takes integers"));
  EXPECT_TRUE(refuses([&] { analyse_with({{"dim", nullptr, 1, three.data(), nullptr}}); }, "needs a value"));
  EXPECT_TRUE(refuses([&] { analyse_with({{"assume", "N > 1", 1, three.data(), nullptr}}); }, "takes no numbers"));
}

}  // namespace
}  // namespace symshape::api_tests
