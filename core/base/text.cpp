#include "core/base/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace symshape::core {
namespace {

// The length of the well-formed, non-control UTF-8 sequence that starts the text, or 0.
size_t printable_prefix(std::string_view text) {
  const auto byte = [&](size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return byte(0) >= 0x20 && byte(0) != 0x7f ? 1 : 0;
  const size_t length = byte(0) >= 0xf0 ? 4 : byte(0) >= 0xe0 ? 3 : 2;
  if (byte(0) < 0xc2 || byte(0) > 0xf4 || text.size() < length) return 0;
  char32_t code = byte(0) & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0U) != 0x80) return 0;
    code = code << 6U | (byte(i) & 0x3fU);
  }
  const char32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;  // 0x80 to 0x9f are controls
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code >= least && code <= 0x10ffff && !surrogate && !reorders ? length : 0;
}

// Levenshtein's, or more than `cap` if it is.
size_t edit_distance(std::string_view a, std::string_view b, size_t cap) {
  constexpr size_t kLongestCompared = 256;
  const size_t longer = std::max(a.size(), b.size());
  if (longer > kLongestCompared || longer - std::min(a.size(), b.size()) > cap) return cap + 1;
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row.back();
}

std::string listed(std::span<const std::string_view> names, const char* last_separator) {
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? last_separator : ", ";
    text += in_quotes(names[i]);
  }
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const size_t length = printable_prefix(text);
    if (length == 0) {
      const auto byte = static_cast<unsigned char>(text[0]);
      result += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    } else {
      result += text[0] == '\\' ? "\\\\" : text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string in_quotes(std::string_view text) { return '\'' + printable(text) + '\''; }

std::string suggestions(std::string_view name, std::span<const std::string_view> candidates) {
  constexpr size_t kMostShown = 5;
  if (candidates.empty()) return "";
  size_t best = std::max<size_t>(2, name.size() / 3);
  std::vector<std::string_view> closest;
  for (const std::string_view candidate : candidates) {
    const size_t distance = edit_distance(name, candidate, best);
    if (distance < best) closest.clear();
    best = std::min(best, distance);
    if (distance == best && closest.size() < kMostShown) closest.push_back(candidate);
  }
  if (!closest.empty()) return "; did you mean " + listed(closest, " or ") + "?";
  if (candidates.size() <= kMostShown) return "; the model has " + listed(candidates, " and ");
  return "; the model has " + listed(candidates.first(kMostShown), ", ") + " and " +
         std::to_string(candidates.size() - kMostShown) + " more";
}

}  // namespace symshape::core
