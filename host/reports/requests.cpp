#include "host/reports/requests.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace symshape::host {
namespace {

std::string joined_numbers(std::span<const int64_t> numbers, const char* separator) {
  std::string text;
  for (const int64_t number : numbers) text += (text.empty() ? "" : separator) + std::to_string(number);
  return text;
}

struct CauseWords {
  const char* key;
  const char* text;
};

CauseWords words_for(core::Cause cause) {
  switch (cause) {
    case core::Cause::none: return {nullptr, ""};
    case core::Cause::data: return {"data", "the data decides"};
    case core::Cause::lost: return {"not_followed", "an op could not be followed"};
    case core::Cause::budget: return {"budget", "a limit on work ran out"};
    case core::Cause::no_rule: return {"no_rule", "an op has no rule"};
  }
  __builtin_unreachable();
}

}  // namespace

std::string request_text(std::span<const core::NamedInput> request) {
  std::string text;
  for (const core::NamedInput& input : request) {
    text += (text.empty() ? "" : " ") + core::printable(input.name) + '=';
    text += input.shape.empty() ? "[]" : joined_numbers(input.shape, "x");
    if (!input.elements.empty()) text += " (holding " + joined_numbers(input.elements, ",") + ')';
  }
  return text.empty() ? "a request with no shapes" : text;
}

void add_request(Document& report, const std::string& key, const std::vector<core::NamedInput>* request) {
  if (request == nullptr) return report.field(key, nullptr);
  report.begin_map(key);
  for (const core::NamedInput& input : *request) report.member(input.name, input.shape);
  const auto has_contents = [](const core::NamedInput& input) { return !input.elements.empty(); };
  if (std::ranges::any_of(*request, has_contents)) report.begin_map(key + "_values");
  for (const core::NamedInput& input : *request) {
    if (has_contents(input)) report.member(input.name, input.elements);
  }
}

const char* cause_text(core::Cause cause) { return words_for(cause).text; }

Entry cause_entry(core::Cause cause) { return cause == core::Cause::none ? Entry() : Entry(words_for(cause).key); }

}  // namespace symshape::host
