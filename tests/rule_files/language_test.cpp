// What rule files mean.
#include <random>
#include <regex>

#include "tests/rule_files/rule_file_fixture.hpp"

namespace symshape::rule_file_tests {
namespace {

TEST_F(RuleFile, TheFirstFormatStillMeansTheSame) {
  EXPECT_EQ(test_report(project_file("tests/rule_files/format_1.rules")), "58 passed, 0 failed\n");
}

TEST_F(RuleFile, ReadsTheSameHoweverItIsSaved) {
  const std::string clean = project_file("tests/rule_files/format_1.rules");
  const std::string report = test_report(clean);
  const auto with = [&](const char* from, const char* to) { return std::regex_replace(clean, std::regex(from), to); };
  EXPECT_EQ(test_report("\xef\xbb\xbf" + with("\n", " \r\n")), report);
  EXPECT_EQ(test_report(with("\n", "\r")), report);
  EXPECT_EQ(test_report("# caf\xe9\n" + with("    ", "\t") + "# no line end"), report);
  EXPECT_EQ(load_error("\xef\xbb\xbf"
                       "a.Op(x[N]) -> [M]\r\n"),
            load_error("a.Op(x[N]) -> [M]"));
  EXPECT_EQ(load_error("\r\n\r\na.Op(x[N])\r\n  -> [M]\r\n"), load_error("\n\na.Op(x[N])\n  -> [M]"));
}

TEST_F(RuleFile, TheManualsExamplesPass) {
  for (const char* page : {"docs/rule-files.md", "docs/writing-a-pack.md"}) {
    std::istringstream lines(project_file(page));
    std::string examples;
    bool is_example = false;
    for (std::string line; std::getline(lines, line);) {
      if (is_example && line != "```") examples += line + "\n";
      if (line.starts_with("```")) is_example = line == "```rules";
    }
    EXPECT_PRED2(contains, test_report(examples), " passed, 0 failed") << page;
  }
}

class RandomFormulas {
 public:
  std::string size(int depth) {
    if (depth == 0) return pick({"A", "B", "n", "1", "2", "5"});
    const std::string a = size(depth - 1), b = size(static_cast<int>(random_() % depth));
    switch (random_() % 4) {
      case 0: return pick({"min(", "max("}) + a + ", " + b + ")";
      case 1: return "(" + a + pick({" // ", " % "}) + "(abs(" + b + ") + 1))";
      case 2: return "(" + a + " if " + condition(depth - 1) + " else " + b + ")";
      default: return "(" + a + pick({" + ", " - ", "*"}) + b + ")";
    }
  }

 private:
  std::string condition(int depth) {
    std::string test = size(depth);
    test += pick({" == ", " != ", " < ", " >= "});
    test += size(0);
    if (depth == 0) return test;
    test += pick({" and ", " or ", " and not "});
    return test + condition(depth - 1);
  }
  std::string pick(const std::vector<const char*>& choices) { return choices[random_() % choices.size()]; }

  std::mt19937 random_{1};
};

// The test kit reads and evaluates each with code of its own.
TEST_F(RuleFile, RandomFormulasMeanWhatTheyDoInPython) {
  RandomFormulas formulas;
  std::ostringstream text;
  for (int i = 0; i < 60; ++i) {
    const std::string size = "abs(" + formulas.size(1 + i % 3) + ")";
    text << "a.Op" << i << "(x[A, B]; n) -> [" << size << "]\ntest a.Op" << i << "(int8[A, B]; n=-3) -> int8["
         << std::regex_replace(size, std::regex("\\bn\\b"), "(-3)") << "]\n";
  }
  EXPECT_EQ(test_report(text.str()), "60 passed, 0 failed\n");
}

}  // namespace
}  // namespace symshape::rule_file_tests
