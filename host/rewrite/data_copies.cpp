#include "host/rewrite/data_copies.hpp"

#include <fstream>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "host/readers/onnx/external_data.hpp"

namespace symshape::host::onnx {
namespace {

namespace fs = std::filesystem;

// Empty at the file's end.
std::string next_chunk(std::ifstream& file, const fs::path& path) {
  std::string chunk(OutputFile::kChunk, '\0');
  file.read(chunk.data(), std::ssize(chunk));
  if (!file.is_open() || file.bad()) {
    throw core::Error(core::Fault::io, "cannot read the external data " + core::in_quotes(path.native()));
  }
  chunk.resize(file.gcount());
  return chunk;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

bool have_same_bytes(const fs::path& a, const fs::path& b) {
  if (is_same_file(a, b)) return true;
  std::ifstream first(a, std::ios::binary), second(b, std::ios::binary);
  for (;;) {
    const std::string chunk = next_chunk(first, a);
    if (chunk != next_chunk(second, b)) return false;
    if (chunk.empty()) return true;
  }
}

}  // namespace

DataCopies::DataCopies(const std::string& model_path, const std::string& output_path,
                       const std::set<std::string_view>& locations) {
  std::error_code error;
  const fs::file_status status = fs::status(output_path, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) return;  // a pipe has no folder
  const fs::path output = fs::weakly_canonical(fs::absolute(output_path, error), error);
  for (const std::string_view location : locations) {
    const auto refuse = [&](const char* cause) {
      throw core::Error(core::Fault::bad_argument, "cannot write " + core::in_quotes(output_path) +
                                                       ": the model's external data " + core::in_quotes(location) +
                                                       cause);
    };
    const DataFile from = find_data_file(model_path, location), to = find_data_file(output_path, location);
    if (output == from.path || output == to.path) refuse(" has that name; choose another");
    if (!from.exists || (from.path == to.path && from.is_allowed == to.is_allowed)) continue;
    if (!from.is_allowed) refuse(" is outside its folder, so it is not copied; write into that folder");
    if (!to.is_allowed)
      refuse(" is a link out of the folder, which ONNX Runtime would not follow; choose another folder");
    if (to.exists) {
      if (!have_same_bytes(from.path, to.path)) refuse(" would replace a different file of that name there");
    } else if (fs::is_symlink(output_path, error)) {
      refuse(" would be missing there, since the output is a link; name the file itself");
    } else {
      copies_.push_back({from.path, to.path});
    }
  }
}

DataCopies::~DataCopies() {
  std::error_code ignored;
  for (; !made_.empty(); made_.pop_back()) fs::remove(made_.back(), ignored);
}

// If this fails, so does writing the file, which reports it.
void DataCopies::make_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) || error) return;
  make_folder(folder.parent_path());
  if (fs::create_directory(folder, error)) made_.push_back(folder);
}

void DataCopies::write(const OutputFile& model) {
  for (const auto& [from, to] : copies_) {
    make_folder(to.parent_path());
    std::ifstream source(from, std::ios::binary);
    OutputFile copy(to);
    for (std::string chunk = next_chunk(source, from); !chunk.empty(); chunk = next_chunk(source, from)) {
      model.stop_if_interrupted();
      copy.write(chunk);
    }
    copy.commit();
    made_.push_back(to);
  }
}

}  // namespace symshape::host::onnx
