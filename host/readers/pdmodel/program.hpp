// The messages of a ProgramDesc (Paddle's framework.proto), as views into the file's bytes.
// All of these throw core::Error or protozero::exception on a damaged file.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/graph/graph.hpp"

namespace symshape::host::pdmodel {

struct VarDesc {
  enum class Kind : uint8_t { tensor, array, other };

  std::string_view name{};
  std::string_view sizes{};  // a TensorDesc
  Kind kind = Kind::tensor;
  bool is_persistable = false;
  bool is_data = false;  // made to be fed
  bool has_lod = false;  // holds sequences laid end to end
};

struct BlockDesc {
  std::vector<VarDesc> variables;
  std::vector<std::string_view> ops;
  uint32_t first_op_number = 0;  // counting through the whole file
};

struct ProgramDesc {
  std::vector<BlockDesc> blocks;
  int64_t version = 0;  // 2006002 is 2.6.2. It is 0 before Paddle 1.6, and from a development build.
};

// An op's named input or output, and its variables.
struct Slot {  // NOLINT(bugprone-exception-escape): Boost does not mark small_vector's move as noexcept
  std::string_view name;
  boost::container::small_vector<std::string_view, 1> variables;
};

// Not yet decoded, since most attributes are never looked at.
struct AttrDesc {
  std::string_view name;
  std::string_view bytes;
};

struct OpDesc {
  std::string_view type;
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  std::vector<AttrDesc> attributes;

  // Null if the op has none of that name.
  [[nodiscard]] const AttrDesc* attribute(std::string_view name) const;
};

// None if there is no such slot.
std::span<const std::string_view> variables_in(std::span<const Slot> slots, std::string_view name);

ProgramDesc parse_program(std::string_view bytes);
// Replaces `op`, whose memory it uses again.
void parse_op(std::string_view bytes, OpDesc& op);

struct AttrValue {
  enum class Refers : uint8_t { to_nothing, to_variables, to_blocks };

  core::Attribute value;  // without a name; the variables are texts, and the blocks integers
  Refers refers = Refers::to_nothing;
};

// Its contents are yet to be set.
core::Attribute attribute_of(int32_t kind, size_t count = 1);

AttrValue parse_attribute(const AttrDesc& attribute, core::Arena& arena);

bool names_variables_or_blocks(const AttrDesc& attribute);

// Any negative size is dynamic.
core::DeclaredType parse_tensor_type(const VarDesc& variable, core::Arena& arena);

// From Paddle's number for it.
symshape_dtype dtype_numbered(int64_t number);

}  // namespace symshape::host::pdmodel
