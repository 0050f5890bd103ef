#include "host/readers/onnx/merge.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <utility>
#include <vector>

#include "core/base/limits.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

enum class Proto : uint8_t {
  model,
  function,
  graph,
  node,
  attribute,
  value_info,
  type,
  tensor_type,
  wrapper,
  sparse,
  leaf
};
enum class Count : uint8_t { many, one, one_of };

struct Member {
  Proto owner;
  uint32_t key;
  Count count;
  Proto holds;
};

// The fields that hold one message, and those that lead to them.
constexpr auto kMembers = std::to_array<Member>({
    {Proto::model, ModelProto::graph, Count::one, Proto::graph},
    {Proto::model, ModelProto::function, Count::many, Proto::function},
    {Proto::function, FunctionProto::node, Count::many, Proto::node},
    {Proto::function, FunctionProto::default_attribute, Count::many, Proto::attribute},
    {Proto::graph, GraphProto::node, Count::many, Proto::node},
    {Proto::graph, GraphProto::input, Count::many, Proto::value_info},
    {Proto::graph, GraphProto::output, Count::many, Proto::value_info},
    {Proto::graph, GraphProto::value_info, Count::many, Proto::value_info},
    {Proto::graph, GraphProto::sparse_initializer, Count::many, Proto::sparse},
    {Proto::node, NodeProto::attribute, Count::many, Proto::attribute},
    {Proto::attribute, AttributeProto::tensor, Count::one, Proto::leaf},
    {Proto::attribute, AttributeProto::graph, Count::one, Proto::graph},
    {Proto::attribute, AttributeProto::graphs, Count::many, Proto::graph},
    {Proto::attribute, AttributeProto::type, Count::one, Proto::type},
    {Proto::attribute, AttributeProto::types, Count::many, Proto::type},
    {Proto::attribute, AttributeProto::sparse_tensor, Count::one, Proto::sparse},
    {Proto::attribute, AttributeProto::sparse_tensors, Count::many, Proto::sparse},
    {Proto::value_info, ValueInfoProto::type, Count::one, Proto::type},
    {Proto::type, TypeProto::tensor, Count::one_of, Proto::tensor_type},
    {Proto::type, TypeProto::sparse_tensor, Count::one_of, Proto::tensor_type},
    {Proto::type, TypeProto::sequence, Count::one_of, Proto::wrapper},
    {Proto::type, TypeProto::optional, Count::one_of, Proto::wrapper},
    {Proto::type, TypeProto::map, Count::one_of, Proto::leaf},
    {Proto::type, TypeProto::opaque, Count::one_of, Proto::leaf},
    {Proto::tensor_type, TensorTypeProto::shape, Count::one, Proto::leaf},
    {Proto::wrapper, WrapperTypeProto::item, Count::one, Proto::type},
    {Proto::sparse, SparseTensorProto::values, Count::one, Proto::leaf},
    {Proto::sparse, SparseTensorProto::indices, Count::one, Proto::leaf},
});

const Member* find_member(Proto owner, uint32_t key) {
  const auto* found =
      std::ranges::find_if(kMembers, [&](const Member& member) { return member.owner == owner && member.key == key; });
  return found == kMembers.end() ? nullptr : found;
}

// A subgraph is three messages below its graph, and a type two below its wrapper.
void require_depth(size_t depth) {
  if (depth > 6 * core::kMaxNesting) past_limit("subgraphs and types nest", core::kMaxNesting, "levels deep");
}

bool has_parts(Proto proto, std::string_view bytes, size_t depth) {
  if (proto == Proto::leaf) return false;
  require_depth(depth);
  std::bitset<32> seen;  // by field number; 0 stands for all of a one-of
  bool found = false;
  for_each_field(bytes, [&](const Field& field) {
    const Member* member = found ? nullptr : find_member(proto, field.key);
    if (member == nullptr) return;
    const uint32_t slot = member->count == Count::one_of ? 0 : field_number(field.key);
    found = (member->count != Count::many && seen[slot]) || has_parts(member->holds, field.contents, depth + 1);
    seen[slot] = true;
  });
  return found;
}

// Merging messages is joining their bytes. The joined one goes at the end.
std::string merged(Proto proto, std::string_view bytes, size_t depth) {
  if (proto == Proto::leaf) return std::string(bytes);
  require_depth(depth);
  std::string result;
  std::vector<std::pair<const Member*, std::string>> joined;
  for_each_field(bytes, [&](const Field& field) {
    const Member* member = find_member(proto, field.key);
    if (member == nullptr) {
      result += field.whole;
    } else if (member->count == Count::many) {
      result += make_field(field.key, merged(member->holds, field.contents, depth + 1));
    } else {
      // Another member of a one-of replaces the earlier.
      if (member->count == Count::one_of && !joined.empty() && joined[0].first != member) joined.clear();
      auto entry = std::ranges::find_if(joined, [&](const auto& each) { return each.first == member; });
      if (entry == joined.end()) entry = joined.emplace(entry, member, "");
      entry->second += field.contents;
    }
  });
  for (const auto& [member, parts] : joined) result += make_field(member->key, merged(member->holds, parts, depth + 1));
  return result;
}

}  // namespace

std::optional<std::string> merge_parts(std::string_view model) {
  return has_parts(Proto::model, model, 0) ? std::optional(merged(Proto::model, model, 0)) : std::nullopt;
}

}  // namespace symshape::host::onnx
