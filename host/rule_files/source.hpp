// A rule file's text, cut into statements, and a cursor over one of them. Mistakes are thrown as core::Error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace symshape::host::rule_files {

// A line, with the indented ones that continue it.
struct Statement {
  size_t begin;
  size_t end;
  size_t line;
  size_t line_begin;
};

class Source {
 public:
  Source(std::string_view bytes, std::string location);

  // With no comments and no byte order mark, and with '\n' to end each line. Lines and columns are the file's.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& location() const { return location_; }
  [[nodiscard]] std::string_view file_name() const;
  [[nodiscard]] const std::vector<Statement>& statements() const { return statements_; }

  // "folder/my.rules:3:14: cause"
  [[nodiscard]] std::string describe(const Statement& statement, size_t offset, const std::string& cause) const;
  [[noreturn]] void fail(const Statement& statement, size_t offset, const std::string& cause) const;

 private:
  void add_line(std::string_view line, size_t number);

  std::string location_;
  std::string text_;
  std::vector<Statement> statements_;
};

struct Number {
  bool is_real;
  int64_t integer;
  double real;
};

// Each method first skips spaces.
class Cursor {
 public:
  Cursor(const Source& source, const Statement& statement);

  // Up to the statement's end. Offsets are into this.
  [[nodiscard]] std::string_view text() const { return text_; }
  size_t offset();
  void move_to(size_t offset) { at_ = offset; }
  bool at_end() { return offset() == text_.size(); }

  // A token that ends in a letter matches only a whole word.
  bool sees(std::string_view token);
  bool accept(std::string_view token);
  // `wanted` says what may stand here, if more than the token may.
  void expect(std::string_view token, std::string_view wanted = {});
  void expect_end(std::string_view wanted);

  // A word that starts what may follow a signature's results.
  bool sees_clause() { return sees("if") || sees("for") || sees("expects") || sees("cost"); }
  bool sees_name();
  std::string_view name(std::string_view wanted);
  std::string_view op_name();
  Number number(std::string_view wanted);
  // Without its quotes.
  std::string_view quoted(std::string_view wanted);

  [[noreturn]] void fail_at(size_t offset, const std::string& cause) const { source_.fail(statement_, offset, cause); }
  [[noreturn]] void fail_expecting(std::string_view wanted);

 private:
  const Source& source_;
  const Statement& statement_;
  std::string_view text_;
  size_t at_;
};

// Whether a rule file can spell it.
bool is_name(std::string_view text);
bool is_op_name(std::string_view text);

// Trimmed, and with one space for each run of spaces and line ends.
std::string on_one_line(std::string_view text);

// "; did you mean 'a'?" if one of the names is close, or else `otherwise`.
std::string nearest_or(std::string_view name, const std::vector<std::string_view>& names, const std::string& otherwise);

}  // namespace symshape::host::rule_files
