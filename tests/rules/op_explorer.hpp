// Tries one op with random operands and attributes. Blind guesses would stop at a rule's first check, so it mends what
// each error complains of, and goes on from the cases that reached something new.
#pragma once

#include "sdk/testing/malformed.hpp"

namespace symshape::rule_tests {

class OpExplorer {
 public:
  OpExplorer(const Engine& engine, std::string op, uint32_t seed);

  // The first fault in words, or nothing.
  std::string explore(int rounds);
  // Whether some case got through the rule.
  [[nodiscard]] bool was_answered() const { return was_answered_; }

 private:
  struct Case {
    std::vector<testing::Type> operands{};
    std::vector<testing::SketchAttribute> attributes{};
    size_t result_count = 1;
    int64_t version = testing::Sketch::kNewestVersion;
    size_t region_count = 0;
    size_t argument_count = 0;  // of each region
    size_t yield_count = 0;
  };

  [[nodiscard]] testing::Sketch sketch_of(const Case& tried) const;
  testing::Type plausible_tensor(size_t rank);
  void set_attribute(Case& tried, const std::string& name);
  void change(Case& tried);
  bool mend_attribute(Case& tried, const std::string& error);
  bool mend_operand(Case& tried, const std::string& error);
  bool is_news(const testing::Outcome& outcome);

  const Engine& engine_;
  std::string op_;
  testing::Mutator mutator_;
  std::map<std::string, int32_t> attribute_kinds_;
  std::vector<std::string> words_;  // from errors, which often list a string attribute's values
  std::set<std::string> endings_;
  bool was_answered_ = false;
};

}  // namespace symshape::rule_tests
