#include "op_test.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "trial.hpp"

namespace symshape::testing {
namespace {

[[noreturn]] void refuse_text(std::string_view wanted, std::string_view text) {
  throw std::invalid_argument("expected " + std::string(wanted) + ", not '" + std::string(text) + "'");
}

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

int64_t count_from(std::string_view text) {
  constexpr int64_t kMost = 65'536;
  const int64_t count = whole_text_as<int64_t>(text).value_or(-1);
  if (count < 0 || count > kMost) refuse_text("a whole number up to " + std::to_string(kMost), text);
  return count;
}

void add_item(SketchAttribute& list, std::string_view item) {
  if (item.size() >= 2 && item.starts_with('"') && item.ends_with('"')) {
    list.texts.emplace_back(item.substr(1, item.size() - 2));
    return;
  }
  if (item == "True" || item == "False") item = item == "True" ? "1" : "0";
  const std::optional<double> real = whole_text_as<double>(item);
  if (!real) refuse_text("a number, a text in double quotes, or a list of either", item);
  list.reals.push_back(*real);
  if (const std::optional<int64_t> integer = whole_text_as<int64_t>(item)) list.integers.push_back(*integer);
}

SketchAttribute parse_attribute(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) refuse_text("an attribute and its value, such as factor=4", text);
  SketchAttribute attribute{std::string(trimmed(text.substr(0, equals)))};
  std::string_view value = trimmed(text.substr(equals + 1));
  const bool is_list = value.starts_with('[') && value.ends_with(']');
  if (!is_list && !value.starts_with('"') && value.find('[') != std::string_view::npos) {
    return {.name = attribute.name, .kind = SYMSHAPE_ATTRIBUTE_VALUE, .value = parse_type(value)};
  }
  if (!is_list) add_item(attribute, value);
  for (value = is_list ? trimmed(value.substr(1, value.size() - 2)) : ""; !value.empty();) {
    const size_t comma = std::min(value.find(',', value.starts_with('"') ? value.find('"', 1) : 0), value.size());
    add_item(attribute, trimmed(value.substr(0, comma)));
    value = trimmed(value.substr(std::min(comma + 1, value.size())));
  }
  if (!attribute.texts.empty() && !attribute.reals.empty()) refuse_text("only numbers or only texts", text);
  if (attribute.integers.size() < attribute.reals.size()) {
    attribute.kind = SYMSHAPE_ATTRIBUTE_REALS;
    attribute.integers.clear();
  } else {
    attribute.kind = attribute.texts.empty() ? SYMSHAPE_ATTRIBUTE_INTEGERS : SYMSHAPE_ATTRIBUTE_TEXTS;
    attribute.reals.clear();
  }
  if (!is_list) attribute.kind -= SYMSHAPE_ATTRIBUTE_INTEGERS - SYMSHAPE_ATTRIBUTE_INTEGER;
  return attribute;
}

std::string check_written_bounds(Trial& trial, std::string_view text) {
  const size_t in = text.find(" in "), dots = text.find("..", in);
  if (dots == std::string_view::npos) refuse_text("bounds, such as K in 0..N", text);
  return trial.answered().check_bounds(std::string(trimmed(text.substr(0, in))),
                                       trimmed(text.substr(in + 4, dots - in - 4)), trimmed(text.substr(dots + 2)));
}

void describe_op(Trial& trial, const OpTest& test) {
  for (const std::string& operand : test.operands) parse_type(operand);  // or it would be taken for a value's name
  trial.add_op(test.op, test.operands, {});
  for (const std::string& attribute : test.attributes) trial.set_attribute(parse_attribute(attribute));
  if (test.outputs) trial.fix_result_count(static_cast<size_t>(count_from(*test.outputs)));
  if (test.version) trial.edit().version = count_from(*test.version);
  trial.edit().dims = test.dims;
  trial.edit().assumes = test.assumes;
}

std::string first_fault(Trial& trial, const OpTest& test) {
  std::string fault = test.gives.empty() ? "" : trial.check_results(test.gives);
  const auto check_each = [&](const std::vector<std::string>& texts, auto check) {
    for (size_t i = 0; fault.empty() && i < texts.size(); ++i) fault = check(texts[i]);
  };
  check_each(test.bounds, [&](std::string_view text) { return check_written_bounds(trial, text); });
  check_each(test.needs, [&](std::string_view text) { return trial.answered().check_necessary(text); });
  check_each(test.needs_only, [&](std::string_view text) {
    return text == "True" ? trial.answered().check_sufficient(text) : trial.check_exact_condition(text);
  });
  check_each(test.fails, [&](std::string_view text) { return trial.check_failure(text); });
  if (fault.empty() && test.in_doubt) fault = trial.check_doubt(*test.in_doubt);
  if (fault.empty() && test.cross_check) fault = trial.check_concrete_sizes();
  return fault;
}

}  // namespace

std::string check_op(const OpTest& test, const symshape_engine* engine) {
  Trial trial([engine] { return engine; });
  describe_op(trial, test);
  std::string fault;
  try {
    fault = first_fault(trial, test);
  } catch (const std::runtime_error& error) {
    fault = error.what();
  }
  return fault.empty() ? "" : to_text(trial.sketch()) + fault;
}

}  // namespace symshape::testing
