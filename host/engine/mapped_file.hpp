// A file's bytes, of which only those that are looked at are ever read.
#pragma once

#include <string>
#include <string_view>

namespace symshape::host {

class MappedFile {
 public:
  // Throws core::Error, whose message leaves the path to the caller.
  explicit MappedFile(const std::string& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

}  // namespace symshape::host
