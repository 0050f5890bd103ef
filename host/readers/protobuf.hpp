// Reading protobuf, for the formats that are written in it.
#pragma once

#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <string>
#include <string_view>

#include "core/base/error.hpp"

namespace symshape::host::protobuf {

// The length of the group that `bytes` start with. No format that we read has groups, so each is an unknown field.
size_t group_length(std::string_view bytes);

inline bool starts_with_group(std::string_view bytes) { return !bytes.empty() && (bytes[0] & 7) == 3; }

// A pbf_reader that skips groups, as protobuf does, where protozero would throw.
class Message : public protozero::pbf_reader {
 public:
  explicit Message(std::string_view bytes) : pbf_reader(bytes.data(), bytes.size()) {}

  [[nodiscard]] std::string_view rest() const { return {data().data(), data().size()}; }
  bool next() {
    while (starts_with_group(rest())) *this = Message(rest().substr(group_length(rest())));
    return pbf_reader::next();
  }
  // Moves to the next field with this key.
  bool next_with(uint32_t key) {
    for (; next(); skip()) {
      if (tag_and_type() == key) return true;
    }
    return false;
  }
};

constexpr uint32_t varint_key(uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::varint);
}
constexpr uint32_t bytes_key(uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::length_delimited);
}
constexpr uint32_t float_key(uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::fixed32);
}
constexpr uint32_t double_key(uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::fixed64);
}
constexpr uint32_t field_number(uint32_t key) { return key >> 3U; }
// The key of a repeated number's packed form.
constexpr uint32_t packed(uint32_t key) { return bytes_key(field_number(key)); }

inline std::string_view get_bytes(Message& message) {
  const protozero::data_view view = message.get_view();
  return {view.data(), view.size()};
}

// Passes on each number in the current field of a repeated integer, packed or not.
template <class Take>
void for_each_integer(Message& message, Take take) {
  if (message.has_wire_type(protozero::pbf_wire_type::varint)) return take(message.get_int64());
  for (const int64_t number : message.get_packed_int64()) take(number);
}

// The last field with this key; a view of null if there is none.
inline std::string_view find_bytes(std::string_view bytes, uint32_t key) {
  std::string_view found;
  for (Message message(bytes); message.next_with(key);) found = get_bytes(message);
  return found;
}

[[noreturn]] inline void malformed(const std::string& message) { throw core::Error(core::Fault::bad_model, message); }

[[noreturn]] inline void corrupt(const protozero::exception& error) {
  malformed(std::string("the file is corrupt: it is not valid protobuf (") + error.what() + ")");
}

[[noreturn]] inline void past_limit(const std::string& what, size_t limit, const char* units) {
  throw core::Error(core::Fault::over_limit, what + " more than " + std::to_string(limit) + " " + units);
}

}  // namespace symshape::host::protobuf
