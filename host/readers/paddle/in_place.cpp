#include "host/readers/paddle/in_place.hpp"

#include <algorithm>
#include <utility>

namespace symshape::host::pir {
namespace {

// The in-place ops whose first result is not their first operand. Those without an operand here only update running
// statistics, caches or sums, whose shapes stay as they are.
constexpr std::pair<std::string_view, std::optional<size_t>> kIrregularInPlaceOps[] = {
    {"1.batch_norm_", std::nullopt},
    {"1.sync_batch_norm_", std::nullopt},
    {"1.fused_batch_norm_act_", std::nullopt},
    {"1.fused_bn_add_activation_", std::nullopt},
    {"1.fake_quantize_dequantize_moving_average_abs_max_", std::nullopt},
    {"1.fake_quantize_moving_average_abs_max_", std::nullopt},
    {"1.fake_quantize_range_abs_max_", std::nullopt},
    {"1.moving_average_abs_max_scale_", std::nullopt},
    {"1.quantize_linear_", std::nullopt},
    {"1.dequantize_linear_", std::nullopt},
    {"1.masked_multihead_attention_", std::nullopt},
    {"1.block_multihead_attention_", std::nullopt},
    {"1.fused_multi_transformer_", std::nullopt},
    {"1.rnn_", std::nullopt},
    {"1.average_accumulates_", std::nullopt},
    {"1.block_multihead_attention_xpu_", std::nullopt},
    {"1.fp8_gemm_blockwise_", std::nullopt},
    {"1.distributed_fused_lamb_init_", std::nullopt},
    {"1.add_n_", std::nullopt},
    {"1.assign_out_", 1},
    {"1.where_", 1},
    {"1.embedding_grad_add_to_", 1},
    {"1.random_routing_", 2},
};

void add_ids_overwritten_by(const Json& op, std::vector<int64_t>& ids) {
  const std::string_view tag = op[Key::tag].text();
  if (const Json* regions = op.find(Key::regions)) {
    const std::vector<int64_t> inside = ids_overwritten_in(*regions);
    ids.insert(ids.end(), inside.begin(), inside.end());
  }
  if (tag == "1.while") ids.push_back(op[Key::operands].item(0)[Key::id].integer());
  if (may_overwrite_any_operand(tag)) {
    for (const Json& operand : op[Key::operands]) ids.push_back(operand[Key::id].integer());
  }
  const std::optional<size_t> operand = overwritten_operand(tag);
  if (operand && *operand < op[Key::operands].size())
    ids.push_back(op[Key::operands].item(*operand)[Key::id].integer());
}

}  // namespace

std::optional<size_t> overwritten_operand(std::string_view op) {
  if (!op.ends_with('_')) {
    const bool in_place = op == "1.array_pop" || op == "2.tuple_push" || op == "2.tuple_pop";
    return in_place ? std::optional<size_t>(0) : std::nullopt;
  }
  // A gradient op only reuses a dead one's memory.
  if (!op.starts_with("1.") || op.ends_with("_grad_")) return std::nullopt;
  for (const auto& [name, operand] : kIrregularInPlaceOps) {
    if (name == op) return operand;
  }
  return 0;
}

bool may_overwrite_any_operand(std::string_view op) { return op.starts_with("3.") && op.ends_with('_'); }

std::vector<int64_t> ids_overwritten_in(const Json& regions) {
  std::vector<int64_t> ids;
  for (const Json& region : regions) {
    for (const Json& block : region[Key::blocks]) {
      for (const Json& op : block[Key::ops]) add_ids_overwritten_by(op, ids);
    }
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace symshape::host::pir
