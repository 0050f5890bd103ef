// Reads small constants from the files beside a model.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace symshape::host::onnx {

// Where a model's external data lies, once links are resolved.
struct DataFile {
  std::filesystem::path path;
  bool exists = false;
  // As in ONNX Runtime: it must be below the model's folder or, where the model is a link, below that of its target.
  // Hugging Face's cache needs the second.
  bool is_allowed = true;
};

DataFile find_data_file(const std::filesystem::path& model_path, std::string_view location);

class ExternalData {
 public:
  // Both must outlive this.
  ExternalData(const std::string& model_path, std::vector<std::string>& warnings)
      : model_path_(model_path), warnings_(warnings) {}

  // Fills `raw` from the place that a TensorProto names. If it cannot, it warns, once a file, and returns false.
  bool read(std::string_view tensor, std::string& raw);

 private:
  // Empty, after a warning, for a file that may not be read.
  std::filesystem::path locate(std::string_view location);
  void warn(std::string_view location, const char* problem);

  const std::string& model_path_;
  std::vector<std::string>& warnings_;
  std::unordered_map<std::string_view, std::filesystem::path> files_;
};

}  // namespace symshape::host::onnx
