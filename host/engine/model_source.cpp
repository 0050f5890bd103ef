#include "host/engine/model_source.hpp"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "host/engine/mapped_file.hpp"
#include "host/readers/onnx/reader.hpp"
#include "host/readers/paddle/reader.hpp"
#include "host/readers/pdmodel/reader.hpp"

namespace symshape::host {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  size_t offset;
  std::string_view magic;
  const char* description;
};

constexpr ForeignFormat kForeignFormats[] = {
    {0, "version https://git-lfs", "a Git LFS pointer, not the model itself; fetch that with `git lfs pull`"},
    {0, "PK\x03\x04", "a zip archive, such as a PyTorch checkpoint; unpack it, or export the model to ONNX"},
    {0, "\x1f\x8b", "compressed with gzip; unpack it first"},
    {257, "ustar", "a tar archive; unpack it first"},
    {0, "GGUF", "a GGUF file, which holds weights but no graph"},
    {4, "\0\0\0\0{\""sv, "a safetensors file, which holds weights but no graph"},
    {0, "\x89HDF", "an HDF5 file; export the model to ONNX"},
    {4, "TFL3", "a TensorFlow Lite model; export the model to ONNX"},
    {4, "ORTM", "in ONNX Runtime's own format; use the .onnx file that it was made from"},
    {0, "\xff\xfe", "UTF-16 text; a Paddle program must be UTF-8"},
    {0, "\xfe\xff", "UTF-16 text; a Paddle program must be UTF-8"},
};

[[noreturn]] void refuse_model(const std::string& cause) { throw core::Error(core::Fault::bad_model, cause); }

core::Error naming_path(const std::string& path, core::Fault fault, const std::string& cause) {
  return {fault, "cannot read " + core::in_quotes(path) + ": " + cause};
}

// A ProgramDesc starts with the length of block 0, and then that block's index and its parent's.
bool is_legacy_paddle(std::string_view bytes) {
  return bytes.starts_with('\n') && bytes.substr(0, 9).find("\x08\x00\x10"sv, 2) != std::string_view::npos;
}

bool is_json_object(std::string_view bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  const size_t first = bytes.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && bytes[first] == '{';
}

// Each field of a ModelProto is a number or has a length, and no model is free of control characters.
bool may_be_onnx(std::string_view bytes) {
  const auto tag = static_cast<unsigned char>(bytes[0]);
  const std::string_view head = bytes.substr(0, 4096);
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n'; };
  return tag >= 8 && (tag % 8 == 0 || tag % 8 == 2) && std::any_of(head.begin(), head.end(), is_control);
}

// An IR version and then the key of a later field. Such a file's fault is better told by the reader.
bool begins_as_onnx(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == '\x08' && bytes[1] > 0 && bytes[1] < ' ' && bytes[2] >= '\x12';
}

// onnx.printer starts with the model's fields between < and >, protobuf's text and JSON forms with ir_version.
bool is_onnx_text(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 256);
  const auto has = [&](std::string_view words) { return head.find(words) != std::string_view::npos; };
  return has("ir_version") || has("opset_import") || has("\"irVersion\"");
}

void refuse_if_foreign(std::string_view bytes) {
  for (const ForeignFormat& format : kForeignFormats) {
    if (bytes.size() > format.offset && bytes.substr(format.offset).starts_with(format.magic)) {
      refuse_model(std::string("it is ") + format.description);
    }
  }
  if (is_onnx_text(bytes) && !may_be_onnx(bytes)) {
    refuse_model("it is ONNX in a text form; load it with onnx.load and save it as a binary .onnx file");
  }
}

// A model may hold another format's magic bytes by chance, so a format is named only once reading has failed.
std::unique_ptr<core::Graph> read_any_format(std::string_view bytes, const std::string& path) try {
  if (bytes.empty()) refuse_model("it is empty");
  if (is_legacy_paddle(bytes)) return read_pdmodel(bytes);
  if (is_json_object(bytes)) return read_paddle(bytes);
  if (!may_be_onnx(bytes)) refuse_model("it is neither an ONNX model nor a Paddle program (.json or .pdmodel)");
  return read_onnx(bytes, path);
} catch (const core::Error& error) {
  if (error.fault() == core::Fault::bad_model && !begins_as_onnx(bytes)) refuse_if_foreign(bytes);
  throw;
}

// In lower case. It is empty for a hidden file, such as the "._model.onnx" that macOS leaves beside a model.
std::string extension_of(const std::filesystem::directory_entry& entry) {
  if (entry.path().filename().native().starts_with('.') || entry.is_directory()) return {};
  std::string extension = entry.path().extension();
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return extension;
}

// A model's folder also holds other JSON, such as its configuration and its tokenizer.
bool is_paddle_program(const std::filesystem::directory_entry& entry) {
  return extension_of(entry) == ".json" && entry.is_regular_file() &&
         MappedFile(entry.path()).bytes().find("\"base_code\"") != std::string_view::npos;
}

std::string only_model_in(const std::string& folder) {
  std::vector<std::filesystem::path> models, legacy;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
    if (extension_of(entry) == ".onnx" || is_paddle_program(entry)) models.push_back(entry.path());
    if (extension_of(entry) == ".pdmodel" || entry.path().filename() == "__model__") legacy.push_back(entry.path());
  }
  // A legacy program beside a model in a newer format is what that was converted from.
  if (models.empty()) models = legacy;
  if (models.size() == 1) return models[0];
  if (models.empty())
    refuse_model("the folder holds no .onnx file and no Paddle program (.json, .pdmodel or __model__)");
  std::sort(models.begin(), models.end());
  refuse_model("the folder holds " + std::to_string(models.size()) + " models; name one, such as " +
               core::in_quotes(models[0].native()) + " or " + core::in_quotes(models[1].native()));
}

}  // namespace

std::string find_model_file(const std::string& path) try {
  return std::filesystem::is_directory(path) ? only_model_in(path) : path;
} catch (const std::filesystem::filesystem_error& error) {
  throw naming_path(path, core::Fault::io, error.code().message());
} catch (const core::Error& error) {
  throw naming_path(path, error.fault(), error.what());
}

std::unique_ptr<core::Graph> read_model_file(const std::string& file_or_folder) {
  const std::filesystem::path file = find_model_file(file_or_folder);
  try {
    return read_any_format(MappedFile(file).bytes(), file);
  } catch (const core::Error& error) {
    throw naming_path(file, error.fault(), error.what());
  }
}

std::unique_ptr<core::Graph> read_model_bytes(std::string_view bytes) try {
  return read_any_format(bytes, "");
} catch (const core::Error& error) {
  throw core::Error(error.fault(), std::string("cannot read the model: ") + error.what());
}

}  // namespace symshape::host
