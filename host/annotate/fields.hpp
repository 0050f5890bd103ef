// Edits protobuf messages field by field, so that all that is not edited keeps its bytes.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {

struct Field {
  uint32_t key;
  std::string_view whole;
  std::string_view contents{};  // of a length-delimited field
};

template <class Visit>
void for_each_field(std::string_view bytes, Visit visit) {
  Message message = open_message(bytes);
  for (const char* start = bytes.data(); message.next(); start = message.data().data()) {
    Field field{message.tag_and_type(), {}};
    if (message.has_wire_type(protozero::pbf_wire_type::length_delimited)) {
      field.contents = get_bytes(message);
    } else {
      message.skip();
    }
    field.whole = {start, message.data().data()};
    visit(field);
  }
}

// A whole varint field, or the key and length that start a length-delimited one.
inline std::string key_and_number(uint32_t key, uint64_t number) {
  std::string bytes;
  protozero::add_varint_to_buffer(&bytes, key);
  protozero::add_varint_to_buffer(&bytes, number);
  return bytes;
}

inline std::string make_field(uint32_t key, std::string_view contents) {
  return key_and_number(key, contents.size()).append(contents);
}

// The message with `fields` in place of all that have one of these keys: where the first stood, or else at the end.
inline std::string replace_fields(std::string_view message, std::initializer_list<uint32_t> keys,
                                  std::string_view fields) {
  std::string edited;
  for_each_field(message, [&](const Field& field) {
    const bool is_replaced = std::find(keys.begin(), keys.end(), field.key) != keys.end();
    edited += is_replaced ? std::exchange(fields, {}) : field.whole;
  });
  return edited.append(fields);
}

inline std::string set_field(std::string_view message, uint32_t key, std::string_view contents) {
  return replace_fields(message, {key}, make_field(key, contents));
}

}  // namespace symshape::host::onnx
