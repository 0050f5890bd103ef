// A rule file's tests:  test OP(operands; attributes) -> results  if …  for …   or   test OP(…) fails "text"
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "host/rule_files/source.hpp"

namespace symshape::host::rule_files {

struct TestLine {
  std::string op;
  std::vector<std::pair<std::string, std::string>> settings;  // as symshape_test_op takes them
};

// Moves past the word `test`, if the statement is one.
bool starts_test(Cursor& cursor);

// What follows that word. Types and formulas stay text, for the test kit to read: it shares no code with what it
// judges.
TestLine parse_test(Cursor& cursor);

}  // namespace symshape::host::rule_files
