#include "expectations.hpp"

#include <stdexcept>

namespace symshape::testing {
namespace {

constexpr int kAttemptsToRefute = 32;

std::string conditions_text(const Answer& answer) {
  const std::string on_inputs = answer.on_inputs.operands.empty() ? "nothing" : to_text(answer.on_inputs);
  return "it needs " + on_inputs + (answer.on_data.operands.empty() ? "" : "; and on data " + to_text(answer.on_data));
}

}  // namespace

void Expectations::name_open_sizes(const Type& expected, const Type& actual) {
  const auto name = [this](const Formula& written, const Formula& given) {
    const bool is_operand_symbol = answer_.symbols.contains(written.name) && !answer_.open.contains(written.name);
    if (written.kind == Formula::Kind::name && !is_operand_symbol && answer_.is_open(given)) {
      open_names_.emplace(written.name, given);
    }
  };
  for (size_t i = 0; i < std::min(expected.dims.size(), actual.dims.size()); ++i)
    name(expected.dims[i], actual.dims[i]);
  for (size_t i = 0; i < expected.elements.size(); ++i) name(expected.elements[i], element_at(actual, i));
  for (size_t i = 0; i < std::min(expected.items.size(), actual.items.size()); ++i) {
    name_open_sizes(expected.items[i], actual.items[i]);
  }
}

Formula Expectations::resolved(const Formula& written) const {
  for (const std::string& name : names_in(written)) {
    if (!open_names_.contains(name) && (!answer_.symbols.contains(name) || answer_.open.contains(name))) {
      throw std::invalid_argument("'" + name + "' is in no operand, and stands alone for no open size");
    }
  }
  return replace_names(written, open_names_);
}

std::string Expectations::compare(const Formula& expected, const Formula& actual) {
  if (expected.kind == Formula::Kind::anything) return "";
  if (expected.kind == Formula::Kind::open) return answer_.is_open(actual) ? "" : to_text(actual) + " is not open";
  const std::optional<Sizes> difference = answer_.find_difference(resolved(expected), actual);
  if (!difference) return "";
  return to_text(actual) + " is not " + to_text(expected) + (difference->empty() ? "" : " at " + to_text(*difference));
}

std::string Expectations::compare(const Type& expected, const Type& actual) {
  if (expected.kind == Type::Kind::anything) return "";
  if (expected.kind != actual.kind) return "it is another kind of value";
  if (expected.dtype != actual.dtype) return "the dtype differs";
  if (expected.has_rank != actual.has_rank || expected.dims.size() != actual.dims.size()) return "the rank differs";
  if (expected.items.size() != actual.items.size()) return "the length differs";
  const size_t elements = expected.elements.empty() ? 0 : std::max(expected.elements.size(), actual.elements.size());
  if (expected.elements.size() > 1 && actual.elements.size() > 1 &&
      expected.elements.size() != actual.elements.size()) {
    return "the count of elements differs";
  }
  std::string fault;
  for (size_t i = 0; fault.empty() && i < expected.dims.size(); ++i) fault = compare(expected.dims[i], actual.dims[i]);
  for (size_t i = 0; fault.empty() && i < elements; ++i)
    fault = compare(element_at(expected, i), element_at(actual, i));
  if (expected.extremes.size() > actual.extremes.size()) return "an item of a list has no extremes";
  for (size_t i = 0; fault.empty() && i < expected.extremes.size(); ++i) {
    fault = compare(expected.extremes[i], actual.extremes[i]);
  }
  for (size_t i = 0; fault.empty() && i < expected.items.size(); ++i) {
    fault = compare(expected.items[i], actual.items[i]);
  }
  return fault;
}

std::string Expectations::check_types(const std::vector<std::string>& values, const std::vector<std::string>& types) {
  if (values.size() != types.size()) {
    return "the op has " + std::to_string(values.size()) + " results, not " + std::to_string(types.size());
  }
  std::vector<std::pair<Type, Type>> pairs;
  for (size_t i = 0; i < values.size(); ++i) {
    pairs.emplace_back(parse_type(types[i]), values[i].empty() ? Type{Type::Kind::none} : answer_.type_of(values[i]));
    name_open_sizes(pairs[i].first, pairs[i].second);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    std::string fault;
    try {
      fault = compare(pairs[i].first, pairs[i].second);
    } catch (const std::invalid_argument& error) {
      fault = error.what();
    }
    if (fault.empty()) continue;
    return (values.size() == 1 ? "" : "in result " + std::to_string(i) + ", ") + fault + "\nexpected " + types[i] +
           "\n but got " + to_text(pairs[i].second);
  }
  return "";
}

std::string Expectations::compare_bound(std::string_view expected, const std::optional<Formula>& actual) {
  if (!actual) return expected.empty() ? "" : "there is none";
  return expected.empty() ? "there is one: " + to_text(*actual) : compare(parse_formula(expected), *actual);
}

std::string Expectations::check_bounds(const std::string& name, std::string_view lower, std::string_view upper) {
  const Formula size = resolved(Formula::named(name));
  if (!answer_.open.contains(size.name)) return name + " is " + to_text(size) + ", which is not an open size by itself";
  const OpenSize& actual = answer_.open.at(size.name);
  if (const std::string fault = compare_bound(lower, actual.lower); !fault.empty()) return "lower bound: " + fault;
  if (const std::string fault = compare_bound(upper, actual.upper); !fault.empty()) return "upper bound: " + fault;
  return "";
}

std::string Expectations::check_necessary(std::string_view condition) {
  const Formula broken{Formula::Kind::negation, {resolved(parse_formula(condition))}};
  const std::vector<Sizes> found = answer_.sizes_where({broken, answer_.on_inputs, answer_.on_data}, kAttemptsToRefute);
  if (!found.empty()) {
    return "it accepts " + to_text(found[0]) + ", which breaks " + std::string(condition) + "; " +
           conditions_text(answer_);
  }
  const bool can_break =
      !answer_.sizes_where({broken}, 2).empty() || !answer_.sizes_where({broken}, 8 * kAttemptsToRefute).empty();
  return can_break ? "" : "no sizes break " + std::string(condition) + ", so expecting it checks nothing";
}

std::string Expectations::check_sufficient(std::string_view condition) {
  const Formula met = resolved(parse_formula(condition));
  // Conditions on data count only if the test speaks of data.
  std::vector<Formula> clauses = answer_.on_inputs.operands;
  if (answer_.is_open(met)) clauses.push_back(answer_.on_data);
  for (const Formula& clause : clauses) {
    const std::vector<Sizes> found = answer_.sizes_where({met, {Formula::Kind::negation, {clause}}}, kAttemptsToRefute);
    if (!found.empty()) return "it also refuses " + to_text(found[0]) + "; " + conditions_text(answer_);
  }
  return "";
}

}  // namespace symshape::testing
