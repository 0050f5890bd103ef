// Edits protobuf messages field by field, so that all that is not edited keeps its bytes.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {

// The number in a varint field.
inline int64_t number_in(const Field& field) {
  Message message(field.whole);
  message.next();
  return message.get_int64();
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
