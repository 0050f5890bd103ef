#include "host/readers/onnx/types.hpp"

#include <utility>

#include "core/base/limits.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {

using core::DeclaredType;

symshape_dtype known_dtype(int64_t number) {
  const auto dtype = static_cast<symshape_dtype>(number);
  return dtype == number && symshape_dtype_describe(dtype).family != '?' ? dtype : SYMSHAPE_DTYPE_UNKNOWN;
}

const DeclaredType* TypeReader::read(std::string_view bytes) {
  const auto matches = [&](uint32_t id) { return seen_[id].bytes == bytes; };
  const auto add = [&] {
    seen_.push_back({bytes, arena_.make(read_nested(bytes, 0))});
    return static_cast<uint32_t>(seen_.size() - 1);
  };
  const uint32_t id = table_.find_or_add(std::hash<std::string_view>()(bytes), matches, add);
  return seen_[id].type;
}

DeclaredType TypeReader::read_nested(std::string_view bytes, size_t depth) {
  if (depth > core::kMaxNesting) past_limit("a type nests", core::kMaxNesting, "levels deep");
  DeclaredType type;
  bool has_kind = false;
  for (Message message(bytes); message.next();) {
    if (is_kind_of_type(message.tag_and_type()) && std::exchange(has_kind, true)) throw InParts();
    switch (message.tag_and_type()) {
      case TypeProto::tensor:
      case TypeProto::sparse_tensor: type = read_tensor_type(get_bytes(message)); break;
      case TypeProto::optional:
        type = read_nested(find_message(get_bytes(message), WrapperTypeProto::item), depth + 1);
        break;
      case TypeProto::sequence: {
        const DeclaredType* const item =
            arena_.make(read_nested(find_message(get_bytes(message), WrapperTypeProto::item), depth + 1));
        type = {.kind = DeclaredType::Kind::pattern_list, .dtype = item->dtype, .items = {arena_.make(item), 1}};
        break;
      }
      default: message.skip();
    }
  }
  return type;
}

DeclaredType TypeReader::read_tensor_type(std::string_view bytes) {
  DeclaredType type{.kind = DeclaredType::Kind::tensor};
  dims_.clear();
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case TensorTypeProto::dtype: type.dtype = known_dtype(message.get_int64()); break;
      case TensorTypeProto::shape:
        type.has_rank = true;
        for (Message shape(get_bytes(message)); shape.next_with(ShapeProto::dim);) {
          if (dims_.size() == core::kMaxRank) past_limit("a type has", core::kMaxRank, "dimensions");
          dims_.push_back(read_dim(get_bytes(shape)));
        }
        break;
      default: message.skip();
    }
  }
  type.dims = arena_.copy(dims_);
  return type;
}

core::DeclaredDim TypeReader::read_dim(std::string_view bytes) {
  core::DeclaredDim dim;
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case DimProto::size: dim = {.size = message.get_int64()}; break;
      case DimProto::name: dim = {.name = arena_.copy(get_bytes(message))}; break;
      default: message.skip();
    }
  }
  return dim;
}

}  // namespace symshape::host::onnx
