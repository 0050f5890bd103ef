// Rule files in a folder of the test's own, through the public API.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "host/tests/onnx_writer.hpp"
#include "symshape/symshape.hpp"

namespace symshape::rule_file_tests {

inline bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

inline std::string project_file(const std::string& path) {
  return (std::ostringstream() << std::ifstream(SYMSHAPE_SOURCE_DIR "/" + path).rdbuf()).str();
}

// y = a.Op(x[N, T])
inline Model model_of_one_op(const std::string& attributes = "", const onnx_writer::Names& results = {"y"}) {
  using namespace onnx_writer;
  return Model::from_bytes(
      model(input("x", tensor_type({"N", "T"})) + node("Op", {"x"}, results, domain("a") + attributes) + output("y")) +
      opset("a", 1));
}

class RuleFile : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = ::testing::TempDir() + "symshape-XXXXXX";
    folder = std::filesystem::canonical(mkdtemp(pattern.data()));
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  // Gives its path.
  std::string write(const std::string& text, const std::string& name = "my.rules") {
    std::ofstream(folder / name) << text;
    return folder / name;
  }
  Engine engine_with(const std::string& text) {
    Engine engine(SYMSHAPE_PACKS_BUILT_IN);
    engine.load_packs(write(text));
    return engine;
  }
  std::string test_report(const std::string& text) {
    std::string report;
    Engine(SYMSHAPE_PACKS_BUILT_IN).test_rule_file(write(text), append_to(report));
    return report;
  }
  // The message of the Error that the call throws.
  static std::string error_of(const std::function<void()>& call, symshape_status status = SYMSHAPE_BAD_PACK) try {
    call();
    return "no error";
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), status) << error.what();
    return error.what();
  }
  std::string load_error(const std::string& text) {
    return error_of([&] { engine_with(text); });
  }

  std::filesystem::path folder;
};

}  // namespace symshape::rule_file_tests
