// Where the code of packs comes from: shared libraries on Linux, and the program itself in a browser.
#pragma once

#include <filesystem>

#include "symshape/pack.h"

namespace symshape::host {

// The descriptor of the pack at an absolute path. The pack stays in memory until the process ends.
// Throws core::Error, whose message leaves the path to the caller.
const symshape_pack& open_pack_library(const std::filesystem::path& file);

// The absolute path of the folder that libsymshape was loaded from.
std::filesystem::path folder_of_library();

}  // namespace symshape::host
