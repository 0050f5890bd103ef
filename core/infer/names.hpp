// Makes symbols' names: distinct ASCII identifiers that mean nothing else in a formula.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace symshape::core {

// Whether a file's name for a dimension only says that it is dynamic, as "?" and "None" do.
bool is_placeholder(std::string_view name);

// Empty if the text has no letter or digit to keep.
std::string identifier(std::string_view text);

class NamePool {
 public:
  [[nodiscard]] bool has(const std::string& name) const { return uses_.contains(name); }
  // The identifier, with a suffix if it is taken.
  std::string claim(const std::string& wanted);

 private:
  std::unordered_map<std::string, size_t> uses_;
};

// Whether the name is the pattern, or matches it as a glob.
bool name_matches(std::string_view pattern, std::string_view name);

}  // namespace symshape::core
