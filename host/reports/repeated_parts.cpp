#include "host/reports/repeated_parts.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <string_view>
#include <unordered_set>

namespace symshape::host {
namespace {

constexpr size_t kShortestNamedPart = 50;
constexpr size_t kMostNamedParts = 9;

// A part is a pair of parentheses with what they hold, and the function's name if they make a call.
std::string longest_repeated_part(const std::vector<std::string_view>& texts) {
  std::unordered_set<std::string_view> seen;
  std::string_view longest;
  for (const std::string_view text : texts) {
    std::vector<size_t> starts;
    size_t word = 0;
    for (size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '(') starts.push_back(word);
      if (text[at] == ')' && !starts.empty()) {
        const std::string_view part = text.substr(starts.back(), at + 1 - starts.back());
        starts.pop_back();
        if (part.size() >= kShortestNamedPart && part.size() > longest.size() && !seen.insert(part).second)
          longest = part;
      }
      if (std::isalnum(static_cast<unsigned char>(text[at])) == 0) word = at + 1;
    }
  }
  return std::string(longest);
}

}  // namespace

std::vector<TextRow> name_repeated_parts(const std::vector<std::string*>& formulas) {
  std::vector<TextRow> names;
  while (names.size() < kMostNamedParts) {
    std::vector<std::string*> targets = formulas;
    for (TextRow& row : names) targets.push_back(&row.right);
    std::vector<std::string_view> texts;
    texts.reserve(targets.size());
    for (const std::string* target : targets) texts.emplace_back(*target);
    std::string part = longest_repeated_part(texts);
    if (part.empty()) break;
    std::string name = "$" + std::to_string(names.size() + 1);
    for (std::string* target : targets) boost::replace_all(*target, part, name);
    names.push_back({std::move(name), std::move(part)});
  }
  return names;
}

}  // namespace symshape::host
