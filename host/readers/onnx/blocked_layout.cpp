#include "host/readers/onnx/blocked_layout.hpp"

#include <algorithm>
#include <vector>

namespace symshape::host::onnx {
namespace {

constexpr std::string_view kPaddedChannels = "symshape.padded_channels";

const core::Attribute* find_integer(const core::Node& node, std::string_view name) {
  const auto found = std::ranges::find(node.attributes, name, &core::Attribute::name);
  return found != node.attributes.end() && found->kind == SYMSHAPE_ATTRIBUTE_INTEGER ? &*found : nullptr;
}

}  // namespace

void note_padded_channels(core::Graph& graph) {
  for (const core::Node& conv : graph.nodes) {
    if (graph.op_types[conv.type].name != "com.microsoft.nchwc.Conv" || conv.operands.size() < 2) continue;
    if (conv.operands[0] == core::kNoValue || conv.operands[1] == core::kNoValue) continue;
    const core::NodeId producer = graph.values[conv.operands[0]].producer;
    const core::ValueSlot& filter = graph.values[conv.operands[1]];
    if (producer == core::kNoNode || filter.producer != core::kNoNode || filter.declared == nullptr) continue;
    core::Node& reorder = graph.nodes[producer];
    if (graph.op_types[reorder.type].name != "com.microsoft.nchwc.ReorderInput") continue;
    if (filter.declared->dims.size() != 4 || find_integer(reorder, kPaddedChannels) != nullptr) continue;
    const core::Attribute* groups = find_integer(conv, "group");
    int64_t channels = 0;
    if (__builtin_mul_overflow(filter.declared->dims[1].size, groups != nullptr ? *groups->integers : 1, &channels) ||
        channels < 0)
      continue;
    std::vector<core::Attribute> attributes(reorder.attributes.begin(), reorder.attributes.end());
    attributes.push_back({kPaddedChannels, SYMSHAPE_ATTRIBUTE_INTEGER, 1, {graph.arena.make(channels)}});
    reorder.attributes = graph.arena.copy(attributes);
  }
}

}  // namespace symshape::host::onnx
