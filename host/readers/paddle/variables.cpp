#include "host/readers/paddle/variables.hpp"

#include <algorithm>
#include <string>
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

std::string id_name(int64_t id) { return "%" + std::to_string(id); }

}  // namespace

std::optional<size_t> overwritten_operand(std::string_view op) {
  if (!op.ends_with('_')) {
    const bool in_place = op == "1.array_pop" || op == "2.tuple_push" || op == "2.tuple_pop";
    return in_place ? std::optional<size_t>(0) : std::nullopt;
  }
  // The file does not say which operand a custom op overwrites, and a gradient op only reuses a dead one's memory.
  if (!op.starts_with("1.") || op.ends_with("_grad_")) return std::nullopt;
  for (const auto& [name, operand] : kIrregularInPlaceOps) {
    if (name == op) return operand;
  }
  return 0;
}

Variable Variables::add(core::ValueId value) {
  values_.push_back(value);
  return static_cast<Variable>(values_.size() - 1);
}

void Variables::define(int64_t id, Variable variable) {
  if (!by_id_.emplace(id, variable).second) malformed(id_name(id) + " is defined twice");
  if (depth() > 0) region_ids_.push_back(id);
}

Variable Variables::lookup(int64_t id) const {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) malformed("operand " + id_name(id) + " is not defined by any earlier op");
  if (found->second == kEnded) malformed("operand " + id_name(id) + " is used outside the block that defines it");
  return found->second;
}

void Variables::leave_region() {
  for (; region_ids_.size() > region_starts_.back(); region_ids_.pop_back()) by_id_[region_ids_.back()] = kEnded;
  region_starts_.pop_back();
}

std::vector<Variable> Variables::overwritten_in(const Json& regions) const {
  std::vector<Variable> found;
  collect_overwritten(regions, found);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

// An inner id can only come to name an outer variable through an op that overwrites it by an outer id, so ids that are
// not defined yet can be passed over.
void Variables::collect_overwritten(const Json& regions, std::vector<Variable>& found) const {
  for (const Json& region : regions) {
    for (const Json& block : region[Key::blocks]) {
      for (const Json& op : block[Key::ops]) {
        if (const Json* inner = op.find(Key::regions)) collect_overwritten(*inner, found);
        const std::optional<size_t> operand = overwritten_operand(op[Key::tag].text());
        const Json* operands = op.find(Key::operands);
        if (!operand || operands == nullptr || *operand >= operands->size()) continue;
        const auto entry = by_id_.find(operands->item(*operand)[Key::id].integer());
        if (entry != by_id_.end() && entry->second != kEnded) found.push_back(entry->second);
      }
    }
  }
}

}  // namespace symshape::host::pir
