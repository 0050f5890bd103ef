#include "core/infer/names.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace symshape::core {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_listed(std::string_view words, const std::string& word) {
  return words.find(" " + word + " ") != std::string::npos;
}

}  // namespace

bool is_placeholder(std::string_view name) {
  if (std::none_of(name.begin(), name.end(), [](char c) { return is_letter(c) || (c & 0x80) != 0; })) return true;
  std::string lower(name);
  for (char& c : lower) c = is_letter(c) ? static_cast<char>(c | 0x20) : c;
  return is_listed(" none null unk unknown undefined dyn dynamic any ", lower);
}

std::string identifier(std::string_view text) {
  constexpr size_t kMaxLength = 100;
  // Python's keywords, and the functions that formulas call.
  constexpr std::string_view kReserved =
      " False None True and as assert async await break class continue def del elif else except finally for from"
      " global if import in is lambda nonlocal not or pass raise return try while with yield"
      " min max abs floor ceil trunc round sqrt isqrt bf16 f16 f32 f64 scale32 scale64 broadcast broadcastable ";
  std::string name;
  for (const char c : text.substr(0, kMaxLength)) {
    if (is_letter(c) || is_digit(c) || (c == '_' && !name.empty())) {
      name += c;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (!name.empty() && name.back() == '_' && !text.ends_with('_')) name.pop_back();
  if (!name.empty() && is_digit(name[0])) name.insert(0, "in");
  return !name.empty() && is_listed(kReserved, name) ? name + "_" : name;
}

std::string NamePool::claim(const std::string& wanted) {
  std::string name = wanted;
  while (!uses_.try_emplace(name, 1).second) name = wanted + "_" + std::to_string(++uses_[wanted]);
  return name;
}

bool name_matches(std::string_view pattern, std::string_view name) {
  return pattern == name || (pattern.find_first_of("*?") != std::string_view::npos &&
                             fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), FNM_NOESCAPE) == 0);
}

}  // namespace symshape::core
