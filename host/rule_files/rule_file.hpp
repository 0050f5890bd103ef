// A file of signatures, as a pack. docs/rule-files.md is the language's reference. Nothing here opens a file.
#pragma once

#include <string>
#include <string_view>

#include "core/abi/rule_table.hpp"

namespace symshape::host {

inline constexpr std::string_view kRuleFileExtension = ".rules";

// Whether it ends in that extension, in any case.
bool is_rule_file(std::string_view path);

// Registers all of its rules, or throws core::Error with the line and column of the first mistake. `location` is the
// file's path, for messages. The same text from the same place is loaded once.
void add_rule_file(std::string_view bytes, const std::string& location, core::RuleTable& rules,
                   bool is_built_in = false);

}  // namespace symshape::host
