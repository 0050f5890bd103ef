// The options of one call, given as text or as numbers, and checked against those that the function takes.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/infer/options.hpp"
#include "core/queries/ranges.hpp"
#include "core/queries/request.hpp"
#include "symshape/symshape.h"

namespace symshape::api {

// The result points into the options.
std::vector<symshape_setting> as_settings(const symshape_option* options, size_t count);

// All of it throws core::Error. The settings' strings and arrays must outlive it.
class OptionList {
 public:
  OptionList(std::span<const symshape_setting> settings, std::initializer_list<std::string_view> known);
  OptionList(const symshape_option* options, size_t count, std::initializer_list<std::string_view> known)
      : OptionList(as_settings(options, count), known) {}

  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> values(std::string_view name) const;
  // The last that is given.
  [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
  // The first choice is the default.
  [[nodiscard]] std::string choice(std::string_view name, std::initializer_list<std::string_view> choices) const;
  [[nodiscard]] bool wants_json() const { return choice("format", {"text", "json"}) == "json"; }

  [[nodiscard]] std::vector<core::StatedRange> ranges(std::string_view name) const;
  [[nodiscard]] std::vector<core::StatedContents> contents() const;
  [[nodiscard]] std::vector<core::NamedInput> shapes(std::string_view name) const;
  // The shapes in "input", with the integer contents in "value".
  [[nodiscard]] std::vector<core::NamedInput> inputs() const;
  [[nodiscard]] std::optional<core::Budget> budget() const;

 private:
  // Each is parsed if it is text, and otherwise made from its numbers.
  template <class Parse, class Make>
  auto each(std::string_view name, Parse parse, Make make) const;

  std::vector<symshape_setting> settings_;
};

}  // namespace symshape::api
