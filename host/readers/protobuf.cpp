#include "host/readers/protobuf.hpp"

#include <protozero/varint.hpp>
#include <vector>

#include "core/base/limits.hpp"

namespace symshape::host::protobuf {

size_t group_length(std::string_view bytes) {
  constexpr uint64_t kStart = 3, kEnd = 4;
  std::vector<uint64_t> open;  // field numbers
  std::string_view rest = bytes;
  do {
    const char* after_key = rest.data();
    const uint64_t key = protozero::decode_varint(&after_key, rest.data() + rest.size());
    if (key % 8 == kStart) {
      if (open.size() == core::kMaxNesting) past_limit("unknown fields nest", core::kMaxNesting, "levels deep");
      open.push_back(key / 8);
      rest.remove_prefix(after_key - rest.data());
    } else if (key % 8 == kEnd) {
      if (open.back() != key / 8) throw protozero::invalid_tag_exception();
      open.pop_back();
      rest.remove_prefix(after_key - rest.data());
    } else {
      Message field(rest);
      field.next();
      field.skip();
      rest = field.rest();
    }
  } while (!open.empty());
  return bytes.size() - rest.size();
}

}  // namespace symshape::host::protobuf
