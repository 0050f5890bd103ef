#include "host/readers/pdmodel/program.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/protobuf.hpp"

namespace symshape::host::pdmodel {
namespace {

using namespace protobuf;

struct ProgramProto {
  static constexpr uint32_t block = bytes_key(1), version = bytes_key(4);
};
struct VersionProto {
  static constexpr uint32_t number = varint_key(1);
};
struct BlockProto {
  static constexpr uint32_t variable = bytes_key(3), op = bytes_key(4);
};
struct VarProto {
  static constexpr uint32_t name = bytes_key(1), type = bytes_key(2), persistable = varint_key(3),
                            need_check_feed = varint_key(4);
};
struct VarTypeProto {
  static constexpr uint32_t kind = varint_key(1), tensor = bytes_key(3);
  static constexpr int64_t kTensor = 7, kArray = 13;
};
struct LodTensorProto {
  static constexpr uint32_t tensor = bytes_key(1), lod_level = varint_key(2);
};
struct TensorDescProto {
  static constexpr uint32_t dtype = varint_key(1), dims = varint_key(2);
};
struct OpProto {
  static constexpr uint32_t input = bytes_key(1), output = bytes_key(2), type = bytes_key(3), attribute = bytes_key(4);
};
struct SlotProto {
  static constexpr uint32_t name = bytes_key(1), variable = bytes_key(2);
};
struct AttrProto {
  static constexpr uint32_t name = bytes_key(1), type = varint_key(2);
};
struct ScalarProto {
  static constexpr uint32_t flag = varint_key(2), integer = varint_key(3), real = double_key(4), complex = bytes_key(5);
};

// Where and how an attribute of some type keeps its contents.
struct AttrLayout {
  enum Encoding : uint8_t { int32, int64, float32, float64, text, scalar };

  uint32_t field;
  Encoding encoding;
  bool is_list;
  AttrValue::Refers refers = AttrValue::Refers::to_nothing;
};

// By the number of the AttrType.
constexpr AttrLayout kAttrLayouts[] = {
    {3, AttrLayout::int32, false},
    {4, AttrLayout::float32, false},
    {5, AttrLayout::text, false},
    {6, AttrLayout::int32, true},
    {7, AttrLayout::float32, true},
    {8, AttrLayout::text, true},
    {10, AttrLayout::int64, false},  // a bool
    {11, AttrLayout::int64, true},
    {12, AttrLayout::int32, false, AttrValue::Refers::to_blocks},
    {13, AttrLayout::int64, false},
    {14, AttrLayout::int32, true, AttrValue::Refers::to_blocks},
    {15, AttrLayout::int64, true},
    {16, AttrLayout::float64, true},
    {17, AttrLayout::text, false, AttrValue::Refers::to_variables},
    {18, AttrLayout::text, true, AttrValue::Refers::to_variables},
    {19, AttrLayout::float64, false},
    {20, AttrLayout::scalar, false},
    {21, AttrLayout::scalar, true},
};

constexpr std::pair<int64_t, symshape_dtype> kDtypeNumbers[] = {
    {0, SYMSHAPE_BOOL},           {1, SYMSHAPE_INT16},        {2, SYMSHAPE_INT32},      {3, SYMSHAPE_INT64},
    {4, SYMSHAPE_FLOAT16},        {5, SYMSHAPE_FLOAT32},      {6, SYMSHAPE_FLOAT64},    {20, SYMSHAPE_UINT8},
    {21, SYMSHAPE_INT8},          {22, SYMSHAPE_BFLOAT16},    {23, SYMSHAPE_COMPLEX64}, {24, SYMSHAPE_COMPLEX128},
    {32, SYMSHAPE_FLOAT8_E4M3FN}, {33, SYMSHAPE_FLOAT8_E5M2},
};

// Stands for an attribute of a type that is newer than this reader.
constexpr core::DeclaredType kUnreadAttribute{};

int64_t find_integer(std::string_view bytes, uint32_t key, int64_t if_absent = 0) {
  int64_t found = if_absent;
  for (Message message(bytes); message.next_with(key);) found = message.get_int64();
  return found;
}

VarDesc parse_variable(std::string_view bytes) {
  VarDesc variable;
  std::string_view type;
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case VarProto::name: variable.name = get_bytes(message); break;
      case VarProto::type: type = get_bytes(message); break;
      case VarProto::persistable: variable.is_persistable = message.get_uint64() != 0; break;
      case VarProto::need_check_feed: variable.is_data = message.get_uint64() != 0; break;
      default: message.skip();
    }
  }
  if (variable.name.empty() || type.empty()) malformed("the file is corrupt: a variable lacks its name or its type");
  const int64_t kind = find_integer(type, VarTypeProto::kind);
  if (kind != VarTypeProto::kTensor) {
    variable.kind = kind == VarTypeProto::kArray ? VarDesc::Kind::array : VarDesc::Kind::other;
    return variable;
  }
  const std::string_view tensor = find_bytes(type, VarTypeProto::tensor);
  variable.sizes = find_bytes(tensor, LodTensorProto::tensor);
  variable.has_lod = find_integer(tensor, LodTensorProto::lod_level) > 0;
  return variable;
}

Slot parse_slot(std::string_view bytes) {
  Slot slot;
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case SlotProto::name: slot.name = get_bytes(message); break;
      case SlotProto::variable:
        if (slot.variables.size() == core::kMaxListLength) past_limit("a slot has", core::kMaxListLength, "variables");
        slot.variables.push_back(get_bytes(message));
        break;
      default: message.skip();
    }
  }
  if (slot.variables.size() == 1 && slot.variables[0] == "@EMPTY@") slot.variables.clear();
  return slot;
}

// The name comes first, which spares reading the rest. A call stack can be most of a file.
AttrDesc name_attribute(std::string_view bytes) {
  Message message(bytes);
  if (!message.next_with(AttrProto::name)) malformed("the file is corrupt: an attribute has no name");
  return {get_bytes(message), bytes};
}

// The contents of one attribute. Each number is kept in both forms, until it is known whether all are whole.
class Contents {
 public:
  void read(Message& message, AttrLayout::Encoding encoding) {
    const bool has_length = message.has_wire_type(protozero::pbf_wire_type::length_delimited);
    if (encoding == AttrLayout::text && has_length) {
      texts_.push_back(get_bytes(message));
    } else if (encoding == AttrLayout::scalar && has_length) {
      read_scalar(get_bytes(message));
    } else if (encoding == AttrLayout::float32 && has_length) {
      for (const float number : message.get_packed_float()) reals_.push_back(number);
    } else if (encoding == AttrLayout::float64 && has_length) {
      for (const double number : message.get_packed_double()) reals_.push_back(number);
    } else if (encoding == AttrLayout::float32 && message.has_wire_type(protozero::pbf_wire_type::fixed32)) {
      reals_.push_back(message.get_float());
    } else if (encoding == AttrLayout::float64 && message.has_wire_type(protozero::pbf_wire_type::fixed64)) {
      reals_.push_back(message.get_double());
    } else if (encoding <= AttrLayout::int64 &&
               (has_length || message.has_wire_type(protozero::pbf_wire_type::varint))) {
      for_each_integer(message, [&](int64_t number) {
        add_integer(encoding == AttrLayout::int32 ? static_cast<int32_t>(number) : number);
      });
    } else {
      message.skip();
    }
  }

  // Of a field that is not a list, protobuf takes the last, or else 0 or no text.
  void keep_one(AttrLayout::Encoding encoding) {
    if (encoding == AttrLayout::text) {
      texts_ = {texts_.empty() ? std::string_view() : texts_.back()};
    } else if (!reals_.empty() && reals_.size() != integers_.size()) {
      reals_ = {reals_.back()};
      integers_.clear();
    } else {
      integers_ = {integers_.empty() ? 0 : integers_.back()};
      reals_ = {static_cast<double>(integers_[0])};
    }
  }

  core::Attribute copy_to(core::Arena& arena, bool is_list) const {
    core::Attribute attribute = attribute_of(SYMSHAPE_ATTRIBUTE_ABSENT, std::max(texts_.size(), reals_.size()));
    if (!texts_.empty()) {
      const std::span<symshape_text> texts = arena.allocate<symshape_text>(texts_.size());
      std::transform(texts_.begin(), texts_.end(), texts.begin(), [&](std::string_view text) {
        return symshape_text{arena.copy(text).data(), text.size()};
      });
      attribute.kind = is_list ? SYMSHAPE_ATTRIBUTE_TEXTS : SYMSHAPE_ATTRIBUTE_TEXT;
      attribute.texts = texts.data();
    } else if (integers_.size() == reals_.size()) {
      attribute.kind = is_list ? SYMSHAPE_ATTRIBUTE_INTEGERS : SYMSHAPE_ATTRIBUTE_INTEGER;
      attribute.integers = arena.copy(std::span<const int64_t>(integers_.data(), integers_.size())).data();
    } else {
      attribute.kind = is_list ? SYMSHAPE_ATTRIBUTE_REALS : SYMSHAPE_ATTRIBUTE_REAL;
      attribute.reals = arena.copy(std::span<const double>(reals_.data(), reals_.size())).data();
    }
    return attribute;
  }

 private:
  void add_integer(int64_t number) {
    integers_.push_back(number);
    reals_.push_back(static_cast<double>(number));
  }

  // A complex number is no real one.
  void read_scalar(std::string_view bytes) {
    for (Message message(bytes); message.next(); message.skip()) {
      const uint32_t key = message.tag_and_type();
      if (key == ScalarProto::flag || key == ScalarProto::integer) return add_integer(message.get_int64());
      if (key == ScalarProto::real) return reals_.push_back(message.get_double());
      if (key == ScalarProto::complex) break;
    }
    reals_.push_back(std::numeric_limits<double>::quiet_NaN());
  }

  boost::container::small_vector<int64_t, 8> integers_;
  boost::container::small_vector<double, 8> reals_;
  boost::container::small_vector<std::string_view, 1> texts_;
};

}  // namespace

const AttrDesc* OpDesc::attribute(std::string_view name) const {
  const auto found =
      std::find_if(attributes.rbegin(), attributes.rend(), [&](const AttrDesc& a) { return a.name == name; });
  return found == attributes.rend() ? nullptr : &*found;
}

std::span<const std::string_view> variables_in(std::span<const Slot> slots, std::string_view name) {
  const auto found = std::find_if(slots.rbegin(), slots.rend(), [&](const Slot& slot) { return slot.name == name; });
  if (found == slots.rend()) return {};
  return {found->variables.data(), found->variables.size()};
}

ProgramDesc parse_program(std::string_view bytes) {
  ProgramDesc program;
  uint32_t op_count = 0;
  for (Message message(bytes); message.next_with(ProgramProto::block);) {
    if (program.blocks.size() == core::kMaxNodes) past_limit("the model has", core::kMaxNodes, "blocks");
    BlockDesc& block = program.blocks.emplace_back();
    block.first_op_number = op_count;
    for (Message fields(get_bytes(message)); fields.next();) {
      if (fields.tag_and_type() == BlockProto::variable) {
        block.variables.push_back(parse_variable(get_bytes(fields)));
      } else if (fields.tag_and_type() == BlockProto::op) {
        if (op_count++ == core::kMaxNodes) past_limit("the model has", core::kMaxNodes, "ops");
        block.ops.push_back(get_bytes(fields));
      } else {
        fields.skip();
      }
    }
  }
  program.version = find_integer(find_bytes(bytes, ProgramProto::version), VersionProto::number);
  return program;
}

void parse_op(std::string_view bytes, OpDesc& op) {
  op.type = {};
  op.inputs.clear();
  op.outputs.clear();
  op.attributes.clear();
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case OpProto::input: op.inputs.push_back(parse_slot(get_bytes(message))); break;
      case OpProto::output: op.outputs.push_back(parse_slot(get_bytes(message))); break;
      case OpProto::type: op.type = get_bytes(message); break;
      case OpProto::attribute: op.attributes.push_back(name_attribute(get_bytes(message))); break;
      default: message.skip();
    }
  }
  if (op.type.empty()) malformed("the file is corrupt: an op has no type");
}

core::Attribute attribute_of(int32_t kind, size_t count) {
  core::Attribute attribute;
  attribute.kind = kind;
  attribute.count = static_cast<uint32_t>(count);
  return attribute;
}

AttrValue parse_attribute(const AttrDesc& attribute, core::Arena& arena) {
  const auto type = static_cast<uint64_t>(find_integer(attribute.bytes, AttrProto::type, -1));
  if (type >= std::size(kAttrLayouts)) {
    core::Attribute unread = attribute_of(SYMSHAPE_ATTRIBUTE_VALUE);
    unread.value = &kUnreadAttribute;
    return {unread};
  }
  const AttrLayout layout = kAttrLayouts[type];
  Contents contents;
  for (Message message(attribute.bytes); message.next();) {
    message.tag() == layout.field ? contents.read(message, layout.encoding) : message.skip();
  }
  if (!layout.is_list) contents.keep_one(layout.encoding);
  return {contents.copy_to(arena, layout.is_list), layout.refers};
}

bool names_variables_or_blocks(const AttrDesc& attribute) {
  const auto type = static_cast<uint64_t>(find_integer(attribute.bytes, AttrProto::type, -1));
  return type < std::size(kAttrLayouts) && kAttrLayouts[type].refers != AttrValue::Refers::to_nothing;
}

core::DeclaredType parse_tensor_type(const VarDesc& variable, core::Arena& arena) {
  if (variable.sizes.empty()) return {};
  std::vector<core::DeclaredDim> dims;
  for (Message message(variable.sizes); message.next();) {
    if (message.tag_and_type() != TensorDescProto::dims && message.tag_and_type() != packed(TensorDescProto::dims)) {
      message.skip();
      continue;
    }
    for_each_integer(message, [&](int64_t size) {
      if (dims.size() == core::kMaxRank)
        past_limit(core::in_quotes(variable.name) + " has", core::kMaxRank, "dimensions");
      dims.push_back({std::max<int64_t>(size, -1)});
    });
  }
  return {.kind = core::DeclaredType::Kind::tensor,
          .has_rank = true,
          .dtype = dtype_numbered(find_integer(variable.sizes, TensorDescProto::dtype, -1)),
          .dims = arena.copy(dims)};
}

symshape_dtype dtype_numbered(int64_t number) {
  for (const auto& [known, dtype] : kDtypeNumbers) {
    if (known == number) return dtype;
  }
  return SYMSHAPE_DTYPE_UNKNOWN;
}

}  // namespace symshape::host::pdmodel
