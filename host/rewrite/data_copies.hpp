// Sees to it that a rewritten model finds its external data, and that writing it destroys none.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/rewrite/output_file.hpp"

namespace symshape::host::onnx {

// All of these throw core::Error.
class DataCopies {
 public:
  // Finds which files need a copy. It refuses an output that would replace one, or that could not load.
  DataCopies(const std::string& model_path, const std::string& output_path,
             const std::set<std::string_view>& locations);
  // Removes the files and folders that write() made, unless they are kept.
  ~DataCopies();
  DataCopies(const DataCopies&) = delete;
  DataCopies& operator=(const DataCopies&) = delete;

  // Stops if `model` is interrupted.
  void write(const OutputFile& model);
  void keep() { made_.clear(); }

 private:
  struct Copy {
    std::filesystem::path from;
    std::filesystem::path to;
  };

  void make_folder(const std::filesystem::path& folder);

  std::vector<Copy> copies_;
  std::vector<std::filesystem::path> made_;
};

}  // namespace symshape::host::onnx
