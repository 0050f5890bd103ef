#include "core/infer/value.hpp"

#include <algorithm>
#include <bit>

#include "core/algebra/printer.hpp"

namespace symshape::core {
namespace {

bool same_element(const Element& a, const Element& b) {
  return a.kind == b.kind && a.value == b.value && std::bit_cast<uint64_t>(a.real) == std::bit_cast<uint64_t>(b.real);
}

bool same_value(const Value& a, const Value& b, std::span<const Element> b_elements) {
  return a.kind == b.kind && a.has_rank == b.has_rank && a.dtype == b.dtype && a.length == b.length &&
         a.choice == b.choice && std::ranges::equal(a.cases, b.cases) &&
         std::equal(a.dims.begin(), a.dims.end(), b.dims.begin(), b.dims.end()) &&
         std::equal(a.elements.begin(), a.elements.end(), b_elements.begin(), b_elements.end(), same_element) &&
         std::equal(a.items.begin(), a.items.end(), b.items.begin(), b.items.end()) &&
         std::equal(a.ends.begin(), a.ends.end(), b.ends.begin(), b.ends.end());
}

// Elements have one form: none if none is known, and one if all are the same.
std::span<const Element> least_elements(std::span<const Element> elements) {
  const auto is_first = [&](const Element& element) { return same_element(element, elements[0]); };
  if (elements.empty() || !std::all_of(elements.begin() + 1, elements.end(), is_first)) return elements;
  return elements.first(elements[0].kind == SYMSHAPE_ELEMENT_UNKNOWN ? 0 : 1);
}

std::string describe_value(const Value& value, Printer& print, bool in_pattern) {
  constexpr size_t kShownItems = 8;
  constexpr size_t kShownLength = 2'000;
  std::string text;
  switch (value.kind) {
    case Value::Kind::absent: return "none";
    case Value::Kind::unknown: return "unknown";
    case Value::Kind::pattern_list: return print(value.length) + " x " + describe_value(*value.items[0], print, true);
    case Value::Kind::list:
      for (size_t i = 0; i < value.items.size(); ++i) {
        if (i > 0) text += ", ";
        if (i == kShownItems || text.size() > kShownLength) {
          return "(" + text + "and " + std::to_string(value.items.size() - i) + " more)";
        }
        text += describe_value(*value.items[i], print, in_pattern);
      }
      return "(" + text + ")";
    default:
      for (const Expr dim : value.dims) {
        if (!text.empty()) text += ", ";
        text += in_pattern && print(dim) == "-1" ? "?" : print(dim);
      }
      return std::string(symshape_dtype_describe(value.dtype).name) + "[" + (value.has_rank ? text : "...") + "]";
  }
}

}  // namespace

const Value* ValueTable::intern(const Value& value) {
  const std::span<const Element> elements = least_elements(value.elements);
  uint64_t hash = mix_hash(static_cast<uint64_t>(value.kind) << 40U | uint64_t{value.has_rank} << 32U | value.length.id,
                           value.dtype);
  for (const Expr dim : value.dims) hash = mix_hash(hash, dim.id);
  for (const Element& element : elements)
    hash = mix_hash(hash, element.value.id + std::bit_cast<uint64_t>(element.real));
  for (const Value* each : value.cases) hash = mix_hash(hash, each->id);
  for (const Value* item : value.items) hash = mix_hash(hash, item->id);
  for (const Value* end : value.ends) hash = mix_hash(hash, end->id);

  const auto add = [&] {
    Value key = value;
    key.id = static_cast<uint32_t>(values_.size());
    key.dims = arena_.copy(key.dims);
    key.elements = arena_.copy(elements);
    key.items = arena_.copy(key.items);
    key.ends = arena_.copy(key.ends);
    key.cases = arena_.copy(key.cases);
    key.nesting = 0;
    key.leaves = key.items.empty() ? 1 : 0;
    for (const Value* item : key.items) {
      key.nesting = std::max<uint8_t>(key.nesting, item->nesting + 1);
      key.leaves += item->leaves;
    }
    values_.push_back(arena_.make(key));
    return key.id;
  };
  return values_[table_.find_or_add(
      hash, [&](uint32_t id) { return same_value(*values_[id], value, elements); }, add)];
}

std::string describe(const Value& value, Printer& print) { return describe_value(value, print, false); }

}  // namespace symshape::core
