#include "host/engine/model_source.hpp"

#include <gtest/gtest.h>

#include "core/base/error.hpp"
#include "host/tests/onnx_writer.hpp"

namespace symshape::model_source_test {
namespace {

using namespace onnx_writer;
using namespace std::string_literals;

TEST(DetectFormat, KnowsPaddleAndOnnxInAnyLayout) {
  for (const char* bytes : {"{}", "\r\n\t {", "\n{\"a\": 1}", "\xef\xbb\xbf\n{"}) {
    EXPECT_EQ(host::detect_format(bytes), core::Format::paddle) << bytes;
  }
  for (const Bytes& first : {Bytes(), field(2, "pytorch"), field(6, "a doc string"), number_field(1000, 1)}) {
    EXPECT_EQ(host::detect_format(first + model({})), core::Format::onnx) << first;
  }
}

TEST(DetectFormat, SaysWhatAnythingElseIs) {
  const Bytes first_block = number_field(1, 0) + number_field(2, -1);
  const std::pair<Bytes, const char*> files[] = {
      {"", "empty"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n", "Git LFS pointer"},
      {field(1, first_block), "legacy Paddle"},
      {field(1, first_block + Bytes('{' - first_block.size(), 'x')), "legacy Paddle"},
      {field(1, first_block + Bytes(100'000, 'x')), "legacy Paddle"},
      {"PK\x03\x04", "zip archive"},
      {"\x1f\x8b\x08", "gzip"},
      {Bytes(257, '\0') + "ustar", "tar archive"},
      {"\x08\x01\0\0\0\0\0\0{\"weight\""s, "safetensors"},
      {"\x18\0\0\0TFL3"s, "TensorFlow Lite"},
      {"\xff\xfe{\0"s, "UTF-16"},
      {"<!DOCTYPE html>", "neither an ONNX model nor"},
      {"hello\n", "neither an ONNX model nor"},
      {" \n", "neither an ONNX model nor"},
      {Bytes(64, '\0'), "neither an ONNX model nor"},
  };
  for (const auto& [bytes, cause] : files) {
    try {
      host::detect_format(bytes);
      ADD_FAILURE() << "accepted, though it is: " << cause;
    } catch (const core::Error& error) {
      EXPECT_EQ(error.fault(), core::Fault::bad_model);
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace symshape::model_source_test
