// WebAssembly cannot map a file, so this reads all of it.
#include "host/engine/mapped_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "core/base/error.hpp"

namespace symshape::host {

MappedFile::MappedFile(const std::string& path) {
  constexpr size_t kChunk = size_t{16} << 20U;  // the browser copies each read, and the page counts them as progress
  // A stream would ask the browser for 4 KiB at a time.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw core::Error(core::Fault::io, std::generic_category().message(errno));
  const uintmax_t size = std::filesystem::file_size(path);
  if (size > PTRDIFF_MAX) {
    throw core::Error(core::Fault::over_limit, "it is larger than the limit of 2 GiB in a browser; use the command");
  }
  auto bytes = std::make_unique_for_overwrite<char[]>(size);
  for (size_t done = 0; done < size; done += kChunk) {
    if (std::fread(bytes.get() + done, std::min<size_t>(kChunk, size - done), 1, file.get()) != 1) {
      throw core::Error(core::Fault::io, "it has changed or moved since it was chosen; choose it again");
    }
  }
  bytes_ = {bytes.release(), static_cast<size_t>(size)};
}

MappedFile::~MappedFile() { delete[] bytes_.data(); }

}  // namespace symshape::host
