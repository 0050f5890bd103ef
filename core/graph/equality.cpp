#include "core/graph/equality.hpp"

#include <algorithm>
#include <bit>

#include "core/base/intern_table.hpp"

namespace symshape::core {
namespace {

bool same_reals(std::span<const double> a, std::span<const double> b) {
  const auto bits = [](double real) { return std::bit_cast<uint64_t>(real); };
  return std::ranges::equal(a, b, {}, bits, bits);
}

bool same_type(const DeclaredType* a, const DeclaredType* b) {
  if (a == nullptr || b == nullptr) return a == b;
  const auto same_dim = [](DeclaredDim x, DeclaredDim y) { return x.size == y.size && x.name == y.name; };
  return a->kind == b->kind && a->has_rank == b->has_rank && a->dtype == b->dtype &&
         std::ranges::equal(a->dims, b->dims, same_dim) && std::ranges::equal(a->items, b->items, same_type) &&
         std::ranges::equal(a->integers, b->integers) && same_reals(a->reals, b->reals) &&
         (a->summary == nullptr || b->summary == nullptr ? a->summary == b->summary : *a->summary == *b->summary);
}

}  // namespace

bool same_attribute(const Attribute& a, const Attribute& b) {
  if (a.name != b.name || a.kind != b.kind || a.count != b.count) return false;
  const auto text = [](symshape_text each) { return std::string_view(each.data, each.size); };
  switch (a.kind) {
    case SYMSHAPE_ATTRIBUTE_ABSENT: return true;
    case SYMSHAPE_ATTRIBUTE_INTEGER:
    case SYMSHAPE_ATTRIBUTE_INTEGERS: return std::equal(a.integers, a.integers + a.count, b.integers);
    case SYMSHAPE_ATTRIBUTE_REAL:
    case SYMSHAPE_ATTRIBUTE_REALS: return same_reals({a.reals, a.count}, {b.reals, b.count});
    case SYMSHAPE_ATTRIBUTE_TEXT:
    case SYMSHAPE_ATTRIBUTE_TEXTS:
      return std::ranges::equal(std::span(a.texts, a.count), std::span(b.texts, b.count), {}, text, text);
    case SYMSHAPE_ATTRIBUTE_VALUE: return same_type(a.value, b.value);
    default: return false;
  }
}

// Numbers tell most ops of one type apart.
uint64_t hash_of(std::span<const Attribute> attributes) {
  uint64_t hash = 0;
  const auto add = [&](auto numbers) {
    for (const auto number : numbers) hash = mix_hash(hash, std::bit_cast<uint64_t>(number));
  };
  for (const Attribute& each : attributes) {
    if (each.kind == SYMSHAPE_ATTRIBUTE_INTEGER || each.kind == SYMSHAPE_ATTRIBUTE_INTEGERS) {
      add(std::span(each.integers, each.count));
    } else if (each.kind == SYMSHAPE_ATTRIBUTE_REAL || each.kind == SYMSHAPE_ATTRIBUTE_REALS) {
      add(std::span(each.reals, each.count));
    } else if (each.kind == SYMSHAPE_ATTRIBUTE_VALUE && each.value != nullptr) {
      hash = mix_hash(hash, each.value->dims.size() + 1);
      add(each.value->integers);
      add(each.value->reals);
    }
  }
  return hash;
}

bool is_same_graph(const Graph& a, const Graph& b) {
  using std::ranges::equal;
  const auto same_node = [&](const Node& x, const Node& y) {
    const OpType &x_type = a.op_types[x.type], &y_type = b.op_types[y.type];
    return x_type.name == y_type.name && x_type.version == y_type.version && equal(x.operands, y.operands) &&
           equal(x.results, y.results) && equal(x.regions, y.regions) &&
           equal(x.attributes, y.attributes, same_attribute);
  };
  const auto same_region = [](const Region& x, const Region& y) {
    return x.arguments == y.arguments && x.nodes == y.nodes && x.yields == y.yields;
  };
  const auto same_port = [](Port x, Port y) { return x.name == y.name && x.value == y.value; };
  return equal(a.nodes, b.nodes, same_node) && equal(a.regions, b.regions, same_region) &&
         equal(a.values, b.values, same_type, &ValueSlot::declared, &ValueSlot::declared) &&
         equal(a.inputs, b.inputs, same_port) && equal(a.outputs, b.outputs, same_port) && a.constants == b.constants &&
         equal(a.file_attributes, b.file_attributes, same_attribute, &FileAttribute::attribute,
               &FileAttribute::attribute);
}

}  // namespace symshape::core
