#include "host/rule_files/test_lines.hpp"

#include <algorithm>
#include <initializer_list>

namespace symshape::host::rule_files {
namespace {

// Up to the first of the tokens that is outside brackets and quotes.
std::string text_until(Cursor& cursor, std::initializer_list<std::string_view> ends, std::string_view wanted) {
  const size_t start = cursor.offset();
  std::string closers;
  const auto sees = [&](std::string_view token) { return cursor.sees(token); };
  while (!cursor.at_end() && (!closers.empty() || std::ranges::none_of(ends, sees))) {
    const char next = cursor.text()[cursor.offset()];
    if (next == '"') {
      cursor.quoted("");
    } else if (cursor.sees_name()) {
      cursor.name("");
    } else {
      if (const size_t kind = std::string_view("([{").find(next); kind != std::string_view::npos)
        closers += ")]}"[kind];
      if (std::string_view(")]}").find(next) != std::string_view::npos) {
        if (!closers.ends_with(next)) break;
        closers.pop_back();
      }
      cursor.move_to(cursor.offset() + 1);
    }
  }
  if (!closers.empty()) cursor.expect(std::string(1, closers.back()));
  if (cursor.offset() == start) cursor.fail_expecting(wanted);
  return on_one_line(cursor.text().substr(start, cursor.offset() - start));
}

void parse_expectations(Cursor& cursor, testing::OpTest& test) {
  cursor.expect("->", "'->' and the results, or 'fails' and a part of the message");
  do test.gives.emplace_back(text_until(cursor, {",", "if", "for", "in doubt"}, "a result, such as float32[N, 3]"));
  while (cursor.accept(","));
  std::string needs;
  while (!cursor.at_end() && !cursor.sees("in doubt")) {
    if (cursor.accept("if")) {
      const std::string condition = text_until(cursor, {"if", "for", "in doubt"}, "a condition");
      needs = needs.empty() ? condition : "(" + needs + ") and (" + condition + ")";
      continue;
    }
    cursor.expect("for", "'if', 'for', 'in doubt' or the end of the line");
    do test.bounds.emplace_back(text_until(cursor, {",", "if", "for", "in doubt"}, "bounds, such as K in 0..N"));
    while (cursor.accept(","));
  }
  test.in_doubt = cursor.accept("in doubt");
  cursor.expect_end("the end of the line");
  test.needs_only.emplace_back(needs.empty() ? "True" : needs);
  test.cross_check = true;
}

}  // namespace

bool starts_test(Cursor& cursor) {
  const std::string_view rest = cursor.text().substr(cursor.offset());
  return rest.substr(0, rest.find_first_of(" \t\n")) == "test" && cursor.accept("test");
}

testing::OpTest parse_test(Cursor& cursor) {
  testing::OpTest test{std::string(cursor.op_name())};
  cursor.expect("(", "'(' and the operands");
  while (!cursor.sees(";") && !cursor.sees(")")) {
    test.operands.emplace_back(text_until(cursor, {",", ";"}, "an operand, such as float32[N, 3]"));
    if (!cursor.accept(",")) break;
  }
  for (bool more = cursor.accept(";"); more && !cursor.sees(")"); more = cursor.accept(",")) {
    test.attributes.emplace_back(text_until(cursor, {","}, "an attribute, such as factor=4"));
  }
  cursor.expect(")", "',' or ')'");
  if (!cursor.accept("fails")) {
    parse_expectations(cursor, test);
    return test;
  }
  test.fails.emplace_back(cursor.at_end() ? "" : cursor.quoted("a part of the message, in double quotes"));
  cursor.expect_end("the end of the line");
  return test;
}

}  // namespace symshape::host::rule_files
