#include "host/reports/json_writer.hpp"

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"

namespace symshape::host {

std::string compact(const Entry& entry) { return entry.dump(-1, ' ', true); }

std::string as_unicode(std::string_view name) try {
  compact(name);
  return std::string(name);
} catch (const Entry::type_error&) {
  return core::printable(name);
}

Entry formula_entry(const core::Algebra& algebra, core::Expr e, core::Printer& print) {
  const std::optional<int64_t> constant = algebra.as_constant(e);
  return constant ? Entry(*constant) : Entry(print(e));
}

void Sections::field(std::string_view key, const Entry& value) {
  begin(key, "");
  out_ << compact(value);
}

void Sections::sentences(std::string_view key, const std::vector<std::string>& texts) {
  begin(key, "[]");
  for (const std::string& text : texts) item() << compact(as_unicode(text));
}

void Sections::begin(std::string_view key, std::string_view brackets) {
  close_section();
  out_ << (std::exchange(has_members_, true) ? ",\n  \"" : "{\n  \"") << key << "\": " << brackets.substr(0, 1);
  brackets_ = brackets;
  is_empty_ = true;
}

Output& Sections::item() { return out_ << (std::exchange(is_empty_, false) ? "\n    " : ",\n    "); }

Output& Sections::member(std::string_view name) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::all_of(name.begin(), name.end(), is_plain)) return item() << "\"" << name << "\": ";
  return item() << compact(as_unicode(name)) << ": ";
}

void Sections::finish() {
  close_section();
  out_ << "\n}\n";
}

void Sections::close_section() {
  if (!brackets_.empty()) out_ << (is_empty_ ? "" : "\n  ") << brackets_.substr(1);
}

}  // namespace symshape::host
