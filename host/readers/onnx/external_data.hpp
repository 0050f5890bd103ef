// Reads small constants from the files beside a model.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace symshape::host::onnx {

class ExternalData {
 public:
  // Both must outlive this.
  ExternalData(const std::string& folder, std::vector<std::string>& warnings) : folder_(folder), warnings_(warnings) {}

  // Fills `raw` from the place that a TensorProto names. If it cannot, it warns, once a file, and returns false.
  bool read(std::string_view tensor, std::string& raw);

 private:
  // Empty, after a warning, for a file that may not be read.
  std::filesystem::path locate(std::string_view location);
  void warn(std::string_view location, const char* problem);

  const std::string& folder_;
  std::vector<std::string>& warnings_;
  std::unordered_map<std::string_view, std::filesystem::path> files_;
};

}  // namespace symshape::host::onnx
