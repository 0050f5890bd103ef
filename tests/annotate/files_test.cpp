// How a rewritten model and its external data reach the disk.
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "host/tests/onnx_writer.hpp"
#include "symshape/symshape.hpp"

namespace symshape::onnx_writer {
namespace {

namespace fs = std::filesystem;

class RewrittenFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(root / "b");
    put("a/model.onnx",
        model(initializer(tensor("w", SYMSHAPE_FLOAT32, {100}, stored_in("data/w.bin"))) +
              node("Constant", {}, {"c"},
                   attribute("value", 4, field(5, tensor("", SYMSHAPE_FLOAT32, {100}, stored_in("c.bin"))))) +
              node("Add", {"w", "c"}, {"y"}) + output("y")));
    put("a/data/w.bin", "weights");
    put("a/c.bin", "constant");
  }
  void TearDown() override { fs::remove_all(root); }

  void put(const std::string& name, const Bytes& bytes) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << bytes;
  }
  [[nodiscard]] Bytes get(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(root / name).rdbuf();
    return bytes.str();
  }
  // The error, if any.
  [[nodiscard]] std::string annotate(const std::string& from, const std::string& to) const {
    try {
      Engine(SYMSHAPE_PACKS_BUILT_IN).infer(Model::from_path(root / from)).annotate_file(root / from, root / to);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  fs::path root = fs::path(::testing::TempDir()) / ("symshape_rewritten_" + std::to_string(getpid()));
};

TEST_F(RewrittenFiles, AFileMayReplaceItself) {
  Bytes weights(9 << 20, 0);  // several writes long
  for (size_t i = 0; i < weights.size(); i += 4093) weights[i] = static_cast<char>(i);
  const Bytes last_field = number_field((1 << 29) - 1, 5);  // the writer has a use for that number
  const Bytes graph =
      initializer(tensor("w", SYMSHAPE_INT8, {std::ssize(weights)}, field(9, weights) + field(12, "doc"))) +
      initializer(int64_vector("v", {1}) + last_field) + node("Neg", {"w"}, {"y"});
  put("big.onnx", model(graph + output("y")));
  EXPECT_EQ(annotate("big.onnx", "big.onnx"), "");
  EXPECT_TRUE(get("big.onnx") ==
              model(graph + output("y", tensor_type({std::to_string(weights.size())}, SYMSHAPE_INT8))));
}

TEST_F(RewrittenFiles, ExternalDataFollowsIntoAnotherFolder) {
  for (int time = 0; time < 2; ++time) EXPECT_EQ(annotate("a/model.onnx", "b/model.onnx"), "");
  EXPECT_EQ(get("b/data/w.bin"), "weights");
  EXPECT_EQ(get("b/c.bin"), "constant");
}

TEST_F(RewrittenFiles, NoExternalDataIsOverwritten) {
  fs::create_symlink("c.bin", root / "a/link");
  for (const char* output : {"a/c.bin", "a/data/../c.bin", "a/link", "b/c.bin"}) {
    EXPECT_NE(annotate("a/model.onnx", output).find("'c.bin' has that name"), std::string::npos) << output;
  }
  EXPECT_EQ(get("a/c.bin"), "constant");

  put("b/data/w.bin", "of another model");
  EXPECT_NE(annotate("a/model.onnx", "b/model.onnx").find("would replace a different file"), std::string::npos);
  EXPECT_EQ(get("b/data/w.bin"), "of another model");
  EXPECT_EQ(std::distance(fs::directory_iterator(root / "b"), {}), 1);
}

TEST_F(RewrittenFiles, AFailedCopyLeavesNothingBehind) {
  put("b/data", "not a folder");
  put("b/model.onnx", "old");
  EXPECT_NE(annotate("a/model.onnx", "b/model.onnx"), "");
  EXPECT_EQ(get("b/model.onnx"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(root / "b"), {}), 2);
}

TEST_F(RewrittenFiles, DataBehindACachesLinksIsCopiedOrRefused) {
  fs::create_directories(root / "snapshot/data");
  for (const char* name : {"model.onnx", "c.bin", "data/w.bin"})
    fs::create_symlink(root / "a" / name, root / "snapshot" / name);
  EXPECT_EQ(annotate("snapshot/model.onnx", "b/model.onnx"), "");
  EXPECT_EQ(get("b/c.bin"), "constant");
  EXPECT_NE(annotate("snapshot/model.onnx", "snapshot/new.onnx").find("would not follow"), std::string::npos);
}

}  // namespace
}  // namespace symshape::onnx_writer
