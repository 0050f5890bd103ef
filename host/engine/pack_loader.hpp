// Finds packs on disk and registers their rules. All of these throw core::Error.
#pragma once

#include <string>

#include "core/abi/rule_table.hpp"

namespace symshape::host {

// One pack, or every *.so in a folder in order of name. A pack stays in memory until the process ends.
void load_packs(const std::string& file_or_folder, core::RuleTable& rules);

// Those in symshape/packs, beside the binary that holds this code.
void load_built_in_packs(core::RuleTable& rules);

// Those that SYMSHAPE_PACK_PATH lists.
void load_environment_packs(core::RuleTable& rules);

// The absolute path of the folder that libsymshape was loaded from.
std::string library_folder();

}  // namespace symshape::host
