// A test of one op that is all text, as rule files and Python write them. symshape_test_op says what each part means.
#pragma once

#include <optional>
#include <string>
#include <vector>

struct symshape_engine;

namespace symshape::testing {

struct OpTest {
  std::string op;
  std::vector<std::string> operands{};
  std::vector<std::string> attributes{};
  std::optional<std::string> outputs{};
  std::optional<std::string> version{};
  std::vector<std::string> dims{};
  std::vector<std::string> assumes{};

  std::vector<std::string> gives{};
  std::vector<std::string> bounds{};
  std::vector<std::string> needs{};
  std::vector<std::string> needs_only{};
  std::vector<std::string> fails{};
  std::optional<bool> in_doubt{};
  bool cross_check = false;
};

// The first fault in words, or nothing. The engine needs the source pack. Throws std::invalid_argument for a text
// that cannot be read.
std::string check_op(const OpTest& test, const symshape_engine* engine);

}  // namespace symshape::testing
