// How every report writes JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/algebra/printer.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

using Entry = nlohmann::ordered_json;

// On one line. Escaping all but ASCII keeps a terminal's control codes inert.
std::string compact(const Entry& entry);

// JSON cannot hold bytes that are not UTF-8. Such a name is given as messages show it, so that it stays distinct.
std::string as_unicode(std::string_view name);

// A number for a constant, and otherwise text.
Entry formula_entry(const core::Algebra& algebra, core::Expr e, core::Printer& print);

template <class T>
Entry or_null(const std::optional<T>& value) {
  return value ? Entry(*value) : Entry();
}

// The top-level object. Its members are fields of one line, or sections: objects and arrays with one entry a line.
class Sections {
 public:
  explicit Sections(Output& out) : out_(out) {}

  void field(std::string_view key, const Entry& value);
  void sentences(std::string_view key, const std::vector<std::string>& texts);
  // `brackets` is "{}" or "[]".
  void begin(std::string_view key, std::string_view brackets);
  Output& item();
  Output& member(std::string_view name);
  void finish();

 private:
  void close_section();

  Output& out_;
  std::string_view brackets_;
  bool has_members_ = false;
  bool is_empty_ = true;
};

}  // namespace symshape::host
