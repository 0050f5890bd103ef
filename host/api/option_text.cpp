#include "host/api/option_text.hpp"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/base/text.hpp"
#include "host/api/boundary.hpp"

namespace symshape::api {
namespace {

[[noreturn]] void refuse_text(std::string_view option, std::string_view text, const std::string& why) {
  refuse_argument("--" + std::string(option) + ' ' + core::in_quotes(text) + ": " + why);
}

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  text = without_spaces(text);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

struct Assignment {
  std::string name;
  std::string_view value;
};

// No value holds one of the signs, so a name may.
std::optional<Assignment> split_assignment(std::string_view text, std::string_view signs = "=") {
  const size_t sign = text.find_last_of(signs);
  if (sign == std::string_view::npos) return std::nullopt;
  return Assignment{std::string(text.substr(0, sign)), without_spaces(text.substr(sign + 1))};
}

// The items may be in brackets as Python prints them, and a comma may then follow the last.
std::vector<std::string_view> list_items(std::string_view text, std::string_view separators) {
  if ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.ends_with(')'))) {
    text = without_spaces(text.substr(1, text.size() - 2));
    if (text.size() > 1 && text.ends_with(',')) text.remove_suffix(1);
  }
  std::vector<std::string_view> items;
  for (size_t start = 0; !text.empty() && start <= text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    items.push_back(without_spaces(text.substr(start, end - start)));
    start = end + 1;
  }
  return items;
}

// "kB" and "MB" count in thousands. "KiB", "Ki" and a bare "K" count in 1024s, as they do for Docker and trtexec.
std::optional<double> bytes_in_unit(std::string_view unit) {
  const auto is = [text = std::string(unit)](const std::string& name) {
    return strcasecmp(text.c_str(), name.c_str()) == 0;
  };
  if (is("") || is("B")) return 1;
  double power = 1;
  for (const std::string prefix : {"K", "M", "G", "T"}) {
    if (is(prefix + "B")) return std::pow(1000, power);
    if (is(prefix) || is(prefix + "i") || is(prefix + "iB")) return std::pow(1024, power);
    ++power;
  }
  return std::nullopt;
}

}  // namespace

core::StatedRange parse_range(std::string_view option, std::string_view text) {
  const Assignment stated = split_assignment(text).value_or(Assignment{});
  const size_t dots = stated.value.find("..");
  const std::string_view last = dots == std::string_view::npos ? stated.value : stated.value.substr(dots + 2);
  const std::optional<int64_t> lower = whole_text_as<int64_t>(stated.value.substr(0, dots));
  const std::optional<int64_t> upper = last.empty() ? INT64_MAX : whole_text_as<int64_t>(last);
  if (!lower || !upper) refuse_text(option, text, "expected NAME=N, NAME=LO..HI or NAME=LO.., with 64-bit integers");
  return {stated.name, {*lower, *upper}};
}

core::StatedContents parse_value(std::string_view text) {
  const std::optional<Assignment> stated = split_assignment(text);
  if (!stated) refuse_text("value", text, "expected INPUT=N,N,...");
  core::StatedContents contents{stated->name, {}};
  for (const std::string_view item : list_items(stated->value, ",")) {
    if (item == "true" || item == "false") {
      contents.elements.emplace_back(int64_t{item == "true"});
    } else if (const std::optional<int64_t> integer = whole_text_as<int64_t>(item)) {
      contents.elements.emplace_back(*integer);
    } else if (const std::optional<double> real = whole_text_as<double>(item)) {
      contents.elements.emplace_back(*real);
    } else {
      refuse_text("value", text, core::in_quotes(item) + " is not a number, true or false");
    }
  }
  return contents;
}

core::NamedInput parse_shape(std::string_view option, std::string_view text) {
  const std::optional<Assignment> given = split_assignment(text, "=:");
  if (!given) refuse_text(option, text, "expected NAME=SIZES, as in x=1,3,48,192");
  core::NamedInput input{given->name, {}};
  for (const std::string_view item : list_items(given->value, ",xX")) {
    const std::optional<int64_t> size = whole_text_as<int64_t>(item);
    if (!size || *size < 0) {
      refuse_text(
          option, text,
          core::in_quotes(item) + " is not a size; expected whole numbers from 0, as in 1,3,48,192 or 1x3x48x192");
    }
    input.shape.push_back(*size);
  }
  return input;
}

core::Budget parse_budget(std::string_view text) {
  const auto [size, amount] = split_assignment(text).value_or(Assignment{"", without_spaces(text)});
  double number = 0;
  const auto [rest, error] = std::from_chars(amount.data(), amount.data() + amount.size(), number);
  const std::optional<double> unit = bytes_in_unit(without_spaces(amount.substr(rest - amount.data())));
  const double bytes = error == std::errc() && unit ? number * *unit : 0;
  if (!(bytes >= 1 && bytes < 0x1p62)) {
    refuse_text("budget", text, "expected an amount of memory, as in 2GiB, 500MB, 65536 or batch=2GiB");
  }
  return {size, static_cast<int64_t>(bytes)};
}

}  // namespace symshape::api
