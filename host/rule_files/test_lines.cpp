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

void parse_expectations(Cursor& cursor, TestLine& test) {
  cursor.expect("->", "'->' and the results, or 'fails' and a part of the message");
  do
    test.settings.emplace_back("gives",
                               text_until(cursor, {",", "if", "for", "in doubt"}, "a result, such as float32[N, 3]"));
  while (cursor.accept(","));
  std::string needs;
  while (!cursor.at_end() && !cursor.sees("in doubt")) {
    if (cursor.accept("if")) {
      const std::string condition = text_until(cursor, {"if", "for", "in doubt"}, "a condition");
      needs = needs.empty() ? condition : "(" + needs + ") and (" + condition + ")";
      continue;
    }
    cursor.expect("for", "'if', 'for', 'in doubt' or the end of the line");
    do
      test.settings.emplace_back("bounds",
                                 text_until(cursor, {",", "if", "for", "in doubt"}, "bounds, such as K in 0..N"));
    while (cursor.accept(","));
  }
  test.settings.emplace_back("in-doubt", cursor.accept("in doubt") ? "True" : "False");
  cursor.expect_end("the end of the line");
  test.settings.emplace_back("needs-only", needs.empty() ? "True" : needs);
  test.settings.emplace_back("cross-check", "");
}

}  // namespace

bool starts_test(Cursor& cursor) {
  const std::string_view rest = cursor.text().substr(cursor.offset());
  return rest.substr(0, rest.find_first_of(" \t\n")) == "test" && cursor.accept("test");
}

TestLine parse_test(Cursor& cursor) {
  TestLine test{std::string(cursor.op_name()), {}};
  cursor.expect("(", "'(' and the operands");
  while (!cursor.sees(";") && !cursor.sees(")")) {
    test.settings.emplace_back("operand", text_until(cursor, {",", ";"}, "an operand, such as float32[N, 3]"));
    if (!cursor.accept(",")) break;
  }
  for (bool more = cursor.accept(";"); more && !cursor.sees(")"); more = cursor.accept(",")) {
    test.settings.emplace_back("attr", text_until(cursor, {","}, "an attribute, such as factor=4"));
  }
  cursor.expect(")", "',' or ')'");
  if (!cursor.accept("fails")) {
    parse_expectations(cursor, test);
    return test;
  }
  test.settings.emplace_back("fails", cursor.at_end() ? "" : cursor.quoted("a part of the message, in double quotes"));
  cursor.expect_end("the end of the line");
  return test;
}

}  // namespace symshape::host::rule_files
