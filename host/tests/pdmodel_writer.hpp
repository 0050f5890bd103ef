// Writes small .pdmodel files for tests. Field numbers are spelt out here, so that a wrong one in the reader shows.
#pragma once

#include <utility>

#include "host/tests/onnx_writer.hpp"

namespace symshape::pdmodel_writer {

using onnx_writer::Bytes, onnx_writer::Names, onnx_writer::Numbers;
using onnx_writer::field, onnx_writer::fields, onnx_writer::number_field, onnx_writer::number_fields;
using Slots = std::vector<std::pair<std::string, Names>>;

inline constexpr int64_t kBool = 0, kInt32 = 2, kInt64 = 3, kFloat32 = 5;

// Fields of a block.
inline Bytes tensor(const std::string& name, const Numbers& dims = {}, int64_t dtype = kFloat32,
                    const Bytes& rest = {}) {
  const Bytes type = number_field(1, 7) + field(3, field(1, number_field(1, dtype) + number_fields(2, dims)));
  return field(3, field(1, name) + field(2, type) + rest);
}
inline Bytes tensors(const Names& names) {
  Bytes bytes;
  for (const std::string& name : names) bytes += tensor(name);
  return bytes;
}
inline Bytes weight(const std::string& name, const Numbers& dims) {
  return tensor(name, dims, kFloat32, number_field(3, 1));
}
inline Bytes array(const std::string& name) { return field(3, field(1, name) + field(2, number_field(1, 13))); }

inline Bytes op(const std::string& type, const Slots& inputs, const Slots& outputs, const Bytes& attributes = {}) {
  Bytes bytes;
  for (const auto& [slot, names] : inputs) bytes += field(1, field(1, slot) + fields(2, names));
  for (const auto& [slot, names] : outputs) bytes += field(2, field(1, slot) + fields(2, names));
  return field(4, bytes + field(3, type) + attributes);
}
// From X, or X and Y, to Out.
inline Bytes simple(const std::string& type, const Names& operands, const std::string& result,
                    const Bytes& attributes = {}) {
  Slots inputs;
  for (const std::string& operand : operands) inputs.push_back({inputs.empty() ? "X" : "Y", {operand}});
  return op(type, inputs, {{"Out", {result}}}, attributes);
}

// Fields of an op.
inline Bytes attribute(const std::string& name, int64_t type, const Bytes& contents) {
  return field(4, field(1, name) + number_field(2, type) + contents);
}
inline Bytes integer(const std::string& name, int64_t number) { return attribute(name, 0, number_field(3, number)); }
inline Bytes real(const std::string& name, float number) {
  return attribute(name, 1, onnx_writer::float_field(4, number));
}
inline Bytes text(const std::string& name, const std::string& words) { return attribute(name, 2, field(5, words)); }
inline Bytes integers(const std::string& name, const Numbers& numbers) {
  return attribute(name, 3, number_fields(6, numbers));
}
inline Bytes flag(const std::string& name) { return attribute(name, 6, number_field(10, 1)); }
inline Bytes sub_block(int64_t index) { return attribute("sub_block", 8, number_field(12, index)); }

// Whole steps, each with its new variables.
inline Bytes input(const std::string& name, const Numbers& dims, int64_t column = 0, int64_t dtype = kFloat32) {
  return tensor(name, dims, dtype) + simple("feed", {"feed"}, name, integer("col", column));
}
inline Bytes output(const std::string& name, int64_t column = 0) {
  return simple("fetch", {name}, "fetch", integer("col", column));
}
inline Bytes constant(const std::string& name, int64_t number, int64_t dtype = kInt32) {
  return tensor(name) +
         simple("fill_constant", {}, name,
                integers("shape", {1}) + integer("dtype", dtype) + text("str_value", std::to_string(number)));
}
inline Bytes size_of(const std::string& name, const std::string& x, int64_t axis, const Bytes& rest = {}) {
  return tensors({name + ".shape", name}) + op("shape", {{"Input", {x}}}, {{"Out", {name + ".shape"}}}) +
         op("slice", {{"Input", {name + ".shape"}}}, {{"Out", {name}}},
            integers("axes", {0}) + integers("starts", {axis}) + integers("ends", {axis + 1}) + rest);
}
inline Bytes concat(const Names& parts, const std::string& result, int64_t axis) {
  return op("concat", {{"X", parts}}, {{"Out", {result}}}, integer("axis", axis));
}
inline Bytes conditional(const std::string& condition, int64_t block) {
  return op("conditional_block", {{"Cond", {condition}}}, {}, sub_block(block) + flag("is_scalar_condition"));
}
inline Bytes loop(const std::string& condition, int64_t block) {
  return op("while", {{"Condition", {condition}}}, {}, sub_block(block));
}

inline Bytes program(const std::vector<Bytes>& blocks, int64_t version = 2'006'002) {
  Bytes bytes;
  int64_t index = 0;
  for (const Bytes& block : blocks) {
    bytes += field(1, number_field(1, index) + number_field(2, index - 1) + block);
    ++index;
  }
  return bytes + field(4, number_field(1, version));
}

// y is x[N, C] with its rows doubled if there are fewer than 4, and else x.
inline Bytes branching_program() {
  return program(
      {input("x", {-1, -1}) + size_of("n", "x", 0) + constant("four", 4) +
           tensors({"few", "many", "mask", "doubled", "kept", "y"}) + simple("less_than", {"n", "four"}, "few") +
           conditional("few", 1) + simple("logical_not", {"few"}, "many") + conditional("many", 2) +
           simple("cast", {"few"}, "mask", integer("out_dtype", kInt32)) +
           op("select_input", {{"Mask", {"mask"}}, {"X", {"kept", "doubled"}}}, {{"Out", {"y"}}}) + output("y"),
       concat({"x", "x"}, "doubled", 0), simple("assign", {"x"}, "kept")});
}

// For each row of x[N, 3], x goes into an array and y grows by x's columns. `stacked` is the array.
inline Bytes looping_program() {
  return program(
      {input("x", {-1, 3}) + size_of("n", "x", 0) + constant("i", 0) + array("items") +
           tensors({"go", "y", "stacked"}) + simple("assign", {"x"}, "y") + simple("less_than", {"i", "n"}, "go") +
           loop("go", 1) + simple("tensor_array_to_tensor", {"items"}, "stacked", flag("use_stack")) +
           output("stacked", 1) + output("y"),
       op("write_to_array", {{"X", {"x"}}, {"I", {"i"}}}, {{"Out", {"items"}}}) + concat({"y", "x"}, "y", 1) +
           simple("increment", {"i"}, "i", real("step", 1)) + simple("less_than", {"i", "n"}, "go")});
}

// A convolution with a bias by `axis`, a resize, and a reshape by a list of sizes.
inline Bytes image_program(int64_t version = 2'006'002) {
  const Slots convolved{{"Output", {"c"}}};
  return program(
      {input("x", {-1, 3, -1, -1}) + weight("w", {8, 3, 3, 3}) + weight("b", {8}) +
       tensors({"c", "r", "y", "scratch"}) +
       op("conv2d", {{"Input", {"x"}}, {"Filter", {"w"}}, {"Bias", {}}}, convolved,
          integers("strides", {2, 2}) + integers("paddings", {1, 1}) + flag("use_cudnn") + real("out_threshold", 6)) +
       simple("elementwise_add", {"c", "b"}, "c", integer("axis", 1)) +
       simple("nearest_interp", {"c"}, "r", real("scale", 2) + integer("out_h", -1) + integer("out_w", -1)) +
       size_of("n", "x", 0) + constant("rest", -1) +
       op("reshape2", {{"X", {"r"}}, {"ShapeTensor", {"n", "rest"}}}, {{"Out", {"y"}}, {"XShape", {"scratch"}}},
          integers("shape", {-1, -1})) +
       output("y")},
      version);
}

}  // namespace symshape::pdmodel_writer
