#include "host/api/option_list.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "host/api/boundary.hpp"

namespace symshape::api {
namespace {

void check_known(std::string_view noun, std::string_view word, std::initializer_list<std::string_view> known) {
  if (std::find(known.begin(), known.end(), word) != known.end()) return;
  refuse_argument("unknown " + std::string(noun) + " " + core::in_quotes(word) +
                  core::suggestions(word, {known.begin(), known.size()}));
}

}  // namespace

OptionList::OptionList(const symshape_option* options, size_t count, std::initializer_list<std::string_view> known)
    : options_(array(options, count, "options")) {
  for (const symshape_option& option : options_) check_known("option", non_null(option.name, "option name"), known);
}

bool OptionList::flag(std::string_view name) const {
  bool given = false;
  for (const symshape_option& option : options_) {
    if (option.name != name) continue;
    if (option.value != nullptr) refuse_argument("option " + core::in_quotes(name) + " takes no value");
    given = true;
  }
  return given;
}

std::vector<std::string> OptionList::values(std::string_view name) const {
  std::vector<std::string> given;
  for (const symshape_option& option : options_) {
    if (option.name != name) continue;
    if (option.value == nullptr) refuse_argument("option " + core::in_quotes(name) + " needs a value");
    given.emplace_back(option.value);
  }
  return given;
}

std::optional<std::string> OptionList::value(std::string_view name) const {
  const std::vector<std::string> given = values(name);
  return given.empty() ? std::nullopt : std::optional(given.back());
}

std::string OptionList::choice(std::string_view name, std::initializer_list<std::string_view> choices) const {
  std::string chosen = value(name).value_or(std::string(*choices.begin()));
  check_known(name, chosen, choices);
  return chosen;
}

}  // namespace symshape::api
