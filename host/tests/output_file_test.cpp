#include "host/rewrite/output_file.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "core/base/error.hpp"

namespace symshape::host {
namespace {

class OutputFileTest : public ::testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(folder_);
    std::ofstream(path_) << "old";
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void expect_folder(std::string_view contents, int entries = 1) const {
    std::string found;
    std::ifstream(path_) >> found;
    EXPECT_EQ(found, contents);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_), {}), entries);
  }

  // Writes "new" in two steps, and gives the error's message if there is one.
  template <class Action>
  static std::string replace(const std::string& path, Action between) {
    try {
      OutputFile file(path);
      file.write("n");
      between();
      file.write("ew");
      file.commit();
      return {};
    } catch (const core::Error& error) {
      return error.what();
    }
  }

  const std::string folder_ = ::testing::TempDir() + "symshape_output_" + std::to_string(getpid());
  const std::string path_ = folder_ + "/model";
};

TEST_F(OutputFileTest, KeepsPermissionsAndLinks) {
  chmod(path_.c_str(), 0640);
  std::filesystem::create_symlink("model", folder_ + "/link");
  EXPECT_EQ(replace(folder_ + "/link", [&] { expect_folder("old", 3); }), "");
  expect_folder("new", 2);
  EXPECT_EQ(std::filesystem::status(path_).permissions(), std::filesystem::perms(0640));
}

TEST_F(OutputFileTest, ANewFileFollowsTheUmask) {
  std::filesystem::remove(path_);
  const mode_t old_mask = umask(027);
  EXPECT_EQ(replace(path_, [] {}), "");
  umask(old_mask);
  expect_folder("new");
  EXPECT_EQ(std::filesystem::status(path_).permissions(), std::filesystem::perms(0640));
}

TEST_F(OutputFileTest, APathThatCannotBeWrittenIsNamed) {
  EXPECT_EQ(replace(folder_, [] {}), "cannot write '" + folder_ + "': Is a directory");
  EXPECT_EQ(replace(folder_ + "/no/file", [] {}), "cannot write '" + folder_ + "/no/file': No such file or directory");
  expect_folder("old");
}

TEST_F(OutputFileTest, NoRoomLeavesTheOldFile) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit two_bytes{2, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  const std::string message = replace(path_, [&] { setrlimit(RLIMIT_FSIZE, &two_bytes); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(message, "cannot write '" + path_ + "': File too large");
  expect_folder("old");
}

TEST_F(OutputFileTest, AClosedPipeIsAnError) {
  const std::string pipe = folder_ + "/pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_EQ(replace(pipe, [&] { close(reader); }), "cannot write '" + pipe + "': Broken pipe");
  std::signal(SIGPIPE, handler);
  EXPECT_TRUE(std::filesystem::is_fifo(pipe));
}

TEST_F(OutputFileTest, AnInterruptEndsTheProcessAfterTidyingUp) {
  const auto interrupt = [&](int signal) {
    std::signal(signal, SIG_DFL);
    replace(path_, [signal] { raise(signal); });
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    EXPECT_EXIT(interrupt(signal), ::testing::KilledBySignal(signal), "");
    expect_folder("old");
  }
}

TEST_F(OutputFileTest, AnIgnoredSignalStopsNothing) {
  const auto handler = std::signal(SIGHUP, SIG_IGN);
  EXPECT_EQ(replace(path_, [] { raise(SIGHUP); }), "");
  std::signal(SIGHUP, handler);
  expect_folder("new");
}

}  // namespace
}  // namespace symshape::host
