// What the tests of the ONNX reader share.
#pragma once

#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <utility>

#include "core/base/error.hpp"
#include "host/readers/onnx/reader.hpp"
#include "host/tests/onnx_writer.hpp"

namespace symshape::onnx_writer {

inline std::unique_ptr<core::Graph> read(const Bytes& bytes) { return host::read_onnx(bytes, ""); }

// The message with which the reader refuses a model.
inline std::string refusal(const Bytes& bytes, core::Fault fault = core::Fault::bad_model) {
  try {
    read(bytes);
  } catch (const core::Error& error) {
    EXPECT_EQ(error.fault(), fault) << error.what();
    return error.what();
  }
  return "accepted";
}

// "int64[2]=1,2": the dtype, the dimensions and the elements.
inline std::string spell(const core::DeclaredType* type) {
  if (type == nullptr || type->kind == core::DeclaredType::Kind::unknown) return "unknown";
  std::ostringstream text;
  if (type->kind != core::DeclaredType::Kind::tensor) {
    for (const core::DeclaredType* item : type->items) text << '(' << spell(item) << ')';
    return text.str();
  }
  text << symshape_dtype_describe(type->dtype).name << (type->has_rank ? "[" : "[...");
  const char* separator = "";
  for (const core::DeclaredDim& dim : type->dims) {
    text << std::exchange(separator, ",") << (dim.size < 0 ? std::string(dim.name) : std::to_string(dim.size));
  }
  text << ']';
  separator = "=";
  for (const int64_t element : type->integers) text << std::exchange(separator, ",") << element;
  for (const double element : type->reals) text << std::exchange(separator, ",") << element;
  return text.str();
}

// "y=Add(x,%3) z=If(c){a: b=Neg(a) ->b}", where %3 is a value without a name and _ an omitted one.
inline std::string spell(const core::Graph& graph, core::RegionId region = core::kMainRegion) {
  const auto names = [&](std::span<const core::ValueId> values) {
    std::string text;
    for (const core::ValueId value : values) {
      const std::string name(value == core::kNoValue ? "_" : graph.values[value].name);
      text += (text.empty() ? "" : ",") + (name.empty() ? "%" + std::to_string(value) : name);
    }
    return text;
  };
  std::string text;
  for (const core::NodeId id : graph.regions[region].nodes) {
    const core::Node& node = graph.nodes[id];
    text += (text.empty() ? "" : " ") + names(node.results) + "=" + std::string(short_op_name(graph, id)) + "(" +
            names(node.operands) + ")";
    for (const core::RegionId inner : node.regions) {
      text += "{" + names(graph.regions[inner].arguments) + ": " + spell(graph, inner) + " ->" +
              names(graph.regions[inner].yields) + "}";
    }
  }
  return text;
}

}  // namespace symshape::onnx_writer
