#include "host/engine/model_source.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/base/error.hpp"
#include "host/readers/paddle/reader.hpp"
#include "host/tests/onnx_writer.hpp"

namespace symshape::model_source_test {
namespace {

using namespace onnx_writer;
using namespace std::string_literals;

// The cause alone.
std::string refusal_of(const Bytes& bytes,
                       std::unique_ptr<core::Graph> (*read)(std::string_view) = host::read_model_bytes) {
  try {
    read(bytes);
  } catch (const core::Error& error) {
    const std::string message = error.what();
    const std::string prefix = "cannot read the model: ";
    return message.starts_with(prefix) ? message.substr(prefix.size()) : message;
  }
  return "accepted";
}

TEST(ModelSource, KnowsPaddleAndOnnxInAnyLayout) {
  for (const char* bytes : {"{}", "\r\n\t {", "\n{\"a\": 1}", "\xef\xbb\xbf\n{"}) {
    EXPECT_EQ(refusal_of(bytes), refusal_of(bytes, host::read_paddle)) << bytes;
  }
  for (const Bytes& first : {Bytes(), field(2, "pytorch"), field(6, "a doc string"), number_field(1000, 1)}) {
    EXPECT_EQ(host::read_model_bytes(first + model({}))->format, core::Format::onnx) << first;
  }
}

TEST(ModelSource, AModelMayHoldAnotherFormatsMagic) {
  const Bytes version = number_field(1, 8);
  for (const Bytes& first : {field(2, "ORTModule"), field(2, "TFL3"), field(6, Bytes(252, ' ') + "ustar")}) {
    const Bytes bytes = version + first + model(node("Constant", {}, {"y"}));
    EXPECT_EQ(host::read_model_bytes(bytes)->nodes.size(), 1);
    EXPECT_NE(refusal_of(bytes.substr(0, bytes.size() - 1)).find("truncated"), std::string::npos);
  }
}

TEST(ModelSource, AFolderMayHoldCapitalsAndHiddenFiles) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(::testing::TempDir()) / ("symshape_folder_" + std::to_string(getpid()));
  fs::create_directories(folder / "older.onnx");
  for (const char* name : {"MODEL.ONNX", "._MODEL.ONNX", "._model.onnx"}) std::ofstream(folder / name) << model({});
  EXPECT_EQ(host::find_model_file(folder), folder / "MODEL.ONNX");
  fs::remove_all(folder);
}

TEST(ModelSource, SaysWhatAnythingElseIs) {
  const Bytes first_block = number_field(1, 0) + number_field(2, -1);
  const std::pair<Bytes, const char*> files[] = {
      {"", "empty"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n", "Git LFS pointer"},
      {field(1, first_block), "Paddle program has no ops"},
      {field(1, first_block + Bytes('{' - first_block.size(), 'x')), "has no ops"},
      {field(1, first_block + Bytes(100'001, 'x')), "corrupt"},
      {"PK\x03\x04", "zip archive"},
      {"\x1f\x8b\x08", "gzip"},
      {Bytes(257, '\0') + "ustar", "tar archive"},
      {"\x08\x01\0\0\0\0\0\0{\"weight\""s, "safetensors"},
      {"\x18\0\0\0TFL3"s, "TensorFlow Lite"},
      {"\xff\xfe{\0"s, "UTF-16"},
      {"<\n   ir_version: 8,\n   opset_import: [\"\" : 18]\n>\ng (float[N] x) => (float[N] x) {}",
       "ONNX in a text form"},
      {"ir_version: 8\ngraph {\n}\n", "ONNX in a text form"},
      {"{\n  \"ir_version\": \"8\",\n  \"graph\": {}\n}", "ONNX in a text form"},
      {"<!DOCTYPE html>", "neither an ONNX model nor"},
      {"hello\n", "neither an ONNX model nor"},
      {" \n", "neither an ONNX model nor"},
      {Bytes(64, '\0'), "neither an ONNX model nor"},
  };
  for (const auto& [bytes, cause] : files) {
    try {
      host::read_model_bytes(bytes);
      ADD_FAILURE() << "accepted, though it is: " << cause;
    } catch (const core::Error& error) {
      EXPECT_EQ(error.fault(), core::Fault::bad_model);
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace symshape::model_source_test
