// Writes a file so that it is either replaced whole or left as it was.
#pragma once

#include <csignal>
#include <filesystem>
#include <string>
#include <string_view>

namespace symshape::host {

// Holds back, in this thread, the signals that would end the process, so that it can tidy up first.
class HeldSignals {
 public:
  HeldSignals() { sigemptyset(&held_); }
  ~HeldSignals() { pthread_sigmask(SIG_UNBLOCK, &held_, nullptr); }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  void hold();
  [[nodiscard]] bool any_arrived() const;

 private:
  sigset_t held_{};
};

// Writes to a temporary file beside the path, which commit() renames. A device or a pipe is written to directly.
// All of these throw core::Error.
class OutputFile {
 public:
  static constexpr size_t kChunk = size_t{4} << 20U;  // a good size for one write

  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();
  void stop_if_interrupted() const;

 private:
  [[noreturn]] void fail(int error) const;

  HeldSignals signals_;
  std::string path_;
  std::filesystem::path target_;  // past any links
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

}  // namespace symshape::host
