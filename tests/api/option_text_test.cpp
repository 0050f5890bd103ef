#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

std::string checked(const Analysis& analysis, const std::string& input) {
  std::string report;
  analysis.report_check({}, append_to(report), {{"input", input}});
  return report;
}

std::string budgeted(const Analysis& analysis, const std::string& budget) {
  std::string report;
  analysis.report_ranges(append_to(report), {{"budget", budget}, {"format", "json"}});
  return report;
}

TEST(OptionText, TakesAShapeInEachUsualSpelling) {
  const Analysis analysis = analyse(halving_bytes());
  for (const char* input : {"x=3,8", "x=3x8", "x=3X8", "x=(3, 8)", "x=(3, 8,)", "x= [3, 8]", "x:3x8", "x:[3,8]"}) {
    EXPECT_PRED2(contains, checked(analysis, input), "[3, 4]");
  }
  EXPECT_TRUE(refuses([&] { checked(analysis, "x"); }, "--input 'x': expected NAME=SIZES"));
  for (const char* input : {"x=1,", "x=(,)", "x=-1,3", "x=1.5,3", "x=(1,3]", "x=99999999999999999999,3"}) {
    EXPECT_TRUE(refuses([&] { checked(analysis, input); }, "is not a size")) << input;
  }
}

TEST(OptionText, TakesAnAmountOfMemoryInEachUsualSpelling) {
  const Analysis analysis = analyse(halving_bytes(), {{"dim", "C=2"}});
  const std::vector<std::pair<std::string, int64_t>> cases{
      {"4096", 4096},    {"8G", 8LL << 30},    {"8g", 8LL << 30},  {"8Gi", 8LL << 30},        {"512M", 512 << 20},
      {"1.5 KiB", 1536}, {"N=2mb", 2'000'000}, {"x[0]=1kB", 1000}, {"1TB", 1'000'000'000'000}};
  for (const auto& [text, bytes] : cases) {
    EXPECT_PRED2(contains, budgeted(analysis, text), "\"bytes\":" + std::to_string(bytes) + ',');
  }
  for (const char* text : {"", "2 gallons", "-1MB", "nan", "1e30TB", "G"}) {
    EXPECT_TRUE(refuses([&] { budgeted(analysis, text); }, "expected an amount of memory")) << text;
  }
}

TEST(OptionText, PrefersAnExactNameToAGlob) {
  using namespace onnx_writer;
  const std::string bytes = sample_bytes(input("a=b,c", tensor_type({"2*n", "2n"})) + output("a=b,c"));
  const Analysis analysis = analyse(bytes, {{"dim", "2*n=4"}});
  EXPECT_STREQ(analysis.symbol(0).upper, "4");
  EXPECT_EQ(analysis.symbol(1).upper, nullptr);
  EXPECT_PRED2(contains, checked(analysis, "a=b,c=4,7"), "[4, 7]");
}

TEST(OptionText, NamesTheOptionThatWouldHelp) {
  const Analysis analysis = analyse(halving_bytes());
  EXPECT_TRUE(refuses([&] { budgeted(analysis, "1G"); }, "nothing limits N and C (see --dim"));
  EXPECT_TRUE(refuses([&] { analyse(halving_bytes(), {{"dim", "N=9..2"}}); }, "9 <= N <= 2: the range is empty"));
}

}  // namespace
}  // namespace symshape::api_tests
