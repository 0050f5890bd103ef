#include "core/queries/weights.hpp"

#include <algorithm>

#include "core/base/checked.hpp"

namespace symshape::core {
namespace {

constexpr Wide kTooManyBits = Wide{INT64_MAX} * 8 + 1;

Wide stored_bytes(const Algebra& algebra, const Value& value) {
  if (value.kind != Value::Kind::tensor || !value.has_rank) return 0;
  Wide bits = symshape_dtype_describe(value.dtype).bits;
  for (const Expr dim : value.dims) {
    const Wide size = algebra.as_constant(dim).value_or(0);
    bits = size > 0 && bits > kTooManyBits / size ? kTooManyBits : bits * size;
  }
  return (bits + 7) / 8;
}

// ONNX's Constant may also give it as plain numbers.
bool holds_its_result(const Graph& graph, const Node& node) {
  return node.operands.empty() && node.results.size() == 1 && node.results[0] != kNoValue &&
         (graph.op_types[node.type].name == "ai.onnx.Constant" ||
          std::ranges::count(node.attributes, SYMSHAPE_ATTRIBUTE_VALUE, &Attribute::kind) > 0);
}

}  // namespace

std::optional<int64_t> weight_bytes(const Analysis& analysis) {
  const Graph& graph = *analysis.graph;
  Wide total = 0;
  for (const ValueId id : graph.constants) {
    // One without a name is an attribute that a reader has made an operand.
    if (!graph.values[id].name.empty()) total += stored_bytes(analysis.algebra, *analysis.values[id]);
  }
  for (const Node& node : graph.nodes) {
    if (holds_its_result(graph, node)) total += stored_bytes(analysis.algebra, *analysis.values[node.results[0]]);
  }
  return total <= INT64_MAX ? std::optional(static_cast<int64_t>(total)) : std::nullopt;
}

}  // namespace symshape::core
