// A rule file's tests:  test OP(operands; attributes) -> results  if …  for …   or   test OP(…) fails "text"
#pragma once

#include "host/rule_files/source.hpp"
#include "sdk/testing/op_test.hpp"

namespace symshape::host::rule_files {

// Moves past the word `test`, if the statement is one.
bool starts_test(Cursor& cursor);

// What follows that word. Types and formulas stay text, for the test kit to read: it shares no code with what it
// judges.
testing::OpTest parse_test(Cursor& cursor);

}  // namespace symshape::host::rule_files
