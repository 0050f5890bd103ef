#include "host/rule_files/source.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "host/rule_files/limits.hpp"

namespace symshape::host::rule_files {
namespace {

constexpr std::string_view kSpaces = " \t\n";
constexpr std::string_view kAfterOpName = " \t\n()[]=,;\"#";

bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_name(char c) { return starts_name(c) || (c >= '0' && c <= '9'); }
bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xc0U) == 0x80; }

std::string_view leading_word(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, continues_name) - text.begin());
}

std::string_view without_comment(std::string_view line) {
  if (line.find('#') == std::string_view::npos) return line;
  bool is_quoted = false;
  const auto starts_comment = [&](char c) {
    is_quoted = is_quoted != (c == '"');
    return c == '#' && !is_quoted;
  };
  return line.substr(0, std::ranges::find_if(line, starts_comment) - line.begin());
}

// Nothing inside a statement looks like `a.b(`, `a.b =` or `test a.b(`, so a whole file may be indented.
bool starts_statement(std::string_view line) {
  if (leading_word(line) == "test") line.remove_prefix(std::min(line.find_first_not_of(kSpaces, 4), line.size()));
  const std::string_view op = line.substr(0, line.find_first_of(kAfterOpName));
  const size_t next = line.find_first_not_of(kSpaces, op.size());
  const size_t dot = op.rfind('.');
  return is_op_name(op) && starts_name(op[dot + 1]) && op.find("..") == std::string_view::npos &&
         next != std::string_view::npos && (line[next] == '(' || line[next] == '=');
}

}  // namespace

Source::Source(std::string_view bytes, std::string location) : location_(std::move(location)) {
  const Statement start{0, 0, 1, 0};
  if (bytes.size() > kMaxFileBytes) {
    fail(start, 0, "the file is over the limit of " + std::to_string(kMaxFileBytes) + " bytes; split it");
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
      bytes.substr(0, 2).find('\0') != std::string_view::npos) {
    fail(start, 0, "the file is in UTF-16, or is not text; save it as UTF-8");
  }
  text_.reserve(bytes.size() + 1);
  for (size_t number = 1; !bytes.empty(); ++number) {
    // Files that were joined have a mark at the start of each.
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
    const size_t end = std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; }) - bytes.begin();
    add_line(without_comment(bytes.substr(0, end)), number);
    bytes.remove_prefix(std::min(bytes.size(), end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  for (const Statement& statement : statements_) {
    const std::string_view text = std::string_view(text_).substr(statement.begin, statement.end - statement.begin);
    if (text.size() > kMaxStatementBytes && on_one_line(text).size() > kMaxStatementBytes) {
      fail(statement, statement.begin,
           "this is over the limit of " + std::to_string(kMaxStatementBytes) +
               " bytes; write the rule in Python or C++");
    }
  }
}

void Source::add_line(std::string_view line, size_t number) {
  const size_t begin = text_.size();
  text_.append(line).push_back('\n');
  const size_t indent = line.find_first_not_of(kSpaces);
  if (indent == std::string_view::npos) return;
  if (indent == 0 || statements_.empty() || starts_statement(line.substr(indent))) {
    statements_.push_back({begin + indent, 0, number, begin});
  }
  statements_.back().end = begin + line.find_last_not_of(kSpaces) + 1;
}

std::string_view Source::file_name() const { return std::string_view(location_).substr(location_.rfind('/') + 1); }

std::string Source::describe(const Statement& statement, size_t offset, const std::string& cause) const {
  const std::string_view before = std::string_view(text_).substr(statement.line_begin, offset - statement.line_begin);
  const std::string_view in_line = before.substr(before.rfind('\n') + 1);
  const size_t line = statement.line + std::ranges::count(before, '\n');
  const size_t column = 1 + in_line.size() - std::ranges::count_if(in_line, continues_character);
  return core::printable(location_) + ":" + std::to_string(line) + ":" + std::to_string(column) + ": " + cause;
}

void Source::fail(const Statement& statement, size_t offset, const std::string& cause) const {
  throw core::Error(core::Fault::bad_pack, describe(statement, offset, cause));
}

Cursor::Cursor(const Source& source, const Statement& statement)
    : source_(source),
      statement_(statement),
      text_(std::string_view(source.text()).substr(0, statement.end)),
      at_(statement.begin) {}

size_t Cursor::offset() { return at_ = std::min(text_.find_first_not_of(kSpaces, at_), text_.size()); }

bool Cursor::sees(std::string_view token) {
  const std::string_view rest = text_.substr(offset());
  return rest.starts_with(token) && (!continues_name(token.back()) || leading_word(rest.substr(token.size())).empty());
}

bool Cursor::accept(std::string_view token) {
  if (!sees(token)) return false;
  at_ += token.size();
  return true;
}

void Cursor::expect(std::string_view token, std::string_view wanted) {
  if (!accept(token)) fail_expecting(wanted.empty() ? core::in_quotes(token) : wanted);
}

void Cursor::expect_end(std::string_view wanted) {
  if (!at_end()) fail_expecting(wanted);
}

bool Cursor::sees_name() { return is_name(leading_word(text_.substr(offset()))); }

std::string_view Cursor::name(std::string_view wanted) {
  if (!sees_name()) fail_expecting(wanted);
  const std::string_view word = leading_word(text_.substr(at_));
  at_ += word.size();
  return word;
}

std::string_view Cursor::op_name() {
  const std::string_view rest = text_.substr(offset());
  const std::string_view op = rest.substr(0, rest.find_first_of(kAfterOpName));
  if (!is_op_name(op)) {
    if (sees("->") || sees_clause()) fail_at(at_, "indent a line that continues a rule");
    if (sees("//")) fail_at(at_, "comments start with '#'");
    if (!is_name(op)) fail_expecting("an op's name, such as com.example.MyOp");
    fail_at(at_, core::in_quotes(op) + " lacks its domain; write DOMAIN." + std::string(op) + ", or ai.onnx." +
                     std::string(op) + " for the default one, or custom_op." + std::string(op) + " for Paddle");
  }
  at_ += op.size();
  return op;
}

Number Cursor::number(std::string_view wanted) {
  const char* first = text_.data() + offset();
  const std::string_view digits = text_.substr(at_, text_.find_first_not_of("+-0123456789.eE", at_) - at_);
  const char* last = first + digits.size();
  Number number{digits.find_first_of(".eE") != std::string_view::npos, 0, 0};
  const auto [end, error] =
      number.is_real ? std::from_chars(first, last, number.real) : std::from_chars(first, last, number.integer);
  if (error == std::errc::result_out_of_range) fail_at(at_, "this number does not fit in 64 bits");
  if (error != std::errc() || end != last) fail_expecting(wanted);
  if (!number.is_real) number.real = static_cast<double>(number.integer);
  at_ += digits.size();
  return number;
}

std::string_view Cursor::quoted(std::string_view wanted) {
  expect("\"", wanted);
  const size_t end = text_.find_first_of("\"\n", at_);
  if (end == std::string_view::npos || text_[end] != '"') fail_at(at_ - 1, "close this quote on its line");
  const size_t start = std::exchange(at_, end + 1);
  return text_.substr(start, end - start);
}

void Cursor::fail_expecting(std::string_view wanted) {
  const std::string expected = "expected " + std::string(wanted);
  if (at_end()) fail_at(at_, expected + ", but the line ends");
  const std::string_view rest = text_.substr(at_);
  size_t size = std::max<size_t>(leading_word(rest).size(), 1);
  if (static_cast<unsigned char>(rest[0]) < 0x80)
    fail_at(at_, expected + ", not " + core::in_quotes(rest.substr(0, size)));
  while (size < rest.size() && continues_character(rest[size])) ++size;
  fail_at(at_, expected + ", not " + core::in_quotes(rest.substr(0, size)) + ", which is not ASCII; type it again");
}

bool is_name(std::string_view text) {
  constexpr std::array<std::string_view, 9> kKeywords{"and", "else", "for", "if", "in", "not", "or", "False", "True"};
  return !text.empty() && starts_name(text[0]) && leading_word(text) == text &&
         std::ranges::count(kKeywords, text) == 0;
}

bool is_op_name(std::string_view text) {
  const size_t dot = text.rfind('.');
  if (dot == std::string_view::npos || dot + 1 == text.size() || !continues_name(text[0])) return false;
  const auto is_plain = [](char c) { return c > ' ' && c <= '~' && c != '\\'; };
  return text.find_first_of(kAfterOpName) == std::string_view::npos && std::ranges::all_of(text, is_plain);
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (size_t at = text.find_first_not_of(kSpaces); at != std::string_view::npos;) {
    const size_t end = text.find_first_of(kSpaces, at);
    line.append(line.empty() ? "" : " ").append(text.substr(at, end - at));
    at = text.find_first_not_of(kSpaces, end);
  }
  return line;
}

std::string nearest_or(std::string_view name, const std::vector<std::string_view>& names,
                       const std::string& otherwise) {
  const std::string text = core::suggestions(name, names);
  return text.ends_with('?') ? text : otherwise;
}

}  // namespace symshape::host::rule_files
