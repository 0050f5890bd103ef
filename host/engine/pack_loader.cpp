#include "host/engine/pack_loader.hpp"

#include <dlfcn.h>

#define BOOST_DLL_USE_STD_FS
#include <algorithm>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace symshape::host {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_pack(const fs::path& path, const std::string& cause) {
  throw core::Error(core::Fault::bad_pack, "cannot load pack " + core::in_quotes(path.native()) + ": " + cause);
}

fs::path built_in_folder() {
  static const fs::path folder = fs::weakly_canonical(library_folder() + "/symshape/packs");
  return folder;
}

// The path is absolute, so the system's loader searches nowhere.
void load_pack_file(const fs::path& file, core::RuleTable& rules) {
  constexpr const char* kDescriptor = "symshape_pack_descriptor";
  if (!fs::is_regular_file(file)) refuse_pack(file, "it is not a regular file");
  boost::dll::shared_library library;
  try {
    library.load(file, boost::dll::load_mode::rtld_now | static_cast<boost::dll::load_mode::type>(RTLD_NODELETE));
  } catch (const std::system_error& error) {
    // Boost puts words of its own, and an error code that means nothing, around the loader's.
    constexpr std::string_view kOpening = "dlerror system message: ";
    const std::string_view text = error.what();
    const size_t start = text.find(kOpening) + kOpening.size();
    refuse_pack(file, core::printable(text.substr(start, text.rfind(')') - start)));
  }
  if (!library.has(kDescriptor)) {
    refuse_pack(file, std::string("it is a library but not a pack, as it does not export ") + kDescriptor);
  }
  rules.add_pack(library.get<const symshape_pack>(kDescriptor), file.native(), file.parent_path() == built_in_folder());
}

}  // namespace

void load_packs(const std::string& file_or_folder, core::RuleTable& rules) try {
  const fs::path path = fs::canonical(file_or_folder);
  if (!fs::is_directory(path)) return load_pack_file(path, rules);

  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (entry.path().native().ends_with(".so")) files.push_back(entry.path());
  }
  if (files.empty()) refuse_pack(path, "the folder holds no *.so file");
  std::sort(files.begin(), files.end());
  for (const fs::path& file : files) load_pack_file(file, rules);
} catch (const fs::filesystem_error& error) {
  refuse_pack(file_or_folder, error.code().message());
}

std::string library_folder() { return fs::weakly_canonical(boost::dll::this_line_location().parent_path()); }

void load_built_in_packs(core::RuleTable& rules) { load_packs(built_in_folder(), rules); }

void load_environment_packs(core::RuleTable& rules) {
  const char* list = secure_getenv("SYMSHAPE_PACK_PATH");
  if (list == nullptr) return;
  std::istringstream entries(list);
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (entry.empty()) continue;
    // A relative entry would run code from whatever folder the user happens to be in.
    if (entry[0] != '/') refuse_pack(entry, "entries of SYMSHAPE_PACK_PATH must be absolute paths");
    load_packs(entry, rules);
  }
}

}  // namespace symshape::host
