#include "host/readers/onnx/external_data.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "core/base/text.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

int64_t parse_byte_count(std::string_view key, std::string_view text) {
  int64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size() || count < 0) {
    malformed("a tensor's external data has the " + std::string(key) + " " + core::in_quotes(text) +
              ", which is not a number of bytes");
  }
  return count;
}

}  // namespace

DataFile find_data_file(const std::filesystem::path& model_path, std::string_view location) {
  namespace fs = std::filesystem;
  if (location.find('\0') != std::string_view::npos) return {};
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(fs::absolute(model_path, error).parent_path(), error);
  const fs::path path = error ? fs::path() : fs::weakly_canonical(folder / location, error);
  if (error) return {};
  const auto is_below = [&](const fs::path& root) {
    return !root.empty() && std::mismatch(root.begin(), root.end(), path.begin(), path.end()).first == root.end();
  };
  return {path, fs::is_regular_file(path, error),
          is_below(folder) || is_below(fs::canonical(model_path, error).parent_path())};
}

bool ExternalData::read(std::string_view tensor, std::string& raw) {
  std::string_view location;
  int64_t offset = 0;
  int64_t length = 0;  // to the file's end
  for (Message message(tensor); message.next_with(TensorProto::external_data);) {
    const std::string_view entry = get_bytes(message);
    const std::string_view key = find_bytes(entry, EntryProto::key);
    const std::string_view value = find_bytes(entry, EntryProto::value);
    if (key == "location") location = value;
    if (key == "offset") offset = parse_byte_count(key, value);
    if (key == "length") length = parse_byte_count(key, value);
  }

  const auto [entry, is_new] = files_.try_emplace(location);
  std::filesystem::path& path = entry->second;
  if (is_new) path = locate(location);
  if (path.empty()) return false;

  std::ifstream file(path, std::ios::binary);
  if ((length == 0 || length == std::ssize(raw)) && file.seekg(offset).read(raw.data(), std::ssize(raw))) return true;
  warn(location, file.is_open() ? "does not hold the bytes that the model says" : "cannot be opened");
  path.clear();
  return false;
}

std::filesystem::path ExternalData::locate(std::string_view location) {
  if (model_path_.empty()) {
    warn(location, "is out of reach for a model given as bytes");
    return {};
  }
  const DataFile file = find_data_file(model_path_, location);
  if (file.is_allowed && file.exists) return file.path;
  warn(location, file.is_allowed ? "is missing" : "is outside the model's folder");
  return {};
}

void ExternalData::warn(std::string_view location, const char* problem) {
  warnings_.push_back("external data " + core::in_quotes(location) + " " + problem +
                      ", so the small constants in it have unknown contents");
}

}  // namespace symshape::host::onnx
