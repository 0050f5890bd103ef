// What the tests of the embedding API share.
#pragma once

#include <gtest/gtest.h>

#include "host/tests/onnx_writer.hpp"
#include "symshape/symshape.hpp"

extern "C" const symshape_pack symshape_pack_descriptor;

namespace symshape::api_tests {

inline Engine sample_engine(symshape_logger logger = nullptr, void* context = nullptr) {
  Engine engine(0, logger, context);
  engine.add_pack(symshape_pack_descriptor);
  return engine;
}

inline std::string sample_node(const std::string& op, const onnx_writer::Names& inputs, const std::string& output) {
  return onnx_writer::node(op, inputs, {output}, onnx_writer::domain("sample"));
}

inline std::string sample_bytes(const std::string& graph) {
  return onnx_writer::model(graph) + onnx_writer::opset("sample", 1);
}

// x[N, C] is halved this many times into y, and `found` lists y's nonzero elements.
inline std::string halving_bytes(int times = 1) {
  using namespace onnx_writer;
  std::string graph = input("x", tensor_type({"N", "C"}));
  for (int i = 1; i <= times; ++i) {
    graph +=
        sample_node("Halve", {i == 1 ? "x" : "t" + std::to_string(i - 1)}, i == times ? "y" : "t" + std::to_string(i));
  }
  return sample_bytes(graph + sample_node("Nonzero", {"y"}, "found") + output("y") + output("found"));
}

inline Analysis analyse(const std::string& bytes, const Options& options = {}) {
  return sample_engine().infer(Model::from_bytes(bytes), options);
}

inline symshape_input request_of(const std::vector<int64_t>& shape) { return {shape.data(), shape.size(), nullptr, 0}; }

inline bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

// Whether the call throws an Error with this status, and this text in its message.
inline ::testing::AssertionResult refuses(const std::function<void()>& call, const std::string& text,
                                          symshape_status status = SYMSHAPE_BAD_ARGUMENT) {
  try {
    call();
  } catch (const Error& error) {
    if (error.status() == status && contains(error.what(), text)) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "status " << error.status() << ": " << error.what();
  }
  return ::testing::AssertionFailure() << "it succeeded";
}

}  // namespace symshape::api_tests
