// The built-in packs are linked in. An empty file in their folder stands for each, so they are found as on Linux.
#include "host/platform/pack_library.hpp"

#include "core/base/error.hpp"
#include "linked_packs.hpp"

namespace symshape::host {

const symshape_pack& open_pack_library(const std::filesystem::path& file) {
  for (const auto& [path, pack] : kLinkedPacks) {
    if (file == path) return *pack;
  }
  throw core::Error(core::Fault::bad_pack, "a browser cannot run a compiled pack; use a rule file, or the command");
}

std::filesystem::path folder_of_library() { return "/lib"; }

}  // namespace symshape::host
