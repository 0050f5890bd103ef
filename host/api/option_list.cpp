#include "host/api/option_list.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "host/api/boundary.hpp"
#include "host/api/option_text.hpp"

namespace symshape::api {
namespace {

void check_known(std::string_view noun, std::string_view word, std::initializer_list<std::string_view> known) {
  if (std::find(known.begin(), known.end(), word) != known.end()) return;
  refuse_argument("unknown " + std::string(noun) + " " + core::in_quotes(word) +
                  core::suggestions(word, {known.begin(), known.size()}));
}

[[noreturn]] void refuse_setting(const symshape_setting& setting, const char* why) {
  refuse_argument("option " + core::in_quotes(setting.option) + ' ' + why);
}

bool has_numbers(const symshape_setting& setting) {
  return setting.integers != nullptr || setting.reals != nullptr || setting.count != 0;
}

std::vector<int64_t> integers_of(const symshape_setting& setting) {
  if (setting.integers == nullptr) refuse_setting(setting, "takes integers");
  return {setting.integers, setting.integers + setting.count};
}

}  // namespace

std::vector<symshape_setting> as_settings(const symshape_option* options, size_t count) {
  std::vector<symshape_setting> settings;
  for (const symshape_option& option : array(options, count, "options")) {
    settings.push_back({option.name, option.value, 0, nullptr, nullptr});
  }
  return settings;
}

OptionList::OptionList(std::span<const symshape_setting> settings, std::initializer_list<std::string_view> known)
    : settings_(settings.begin(), settings.end()) {
  for (const symshape_setting& setting : settings_)
    check_known("option", non_null(setting.option, "option name"), known);
}

template <class Parse, class Make>
auto OptionList::each(std::string_view name, Parse parse, Make make) const {
  std::vector<decltype(parse(name))> given;
  for (const symshape_setting& setting : settings_) {
    if (setting.option != name) continue;
    if (setting.text == nullptr) refuse_setting(setting, "needs a value");
    given.push_back(has_numbers(setting) ? make(setting) : parse(setting.text));
  }
  return given;
}

bool OptionList::flag(std::string_view name) const {
  bool given = false;
  for (const symshape_setting& setting : settings_) {
    if (setting.option != name) continue;
    if (setting.text != nullptr || has_numbers(setting)) refuse_setting(setting, "takes no value");
    given = true;
  }
  return given;
}

std::vector<std::string> OptionList::values(std::string_view name) const {
  return each(
      name, [](std::string_view text) { return std::string(text); },
      [](const symshape_setting& setting) -> std::string { refuse_setting(setting, "takes no numbers"); });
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

std::vector<core::StatedRange> OptionList::ranges(std::string_view name) const {
  const auto parse = [name](std::string_view text) { return parse_range(name, text); };
  return each(name, parse, [](const symshape_setting& setting) {
    const std::vector<int64_t> ends = integers_of(setting);
    if (ends.empty() || ends.size() > 2) refuse_setting(setting, "takes one size, or the least and the greatest");
    return core::StatedRange{setting.text, {ends.front(), ends.back()}};
  });
}

std::vector<core::StatedContents> OptionList::contents() const {
  return each("value", parse_value, [](const symshape_setting& setting) {
    core::StatedContents stated{setting.text, {}};
    if (setting.reals != nullptr) {
      stated.elements.assign(setting.reals, setting.reals + setting.count);
    } else {
      for (const int64_t integer : integers_of(setting)) stated.elements.emplace_back(integer);
    }
    return stated;
  });
}

std::vector<core::NamedInput> OptionList::shapes(std::string_view name) const {
  const auto parse = [name](std::string_view text) { return parse_shape(name, text); };
  return each(name, parse, [](const symshape_setting& setting) {
    return core::NamedInput{setting.text, integers_of(setting)};
  });
}

std::vector<core::NamedInput> OptionList::inputs() const {
  std::vector<core::NamedInput> given = shapes("input");
  for (const core::StatedContents& stated : contents()) {
    const auto input = std::ranges::find(given, stated.input, &core::NamedInput::name);
    if (input == given.end()) refuse_argument(core::in_quotes(stated.input) + " is given contents but no shape");
    for (const core::Number& element : stated.elements) {
      if (const int64_t* integer = std::get_if<int64_t>(&element)) input->elements.push_back(*integer);
    }
  }
  return given;
}

std::optional<core::Budget> OptionList::budget() const {
  const std::vector<core::Budget> given = each("budget", parse_budget, [](const symshape_setting& setting) {
    const std::vector<int64_t> bytes = integers_of(setting);
    if (bytes.size() != 1 || bytes[0] < 1) refuse_setting(setting, "takes one positive count of bytes");
    return core::Budget{setting.text, bytes[0]};
  });
  if (given.size() > 1) refuse_argument("give one budget; with no SYMBOL= it covers each size");
  return given.empty() ? std::nullopt : std::optional(given[0]);
}

}  // namespace symshape::api
