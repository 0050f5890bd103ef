#include "host/rewrite/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/interrupt.hpp"
#include "core/base/text.hpp"

namespace symshape::host {
namespace {

constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

}  // namespace

// A signal that the program handles, ignores or blocks is the program's own affair.
void HeldSignals::hold() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  for (const int signal : kEndingSignals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_DFL && sigismember(&blocked, signal) == 0) sigaddset(&held_, signal);
  }
  pthread_sigmask(SIG_BLOCK, &held_, nullptr);
}

bool HeldSignals::any_arrived() const {
  sigset_t pending;
  sigpending(&pending);
  return std::any_of(kEndingSignals.begin(), kEndingSignals.end(), [&](int signal) {
    return sigismember(&held_, signal) == 1 && sigismember(&pending, signal) == 1;
  });
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail(errno);
    return;
  }
  std::error_code error;
  target_ = exists ? std::filesystem::canonical(path_, error) : std::filesystem::path(path_);
  if (error) fail(error.value());
  temporary_ = target_.parent_path() / (".symshape-" + std::to_string(std::random_device()()));
  signals_.hold();
  // Until commit() gives it the old file's permissions, only its owner can read what replaces a file.
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    stop_if_interrupted();
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::commit() {
  if (temporary_.empty()) return;
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
    // Only root may give a file away; anyone may give it to a group of their own.
    [[maybe_unused]] const bool is_kept =
        fchown(descriptor_, old.st_uid, old.st_gid) == 0 || fchown(descriptor_, -1, old.st_gid) == 0;
    if (fchmod(descriptor_, old.st_mode & ~S_IFMT) != 0) fail(errno);
  }
  if (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  stop_if_interrupted();
  if (rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.clear();
}

void OutputFile::stop_if_interrupted() const {
  core::stop_if_asked();
  if (signals_.any_arrived()) fail(EINTR);
}

void OutputFile::fail(int error) const {
  throw core::Error(core::Fault::io,
                    "cannot write " + core::in_quotes(path_) + ": " + std::generic_category().message(error));
}

}  // namespace symshape::host
