// The options of one call, checked against those that the function takes.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "symshape/symshape.h"

namespace symshape::api {

// All of it throws core::Error.
class OptionList {
 public:
  OptionList(const symshape_option* options, size_t count, std::initializer_list<std::string_view> known);

  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> values(std::string_view name) const;
  // The last that is given.
  [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
  // The first choice is the default.
  [[nodiscard]] std::string choice(std::string_view name, std::initializer_list<std::string_view> choices) const;

 private:
  std::span<const symshape_option> options_;
};

}  // namespace symshape::api
