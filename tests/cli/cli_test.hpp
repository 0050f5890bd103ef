// Runs the real command through a shell, in a folder of the test's own.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "host/tests/onnx_writer.hpp"

namespace symshape::cli_tests {

using namespace onnx_writer;

struct Ran {
  int status;
  std::string out;
  std::string err;
};

inline bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

inline Bytes sample_node(const std::string& op, const Names& inputs, const std::string& result) {
  return node(op, inputs, {result}, domain("sample"));
}

inline Bytes sample_model(const Bytes& graph) { return model(graph) + opset("sample", 1); }

class Cli : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = ::testing::TempDir() + "symshape-XXXXXX";
    folder = mkdtemp(pattern.data());
    write("halve.onnx", sample_model(input("x", tensor_type({"N", "C"})) + sample_node("Halve", {"x"}, "y") +
                                     sample_node("Nonzero", {"y"}, "found") + output("y")));
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  void write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << bytes;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(folder / name).rdbuf()).str();
  }

  // In the script, `symshape` is the command with the sample pack, and $PACKS is the folder of the test packs.
  [[nodiscard]] Ran shell(const std::string& script) const {
    const std::string whole = "cd '" + folder.string() +
                              "'; PACKS='" TEST_PACKS
                              "'; export SYMSHAPE_PACK_PATH=\"$PACKS/sample_pack.so\"\n"
                              "symshape() { '" SYMSHAPE_COMMAND "' \"$@\"; }\n{ " +
                              script + "\n} >stdout 2>stderr";
    const int status = std::system(whole.c_str());
    return {WEXITSTATUS(status), read("stdout"), read("stderr")};
  }

  // What a script prints, which must succeed and have nothing to say on stderr.
  [[nodiscard]] std::string output_of(const std::string& script) const {
    const Ran ran = shell(script);
    EXPECT_EQ(ran.status, 0) << script;
    EXPECT_EQ(ran.err, "") << script;
    return ran.out;
  }

  void expect_error(const std::string& script, const Names& parts, int status = 2) const {
    const Ran ran = shell(script);
    EXPECT_EQ(ran.status, status) << script;
    EXPECT_EQ(ran.out, "") << script;
    EXPECT_TRUE(ran.err.starts_with("error: ")) << script << "\n" << ran.err;
    for (const std::string& part : parts) EXPECT_PRED2(contains, ran.err, part) << script;
  }

  std::filesystem::path folder;
};

}  // namespace symshape::cli_tests
