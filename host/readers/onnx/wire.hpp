// The fields of onnx.proto that symshape reads or writes, as keys for pbf_reader::tag_and_type(). A field of another
// wire type has another key, so it is skipped as an unknown one, as protobuf does.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "host/readers/protobuf.hpp"

namespace symshape::host::onnx {

using namespace protobuf;

struct ModelProto {
  static constexpr uint32_t ir_version = varint_key(1), graph = bytes_key(7), opset_import = bytes_key(8),
                            training_info = bytes_key(20), function = bytes_key(25);
};
struct OpsetProto {
  static constexpr uint32_t domain = bytes_key(1), version = varint_key(2);
};
struct FunctionProto {
  static constexpr uint32_t name = bytes_key(1), input = bytes_key(4), output = bytes_key(5), node = bytes_key(7),
                            opset_import = bytes_key(9), domain = bytes_key(10), default_attribute = bytes_key(11),
                            overload = bytes_key(13);
};
struct GraphProto {
  static constexpr uint32_t node = bytes_key(1), initializer = bytes_key(5), input = bytes_key(11),
                            output = bytes_key(12), value_info = bytes_key(13), quantization_annotation = bytes_key(14),
                            sparse_initializer = bytes_key(15);
};
struct TensorAnnotationProto {
  static constexpr uint32_t parameter = bytes_key(2);
};
struct NodeProto {
  static constexpr uint32_t input = bytes_key(1), output = bytes_key(2), name = bytes_key(3), op_type = bytes_key(4),
                            attribute = bytes_key(5), domain = bytes_key(7), overload = bytes_key(8);
};
struct AttributeProto {
  static constexpr uint32_t name = bytes_key(1), real = float_key(2), integer = varint_key(3), text = bytes_key(4),
                            tensor = bytes_key(5), graph = bytes_key(6), reals = float_key(7), integers = varint_key(8),
                            texts = bytes_key(9), tensors = bytes_key(10), graphs = bytes_key(11), type = bytes_key(14),
                            types = bytes_key(15), kind = varint_key(20), reference = bytes_key(21),
                            sparse_tensor = bytes_key(22), sparse_tensors = bytes_key(23);
};
struct ValueInfoProto {
  static constexpr uint32_t name = bytes_key(1), type = bytes_key(2);
};
struct TypeProto {
  static constexpr uint32_t tensor = bytes_key(1), sequence = bytes_key(4), map = bytes_key(5), opaque = bytes_key(7),
                            sparse_tensor = bytes_key(8), optional = bytes_key(9);
};
// Whether this field of a TypeProto says what it is.
constexpr bool is_kind_of_type(uint32_t key) {
  return key == TypeProto::tensor || key == TypeProto::sequence || key == TypeProto::map || key == TypeProto::opaque ||
         key == TypeProto::sparse_tensor || key == TypeProto::optional;
}
struct TensorTypeProto {
  static constexpr uint32_t dtype = varint_key(1), shape = bytes_key(2);
};
struct WrapperTypeProto {  // a sequence or an optional
  static constexpr uint32_t item = bytes_key(1);
};
struct ShapeProto {
  static constexpr uint32_t dim = bytes_key(1);
};
struct DimProto {
  static constexpr uint32_t size = varint_key(1), name = bytes_key(2);
};
struct TensorProto {
  static constexpr uint32_t dims = varint_key(1), dtype = varint_key(2), segment = bytes_key(3), name = bytes_key(8),
                            string_data = bytes_key(6), raw_data = bytes_key(9), external_data = bytes_key(13),
                            data_location = varint_key(14);
  // Field numbers.
  static constexpr uint32_t float_data = 4, int32_data = 5, int64_data = 7, double_data = 10, uint64_data = 11;
};
struct SparseTensorProto {
  static constexpr uint32_t values = bytes_key(1), indices = bytes_key(2), dims = varint_key(3);
};
struct EntryProto {
  static constexpr uint32_t key = bytes_key(1), value = bytes_key(2);
};

// Thrown on meeting a message that is written in several parts, so that the model is merged and read again.
struct InParts : std::exception {};

// As find_bytes, for a field that holds one message.
inline std::string_view find_message(std::string_view bytes, uint32_t key) {
  std::string_view found;
  for (Message message(bytes); message.next_with(key); found = get_bytes(message)) {
    if (found.data() != nullptr) throw InParts();
  }
  return found;
}

// Whether a ValueInfoProto declares an optional.
inline bool is_optional(std::string_view value_info) {
  return find_message(find_message(value_info, ValueInfoProto::type), TypeProto::optional).data() != nullptr;
}

struct Field {
  uint32_t key;  // 0 for a group
  std::string_view whole;
  std::string_view contents{};  // of a length-delimited field
};

// Passes on every field, so that together they are the message's bytes.
template <class Visit>
void for_each_field(std::string_view bytes, Visit visit) {
  while (!bytes.empty()) {
    Field field{0, {}};
    if (starts_with_group(bytes)) {
      field.whole = bytes.substr(0, group_length(bytes));
    } else {
      Message message(bytes);
      message.next();
      field.key = message.tag_and_type();
      if (message.has_wire_type(protozero::pbf_wire_type::length_delimited)) {
        field.contents = get_bytes(message);
      } else {
        message.skip();
      }
      field.whole = bytes.substr(0, bytes.size() - message.rest().size());
    }
    bytes.remove_prefix(field.whole.size());
    visit(field);
  }
}

// A whole varint field, or the key and length that start a length-delimited one.
std::string key_and_number(uint32_t key, uint64_t number);

inline std::string make_field(uint32_t key, std::string_view contents) {
  return key_and_number(key, contents.size()).append(contents);
}

}  // namespace symshape::host::onnx
