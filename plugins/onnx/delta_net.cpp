// ONNX Runtime's gated delta network, and the convolution, gates and norm around it.
#include "common/attention.hpp"
#include "common/cost.hpp"

namespace symshape::onnx_delta_net {
namespace {

struct Layout {
  Shape tokens;  // [tokens] or [batch, length]
  Dim key_heads;
  Dim key_size;
  Dim value_heads;
  Dim value_size;
};

// Query, key and value come apart, or side by side in one operand that the state tells how to split.
Layout layout_of(Op& op) {
  if (op.input(1).present()) {
    const Shape query = op.input(0).with_rank_at_least(3), value = op.input(2).with_rank(query.size());
    require_shape(op, op.input(1), query, "query and key must have the same shape");
    require_same_shape(op, value.slice(0, -2), query.slice(0, -2), "query and value must have the same tokens");
    return {query.slice(0, -2), query[-2], query[-1], value[-2], value[-1]};
  }
  const Shape packed = op.input(0).with_rank_at_least(2), state = op.input(6).with_rank(4);
  op.require(state[3] >= 1, "the heads must not be empty");
  return {packed.without(-1), head_size(op, packed[-1] - state[1] * state[2], 2 * state[3]), state[3], state[1],
          state[2]};
}

void gated_delta_net(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const auto [tokens, key_heads, key_size, heads, value_size] = layout_of(op);
  op.require(tokens.size() == 1 || (tokens.size() == 2 && !op.input(3).present()),
             "the tokens must be one list or, without cu_seqlens, [batch, length]");
  op.require(product(tokens) >= 1, "there must be a token");
  op.require(key_heads >= 1 && key_size >= 1 && heads >= 1 && value_size >= 1, "the heads must not be empty");
  op.require(heads % key_heads == 0, "the value heads must be a multiple of the key heads");
  Dim batch = tokens[0];
  if (op.input(3).present()) {
    batch = packed_batch(op, op.input(3));
  } else if (tokens.size() == 1) {
    batch = op.input(6).with_rank(4)[0];
    op.require(batch >= 1, "there must be a sequence");
    op.require(tokens[0] % batch == 0, "without cu_seqlens, the sequences must be equally long");
  }
  const Shape state{batch, heads, value_size, key_size}, gates = tokens + Shape{heads};
  require_optional_shape(op, op.input(6), state, "initial_state must be [batch, value heads, value size, key size]");
  const bool decays_by_key = op.input(4).present() && op.input(4).rank() > gates.size();
  require_optional_shape(op, op.input(4), decays_by_key ? gates + Shape{key_size} : gates,
                         "decay must have an entry for each token and value head, or for each key feature too");
  require_optional_shape(op, op.input(5), gates, "beta must have an entry for each token and value head");
  require_optional_shape(op, op.input(7), {heads}, "a_log must have an entry for each value head");
  if (op.input(8).present()) {
    const Dim biases = product(op.input(8).shape());
    op.require(biases == heads || biases == heads * key_size,
               "dt_bias must have an entry for each value head, or for each key feature too");
  }
  require_optional_shape(op, op.input(9), {batch}, "capture_count must have an entry for each sequence");
  require_optional_shape(op, op.input(10), {1}, "state_update_active must be one number");
  op.set_output(0, gates + Shape{value_size}, op.input(0).dtype());
  op.set_optional_output(1, state, DType::float32);
  const Dim transition = heads * (decays_by_key ? key_size : 1) + key_heads * key_size + heads * value_size;
  op.set_optional_output(2, {batch, op.attr("state_update_capacity").integer(0) * transition}, DType::float32);
}

void varlen_causal_conv(Op& op) {
  const Shape x = op.input(0).with_rank(2), weight = op.input(1).with_rank(3);
  const Dim batch = packed_batch(op, op.input(2)), channels = x[1];
  op.require(x[0] >= batch && channels >= 1, "each sequence must have a token, and each token a channel");
  op.require(weight[0] == channels && weight[1] == 1 && weight[2] >= 1,
             "the weight must hold one kernel for each channel");
  require_optional_shape(op, op.input(3), {channels}, "the bias must have one entry for each channel");
  const Shape state{batch, channels, (weight[2] - 1) * op.attr("dilation").integer(1)};
  require_shape(op, op.input(4), state, "initial_state must hold what the kernel reaches");
  require_optional_shape(op, op.input(5), {batch}, "capture_count must have an entry for each sequence");
  const DType dtype = op.input(0).dtype();
  op.set_output(0, x, dtype);
  cost::count(op, x, {weight[2]});
  op.set_optional_output(1, state, dtype);
  op.set_optional_output(2, {batch, op.attr("state_update_capacity").integer(0), channels}, dtype);
  if (op.input(6).present()) leave_open();  // only a GPU kernel takes these deltas
}

void linear_attention_gate(Op& op) {
  for (const int64_t index : {0, 1}) op.set_optional_output(index, op.input(0).like());
  const Shape a = op.input(0).with_rank_at_least(1);
  op.require(a[-1] >= 1, "there must be a head");
  for (const int64_t index : {1, 2}) {
    op.require(product(op.input(index).shape()) == a[-1], "dt_bias and decay_scale must have an entry for each head");
  }
  if (op.wants_output(1)) require_shape(op, op.input(3), a, "a and b must have the same shape");
}

void gated_rms_norm(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape x = op.input(0).with_rank_at_least(1);
  const Dim group = product(op.input(1).shape());
  op.require(group >= 1, "the scale must not be empty");
  op.require(x[-1] % group == 0, "the last size must be a multiple of the scale's length");
  require_shape(op, op.input(2), x, "the gate must have the input's shape");
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  with_products.add("com.microsoft.GatedDeltaNet", gated_delta_net);
  with_products.add("com.microsoft.VarlenCausalConvWithState", varlen_causal_conv);
  registry.add("com.microsoft.LinearAttentionGate", linear_attention_gate);
  registry.add("com.microsoft.GatedRMSNorm", gated_rms_norm);
}

}  // namespace symshape::onnx_delta_net
