#include "host/readers/onnx/attributes.hpp"

#include <array>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

// By AttributeProto.AttributeType, the field that holds the contents.
constexpr std::array<uint32_t, 15> kContentField = {
    0,
    AttributeProto::real,
    AttributeProto::integer,
    AttributeProto::text,
    AttributeProto::tensor,
    AttributeProto::graph,
    AttributeProto::reals,
    AttributeProto::integers,
    AttributeProto::texts,
    AttributeProto::tensors,
    AttributeProto::graphs,
    AttributeProto::sparse_tensor,
    AttributeProto::sparse_tensors,
    AttributeProto::type,
    AttributeProto::types,
};

constexpr bool holds_one_message(uint32_t key) {
  return key == AttributeProto::tensor || key == AttributeProto::graph || key == AttributeProto::type ||
         key == AttributeProto::sparse_tensor;
}

// A single number or text is zero or empty if its field is left out, and the last if it repeats.
template <class Item>
const Item* keep_items(core::Arena& arena, const std::vector<Item>& items, bool is_list, uint32_t& count) {
  count = is_list ? static_cast<uint32_t>(items.size()) : 1;
  return is_list ? arena.copy(items).data() : arena.make(items.empty() ? Item{} : items.back());
}

}  // namespace

RawAttribute AttributeReader::read(std::string_view bytes) {
  RawAttribute attribute;
  integers_.clear();
  reals_.clear();
  texts_.clear();
  values_.clear();
  uint32_t stated = 0;
  uint32_t found = 0;  // old files do not state an attribute's type
  for (Message message(bytes); message.next();) {
    uint32_t key = message.tag_and_type();
    if (holds_one_message(key)) find_message(bytes, key);  // throws if it is in parts
    switch (key) {
      case AttributeProto::name: attribute.value.name = arena_.copy(get_bytes(message)); continue;
      case AttributeProto::reference: attribute.reference = get_bytes(message); continue;
      case AttributeProto::kind: {
        const uint64_t kind = message.get_uint64();
        stated = kind < kContentField.size() ? kContentField[kind] : 0;
        continue;
      }
      case packed(AttributeProto::integers): key = AttributeProto::integers; [[fallthrough]];
      case AttributeProto::integer:
      case AttributeProto::integers:
        for_each_integer(message, [&](int64_t number) { integers_.push_back(number); });
        break;
      case AttributeProto::real:
      case AttributeProto::reals: reals_.push_back(message.get_float()); break;
      case packed(AttributeProto::reals):
        key = AttributeProto::reals;
        for (const float number : message.get_packed_float()) reals_.push_back(number);
        break;
      case AttributeProto::text:
      case AttributeProto::texts: {
        const std::string_view text = arena_.copy(get_bytes(message));
        texts_.push_back({text.data(), text.size()});
        break;
      }
      case AttributeProto::tensor:
      case AttributeProto::tensors: values_.push_back(tensors_.read(get_bytes(message)).type); break;
      case AttributeProto::sparse_tensor:
      case AttributeProto::sparse_tensors: values_.push_back(tensors_.read_sparse(get_bytes(message)).type); break;
      case AttributeProto::type:
      case AttributeProto::types: values_.push_back(types_.read(get_bytes(message))); break;
      case AttributeProto::graph:
      case AttributeProto::graphs: attribute.graphs.push_back(get_bytes(message)); break;
      default: message.skip(); continue;
    }
    found = key;
  }
  fill(attribute, stated != 0 ? stated : found);
  return attribute;
}

void AttributeReader::fill(RawAttribute& attribute, uint32_t field) {
  core::Attribute& value = attribute.value;
  if (field != AttributeProto::graph && field != AttributeProto::graphs) attribute.graphs.clear();
  switch (field) {
    case AttributeProto::integer:
    case AttributeProto::integers:
      value.kind = field == AttributeProto::integer ? SYMSHAPE_ATTRIBUTE_INTEGER : SYMSHAPE_ATTRIBUTE_INTEGERS;
      value.integers = keep_items(arena_, integers_, field == AttributeProto::integers, value.count);
      break;
    case AttributeProto::real:
    case AttributeProto::reals:
      value.kind = field == AttributeProto::real ? SYMSHAPE_ATTRIBUTE_REAL : SYMSHAPE_ATTRIBUTE_REALS;
      value.reals = keep_items(arena_, reals_, field == AttributeProto::reals, value.count);
      break;
    case AttributeProto::text:
    case AttributeProto::texts:
      value.kind = field == AttributeProto::text ? SYMSHAPE_ATTRIBUTE_TEXT : SYMSHAPE_ATTRIBUTE_TEXTS;
      value.texts = keep_items(arena_, texts_, field == AttributeProto::texts, value.count);
      break;
    case AttributeProto::graph:
    case AttributeProto::graphs:
      value.kind = field == AttributeProto::graph ? SYMSHAPE_ATTRIBUTE_INTEGER : SYMSHAPE_ATTRIBUTE_INTEGERS;
      if (field == AttributeProto::graph && attribute.graphs.size() != 1 && attribute.reference.empty()) {
        malformed("the attribute " + core::in_quotes(value.name) + " must hold one graph, and holds " +
                  std::to_string(attribute.graphs.size()));
      }
      value.count = static_cast<uint32_t>(attribute.graphs.size());
      break;
    case AttributeProto::tensor:
    case AttributeProto::sparse_tensor:
    case AttributeProto::type:
      if (values_.empty()) return;
      value.kind = SYMSHAPE_ATTRIBUTE_VALUE;
      value.count = 1;
      value.value = values_.back();
      break;
    case AttributeProto::tensors:
    case AttributeProto::sparse_tensors:
    case AttributeProto::types:
      if (values_.size() > core::kMaxListLength) past_limit("an attribute lists", core::kMaxListLength, "values");
      value.kind = SYMSHAPE_ATTRIBUTE_VALUE;
      value.count = values_.empty() ? 0 : 1;
      value.value =
          arena_.make<core::DeclaredType>({.kind = core::DeclaredType::Kind::list, .items = arena_.copy(values_)});
      break;
    default: return;
  }
  if (value.count == 0) value.kind = SYMSHAPE_ATTRIBUTE_INTEGERS;  // the ABI's one form of an empty list
}

}  // namespace symshape::host::onnx
