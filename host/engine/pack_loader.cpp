#include "host/engine/pack_loader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "host/platform/pack_library.hpp"
#include "host/rule_files/limits.hpp"
#include "host/rule_files/rule_file.hpp"

namespace symshape::host {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_pack(const fs::path& path, const std::string& cause) {
  throw core::Error(core::Fault::bad_pack, "cannot load pack " + core::in_quotes(path.native()) + ": " + cause);
}

fs::path built_in_folder() {
  static const fs::path folder = fs::weakly_canonical(folder_of_library() / "symshape/packs");
  return folder;
}

const symshape_pack& descriptor_of(const fs::path& file) try {
  return open_pack_library(file);
} catch (const core::Error& error) {
  const bool is_library = file.filename().native().find(".so") != std::string::npos;
  refuse_pack(file, error.what() + std::string(is_library ? "" : "; a rule file's name must end in .rules"));
}

// `name` is the path as it was given, which may be a link to a file with no extension.
void load_pack_file(const fs::path& file, const fs::path& name, core::RuleTable& rules) {
  if (!fs::is_regular_file(file)) refuse_pack(file, "it is not a regular file");
  if (name.extension() == ".py") {
    refuse_pack(file, "Python rules load only through --pack of the pip package's command, or packs= in Python");
  }
  const bool is_built_in = file.parent_path() == built_in_folder();
  if (is_rule_file(name.native()) || is_rule_file(file.native()))
    return add_rule_file(read_rule_file(file), file, rules, is_built_in);
  rules.add_pack(descriptor_of(file), file.native(), is_built_in);
}

}  // namespace

std::string read_rule_file(const std::string& path) try {
  // One byte past the limit is enough to refuse it.
  std::string bytes(std::min<uintmax_t>(fs::file_size(path), rule_files::kMaxFileBytes + 1), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), std::ssize(bytes))) refuse_pack(path, std::generic_category().message(errno));
  return bytes;
} catch (const fs::filesystem_error& error) {
  refuse_pack(path, error.code().message());
}

void load_packs(const std::string& file_or_folder, core::RuleTable& rules) try {
  const fs::path path = fs::canonical(file_or_folder);
  if (!fs::is_directory(path)) return load_pack_file(path, file_or_folder, rules);

  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    // Editors and macOS leave hidden files beside the one that they are named after.
    const bool is_hidden = entry.path().filename().native().starts_with('.');
    if (entry.path().native().ends_with(".so") || (is_rule_file(entry.path().native()) && !is_hidden))
      files.push_back(entry.path());
  }
  if (files.empty()) refuse_pack(path, "the folder holds no *.so file and no *.rules file");
  std::sort(files.begin(), files.end());
  // A rule file may borrow a library's rule.
  std::ranges::stable_partition(files, [](const fs::path& file) { return !is_rule_file(file.native()); });
  for (const fs::path& file : files) load_pack_file(file, file, rules);
} catch (const fs::filesystem_error& error) {
  refuse_pack(file_or_folder, error.code().message());
}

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
