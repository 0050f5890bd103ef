// Writes small ONNX models for tests. Field numbers are spelt out here, so that a wrong one in the reader shows.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "symshape/dtype.h"

namespace symshape::onnx_writer {

// Fields in wire format. Joining two gives a message with the fields of both.
using Bytes = std::string;
using Names = std::vector<std::string>;
using Numbers = std::vector<int64_t>;

inline Bytes varint(uint64_t number) {
  Bytes bytes;
  for (; number >= 128; number >>= 7U) bytes += static_cast<char>(number | 128U);
  return bytes + static_cast<char>(number);
}
inline Bytes number_field(int field, int64_t number) { return varint(int64_t{field} * 8) + varint(number); }
inline Bytes field(int number, std::string_view bytes) {
  return (varint(int64_t{number} * 8 + 2) + varint(bytes.size())).append(bytes);
}
inline Bytes group(int field, const Bytes& fields) {
  return varint(int64_t{field} * 8 + 3) + fields + varint(int64_t{field} * 8 + 4);
}
template <class Item>
Bytes raw(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}
inline Bytes float_field(int field, float number) { return varint(int64_t{field} * 8 + 5) + raw<float>({number}); }
inline Bytes number_fields(int field, const Numbers& numbers) {
  Bytes bytes;
  for (const int64_t number : numbers) bytes += number_field(field, number);
  return bytes;
}
inline Bytes packed_field(int number, const Numbers& numbers) {
  Bytes bytes;
  for (const int64_t item : numbers) bytes += varint(item);
  return field(number, bytes);
}
inline Bytes fields(int number, const Names& items) {
  Bytes bytes;
  for (const std::string& item : items) bytes += field(number, item);
  return bytes;
}

// TypeProtos. A dimension is a number, a name, or empty.
inline Bytes unranked_type(symshape_dtype dtype) { return field(1, number_field(1, dtype)); }
inline Bytes tensor_type(const Names& dims, symshape_dtype dtype = SYMSHAPE_FLOAT32) {
  Bytes shape;
  for (const std::string& dim : dims) {
    const bool is_number = dim.find_first_not_of("-0123456789") == std::string::npos;
    shape += field(1, dim.empty() ? "" : is_number ? number_field(1, std::stoll(dim)) : field(2, dim));
  }
  return field(1, number_field(1, dtype) + field(2, shape));
}
inline Bytes sequence_type(const Bytes& item) { return field(4, field(1, item)); }
inline Bytes optional_type(const Bytes& item) { return field(9, field(1, item)); }

// TensorProtos.
inline Bytes tensor(const std::string& name, symshape_dtype dtype, const Numbers& dims, const Bytes& data = {}) {
  return number_fields(1, dims) + number_field(2, dtype) + field(8, name) + data;
}
inline Bytes int64_vector(const std::string& name, const Numbers& elements) {
  return tensor(name, SYMSHAPE_INT64, {std::ssize(elements)}, field(9, raw(elements)));
}
inline Bytes external_entry(const std::string& key, const std::string& value) {
  return field(13, field(1, key) + field(2, value));
}
inline Bytes stored_in(const std::string& location) {
  return external_entry("location", location) + number_field(14, 1);
}

// Fields of a NodeProto.
inline Bytes attribute(const std::string& name, int type, const Bytes& contents) {
  return field(5, field(1, name) + contents + number_field(20, type));
}
inline Bytes int_attribute(const std::string& name, int64_t number) {
  return attribute(name, 2, number_field(3, number));
}
inline Bytes ints_attribute(const std::string& name, const Numbers& numbers) {
  return attribute(name, 7, number_fields(8, numbers));
}
inline Bytes graph_attribute(const std::string& name, const Bytes& graph) {
  return attribute(name, 5, field(6, graph));
}
inline Bytes reference(const std::string& name, int type, const std::string& to) {
  return attribute(name, type, field(21, to));
}
inline Bytes domain(const std::string& name) { return field(7, name); }

// Fields of a GraphProto.
inline Bytes node(const std::string& op, const Names& inputs, const Names& outputs, const Bytes& rest = {},
                  int number = 1) {
  return field(number, fields(1, inputs) + fields(2, outputs) + field(4, op) + rest);
}
inline Bytes typed_name(const std::string& name, const Bytes& type) {
  return field(1, name) + (type.empty() ? "" : field(2, type));
}
inline Bytes input(const std::string& name, const Bytes& type = {}) { return field(11, typed_name(name, type)); }
inline Bytes output(const std::string& name, const Bytes& type = {}) { return field(12, typed_name(name, type)); }
inline Bytes value_info(const std::string& name, const Bytes& type) { return field(13, typed_name(name, type)); }
inline Bytes initializer(const Bytes& tensor) { return field(5, tensor); }
inline Bytes branches(const Bytes& then_graph, const Bytes& else_graph) {
  return graph_attribute("then_branch", then_graph) + graph_attribute("else_branch", else_graph);
}

// Fields of a FunctionProto.
inline Bytes function_node(const std::string& op, const Names& inputs, const Names& outputs, const Bytes& rest = {}) {
  return node(op, inputs, outputs, rest, 7);
}

// Fields of a ModelProto. Functions are in the domain "local".
inline Bytes opset(const std::string& domain, int64_t version, int number = 8) {
  return field(number, field(1, domain) + number_field(2, version));
}
inline Bytes function(const std::string& name, const Names& inputs, const Names& outputs, const Bytes& body) {
  return field(25, field(1, name) + fields(4, inputs) + fields(5, outputs) + body + field(10, "local"));
}
inline Bytes model(const Bytes& graph, int64_t opset_version = 18, int64_t ir_version = 8) {
  return number_field(1, ir_version) + field(7, graph) + opset("", opset_version);
}

}  // namespace symshape::onnx_writer
