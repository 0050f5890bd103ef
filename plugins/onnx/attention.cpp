// The standard's attention ops, and linear attention.
#include "common/attention.hpp"
#include "common/cost.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_attention {
namespace {

// A padding mask has one row for all queries, as the standard allows and exporters write. From opset 24 the standard
// also pads a mask that is too short.
void require_mask(Op& op, const Shape& mask, const Heads& query, Dim key_length) {
  op.require(!mask.empty(), "the mask must not be a scalar");
  require_broadcasts_to(op, mask.without(-1), {query.batch, query.count, query.length},
                        "the mask must broadcast over batch, heads and queries");
  op.require(op.version() >= 24 ? mask[-1] <= key_length : mask[-1] == key_length,
             "the mask's last size must fit the number of keys");
}

Heads attention_operand(Op& op, int64_t index, bool merged, const char* count_attribute) {
  if (merged) return Heads::merged(op, op.input(index), positive_attr(op, count_attribute));
  const Heads heads = Heads::head_major(op.input(index));
  const int64_t stated = op.attr(count_attribute).integer(0);
  if (stated > 0) op.require(heads.count == stated, "q_num_heads and kv_num_heads must match the operands");
  return heads;
}

void attention(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, Value::unranked(dtype));
  const bool merged = op.input(0).rank() == 3;
  const Heads query = attention_operand(op, 0, merged, "q_num_heads");
  const Heads key = attention_operand(op, 1, merged, "kv_num_heads");
  const Heads value = attention_operand(op, 2, merged, "kv_num_heads");
  const Heads result = attend(op, query, key, value);
  op.require(query.batch >= 1 && query.length >= 1 && key.length >= 1, "there must be a query and a new key");
  op.require(query.count >= 1 && query.size >= 1 && value.size >= 1, "the heads must not be empty");
  const Dim total = cache_length(op, op.input(4), op.input(5), key, value) + key.length;
  count_attention(op, query, total, value.size);
  if (op.input(3).has_rank()) require_mask(op, op.input(3).shape(), query, total);
  require_optional_shape(op, op.input(6), {query.batch}, "nonpad_kv_seqlen must have one entry for each sequence");
  op.set_output(0, merged ? result.merged_shape() : result.head_major_shape(), dtype);
  op.set_optional_output(1, key.with_length(total).head_major_shape(), dtype);
  op.set_optional_output(2, value.with_length(total).head_major_shape(), op.input(2).dtype());
  op.set_optional_output(3, {query.batch, query.count, query.length, total}, dtype);
  if (op.input(3).present()) onnx::note_runtime_limit(op, op.input(3).rank() >= 2 && op.input(3).shape()[-1] == total);
}

// Two optional subgraphs change the scores, before and after the softmax.
void flex_attention(Op& op) {
  const DType dtype = op.input(0).dtype();
  const Heads query = Heads::head_major(op.input(0)), key = Heads::head_major(op.input(1));
  const Heads result = attend(op, query, key, Heads::head_major(op.input(2)));
  op.set_output(0, result.head_major_shape(), dtype);
  count_attention(op, query, key.length, result.size);
  const Shape scores{query.batch, query.count, query.length, key.length};
  const DType precision = op.attr("softmax_precision").dtype(dtype == DType::float64 ? dtype : DType::float32);
  for (const char* modifier : {"score_mod", "prob_mod"}) {
    if (!op.attr(modifier).present()) continue;
    const RegionResult body = op.infer_region(op.attr(modifier).integer(), true, {Value::tensor(scores, precision)});
    op.set_region_runs(1);
    op.require(body.can_run, "score_mod and prob_mod must be able to run");
    require_shape(op, body.yields[0], scores, "score_mod and prob_mod must keep the scores' shape");
  }
}

// A gate is [batch, length, one of two widths].
void require_gate(Op& op, const Value& operand, const Heads& value, Dim other_width, const char* message) {
  if (!operand.present()) return;
  const Shape gate = operand.with_rank(3);
  op.require(gate[0] == value.batch && gate[1] == value.length, message);
  op.require(gate[2] == value.count || gate[2] == other_width, message);
}

bool has_delta_rule(Op& op) {
  return op.attr("update_rule").text("gated_delta").find("delta") != std::string_view::npos;
}

// Each value head has a state of [key size, value size]; `window` is the sizes that come before the batch's.
void set_linear_attention_outputs(Op& op, const Heads& query, const Heads& value, const Shape& window) {
  const Shape key = op.input(1).with_rank(3);
  require_same_shape(op, {key[0], key[1], value.batch, value.length},
                     {query.batch, query.length, query.batch, query.length},
                     "query, key and value must have one batch size and length");
  require_gate(op, op.input(4), value, value.count * query.size, "decay must be [batch, length, heads (* key size)]");
  require_gate(op, op.input(5), value, 1, "beta must be [batch, length, heads or 1]");
  const Value past = op.input(3);
  const Shape head_states{value.count, query.size, value.size}, state = window + Shape{query.batch} + head_states;
  require_optional_shape(op, past, state, "past_state must be [batch, heads, key size, value size]");
  const DType dtype = op.input(0).dtype(), state_dtype = past.present() ? past.dtype() : dtype;
  op.set_output(0, {query.batch, query.length, max(query.count, value.count) * value.size}, dtype);
  op.set_optional_output(1, state, state_dtype);
  op.set_optional_output(2, Shape{query.batch, query.length} + head_states, state_dtype);
  if (!op.wants_cost()) return;
  // Each token writes to the states and reads them with its queries. The delta rule first reads them with its keys.
  const Dim state_uses = (has_delta_rule(op) ? 2 : 1) * value.count + max(query.count, value.count);
  cost::count(op, {query.batch, query.length}, {state_uses, query.size, value.size});
}

void linear_attention(Op& op) {
  const Heads query = Heads::merged(op, op.input(0), positive_attr(op, "q_num_heads"));
  const Heads key = Heads::merged(op, op.input(1), positive_attr(op, "kv_num_heads"));
  const Dim value_heads = op.attr("v_num_heads").flag(false) ? positive_attr(op, "v_num_heads") : key.count;
  op.require(query.count % key.count == 0 && value_heads % key.count == 0,
             "q_num_heads and v_num_heads must be multiples of kv_num_heads");
  // ONNX Runtime expands the op into others, which broadcast a key head size of 1. The state then has the query's head
  // size or the key's, but only the key's where the delta rule multiplies it by the key.
  op.require(query.size == key.size || key.size == 1, "query and key must have one head size");
  op.require(query.batch >= 1 && query.length >= 1 && op.input(2).with_rank(3)[2] >= 1,
             "the query and the value must not be empty");
  Heads stored = query;
  if (op.input(3).present() && !(query.size == key.size).proved()) stored.size = op.input(3).with_rank(4)[2];
  op.require(stored.size == key.size || (!has_delta_rule(op) && stored.size == query.size),
             "the state must have the key's head size");
  set_linear_attention_outputs(op, stored, Heads::merged(op, op.input(2), value_heads), {});
}

// ONNX Runtime's own op: kv_num_heads counts the value heads, and the last few states may be kept.
void windowed_linear_attention(Op& op) {
  const int64_t window = op.attr("state_window").integer(0);
  const Heads query = Heads::merged(op, op.input(0), positive_attr(op, "q_num_heads"));
  const Heads value = Heads::merged(op, op.input(2), positive_attr(op, "kv_num_heads"));
  const Dim key_width = op.input(1).with_rank(3)[2];
  op.require(query.size >= 1 && key_width >= 1 && value.size >= 1, "query, key and value must have features");
  op.require(key_width % query.size == 0, "the key must be whole heads of the query's head size");
  op.require((value.count * query.size) % key_width == 0, "kv_num_heads must be a multiple of the number of key heads");
  set_linear_attention_outputs(op, query, value, window == 0 ? Shape{} : Shape{window});
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  registry.add("ai.onnx.Attention", attention);
  registry.add("ai.onnx.preview.FlexAttention", flex_attention);
  registry.add("ai.onnx.LinearAttention", linear_attention);
  registry.add("com.microsoft.LinearAttention", windowed_linear_attention);
}

}  // namespace symshape::onnx_attention
