#include "host/engine/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"

namespace symshape::host {
namespace {

struct OpenFile {
  int descriptor;
  ~OpenFile() {
    if (descriptor >= 0) close(descriptor);
  }
};

[[noreturn]] void fail_to_map() { throw core::Error(core::Fault::io, std::generic_category().message(errno)); }

}  // namespace

MappedFile::MappedFile(const std::string& path) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const OpenFile file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status {};
  if (file.descriptor < 0 || fstat(file.descriptor, &status) != 0) fail_to_map();
  if (!S_ISREG(status.st_mode)) throw core::Error(core::Fault::io, "it is not a regular file");
  const auto size = static_cast<uint64_t>(status.st_size);
  if (size > core::kMaxFileBytes) throw core::Error(core::Fault::over_limit, "it is larger than the limit of 4 GiB");
  if (size == 0) return;
  const void* first = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor, 0);
  if (first == MAP_FAILED) fail_to_map();
  bytes_ = {static_cast<const char*>(first), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

}  // namespace symshape::host
