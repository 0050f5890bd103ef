// What a test expects, against the engine's answer. Each check gives the fault in words, or nothing.
#pragma once

#include "answer.hpp"

namespace symshape::testing {

class Expectations {
 public:
  explicit Expectations(Answer answer) : answer_(std::move(answer)) {}

  Answer& answer() { return answer_; }

  std::string check_types(const std::vector<std::string>& values, const std::vector<std::string>& types);
  std::string check_bounds(const std::string& name, std::string_view lower, std::string_view upper);
  // That the graph refuses the sizes that break it, and that it accepts those that meet it.
  std::string check_necessary(std::string_view condition);
  std::string check_sufficient(std::string_view condition);

 private:
  void name_open_sizes(const Type& expected, const Type& actual);
  [[nodiscard]] Formula resolved(const Formula& written) const;
  std::string compare(const Formula& expected, const Formula& actual);
  std::string compare(const Type& expected, const Type& actual);
  std::string compare_bound(std::string_view expected, const std::optional<Formula>& actual);

  Answer answer_;
  Replacements open_names_;  // the test's names for open sizes
};

}  // namespace symshape::testing
