#include "host/readers/onnx/wire.hpp"

#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

namespace symshape::host::onnx {

std::string key_and_number(uint32_t key, uint64_t number) {
  std::string bytes;
  protozero::add_varint_to_buffer(&bytes, key);
  protozero::add_varint_to_buffer(&bytes, number);
  return bytes;
}

}  // namespace symshape::host::onnx
