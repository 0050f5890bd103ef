// Finds packs on disk and registers their rules. All of these throw core::Error.
#pragma once

#include <string>

#include "core/abi/rule_table.hpp"

namespace symshape::host {

// One pack, or every *.so and then every *.rules in a folder, in order of name. A library is never unloaded.
void load_packs(const std::string& file_or_folder, core::RuleTable& rules);

std::string read_rule_file(const std::string& path);

// Those in symshape/packs, beside the binary that holds this code.
void load_built_in_packs(core::RuleTable& rules);

// Those that SYMSHAPE_PACK_PATH lists.
void load_environment_packs(core::RuleTable& rules);

}  // namespace symshape::host
