// ONNX Runtime's attention ops that project their input themselves.
#include "common/attention.hpp"
#include "common/cost.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_fused_attention {
namespace {

struct Projection {
  Dim heads;
  Dim key_size;
  Dim value_size;
};

// Operand 1 holds the weights of query, key and value side by side, and operand 2 their biases.
Projection project(Op& op, Dim features) {
  const Shape weights = op.input(1).with_rank(2);
  op.require(weights[0] == features, "the weights must have one row for each input feature");
  require_optional_shape(op, op.input(2), {weights[1]}, "the bias must have one entry for each column of the weights");
  op.require(weights[1] >= 1, "the weights must have columns");
  const Dim heads = positive_attr(op, "num_heads");
  const Shape hidden = to_shape(op.attr("qkv_hidden_sizes").integers({}));
  if (hidden.empty()) {
    const Dim size = head_size(op, weights[1], 3 * heads);
    return {heads, size, size};
  }
  op.require(hidden.size() == 3 && hidden[0].is(hidden[1]), "qkv_hidden_sizes must be 3 sizes, the first two equal");
  op.require(weights[1] == 2 * hidden[0] + hidden[2], "the weights' columns must be the sum of qkv_hidden_sizes");
  return {heads, head_size(op, hidden[0], heads), head_size(op, hidden[2], heads)};
}

Cond mask_index_fits(const Shape& mask, const Heads& query, Dim total) {
  const Dim batch = query.batch;
  switch (mask.size()) {
    case 1: return mask[0] == batch || mask[0] == 2 * batch || mask[0] == 3 * batch + 2;
    case 2: return (mask[0] == batch && mask[1] == total) || ((mask[0] == batch || mask[0] == 1) && mask[1] == 1);
    case 3: return mask[0] == batch && mask[1] == query.length && mask[2] == total;
    case 4: return mask[0] == batch && mask[1] == 1 && mask[2] == mask[3] && mask[2] >= total;
    default: return false;
  }
}

struct SelfAttention {
  Value mask;
  Value past;  // keys and values: [2, batch, heads, length, size]
  Value bias;
  Value past_length;  // how much of `past` is in use, if it is a buffer that the result shares
  DType dtype;
};

void self_attention(Op& op, const SelfAttention& operands) {
  const Shape x = op.input(0).with_rank(3);
  const Projection projection = project(op, x[2]);
  const Heads query{x[0], projection.heads, x[1], projection.key_size};
  Dim total = query.length, capacity = total;
  if (operands.past.present()) {
    const Shape past = operands.past.with_rank(5);
    require_same_shape(op, past, Shape{2} + query.with_length(past[3]).head_major_shape(),
                       "past must be [2, batch, heads, any, head size]");
    op.require(projection.key_size == projection.value_size, "with a past, keys and values must have one head size");
    const bool shared = op.attr("past_present_share_buffer").flag(false);
    total += shared ? operands.past_length.integer() : past[3];
    capacity = shared ? past[3] : total;
    op.require(total <= capacity, "the shared buffer must have room for the new keys");
  }
  if (operands.mask.has_rank()) {
    op.require(mask_index_fits(operands.mask.shape(), query, total), "the mask must fit the batch and the keys");
  }
  require_attention_bias(op, operands.bias, query, total);
  if (op.wants_cost()) {
    op.set_cost(x[0] * x[1] * product(op.input(1).with_rank(2)) + attention_cost(query, total, projection.value_size));
  }
  op.set_output(0, {x[0], x[1], projection.heads * projection.value_size}, operands.dtype);
  op.set_optional_output(1, {2, x[0], projection.heads, capacity, projection.value_size}, operands.dtype);
  if (operands.past.present()) onnx::doubt_if_empty(op, {x[0]});
}

void attention(Op& op) {
  self_attention(op, {op.input(3), op.input(4), op.input(5), op.input(6), op.input(0).dtype()});
}

void quantized_attention(Op& op) {
  self_attention(op, {op.input(5), op.input(8), Value::absent(), Value::absent(), op.input(2).dtype()});
}

void decoder_masked_self_attention(Op& op) {
  op.require(op.input(0).with_rank(3)[1] == 1, "the op decodes one step at a time");
  attention(op);
}

// Operands `first` and on: each token's place in the padded batch, where each sequence starts, and a bias.
void require_packing(Op& op, int64_t first, Dim heads) {
  const Shape padded = op.input(first).with_rank(2);
  require_shape(op, op.input(first + 1), {padded[0] + 1}, "cumulative_sequence_length must be [batch + 1]");
  require_attention_bias(op, op.input(first + 2), {padded[0], heads, padded[1], 0}, padded[1]);
}

void packed_attention(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  const Projection projection = project(op, x[1]);
  require_packing(op, 3, projection.heads);
  op.set_output(0, {x[0], projection.heads * projection.value_size}, op.input(0).dtype());
}

// The tokens come projected: apart as [tokens, hidden], or together as [tokens, heads, 3, size].
void packed_multi_head_attention(Op& op) {
  const Dim heads = positive_attr(op, "num_heads");
  require_packing(op, 4, heads);
  if (!op.input(1).present()) {
    const Shape qkv = op.input(0).with_rank(4);
    op.require(qkv[1] == heads && qkv[2] == 3, "a packed query must be [tokens, heads, 3, head size]");
    return op.set_output(0, {qkv[0], heads * qkv[3]}, op.input(0).dtype());
  }
  const Shape query = op.input(0).with_rank(2), value = op.input(2).with_rank(2);
  require_shape(op, op.input(1), query, "query and key must have the same shape");
  op.require(value[0] == query[0], "query and value must have the same number of tokens");
  op.set_output(0, value, op.input(0).dtype());
}

void longformer_attention(Op& op) {
  const Shape x = op.input(0).with_rank(3);
  op.require(x[1] % (2 * positive_attr(op, "window")) == 0, "the length must be a multiple of twice the window");
  head_size(op, x[2], positive_attr(op, "num_heads"));
  for (const int64_t flags : {3, 6}) {
    require_shape(op, op.input(flags), x.without(2), "mask and global must be [batch, length]");
  }
  op.set_output(0, x, op.input(0).dtype());
}

// The layout is [length, batch, hidden]. Flags that are operands say whether the keys come from the encoder or from the
// query, and whether a cache replaces the former or is extended by the latter.
void decoder_attention(Op& op) {
  const Shape query = op.input(0).with_rank(3), key = op.input(1).with_rank(3);
  require_same_shape(op, key.without(0), query.without(0), "query and key must have one batch size and hidden size");
  const Cond from_encoder = op.input(8).integer() != 0;
  Dim length = select(from_encoder, key[0], query[0]);
  if (op.input(6).present()) {
    const Dim cached = op.input(6).with_rank(4)[2];
    const Cond uses_cache = op.input(9).integer() != 0 && op.input(10).integer() != 0;
    length = select(uses_cache, select(from_encoder, cached, cached + query[0]), length);
  }
  const Dim heads = positive_attr(op, "num_heads");
  const Shape cache{query[1], heads, length, head_size(op, query[2], heads)};
  op.set_output(0, query, op.input(0).dtype());
  for (const int64_t index : {1, 2}) op.set_optional_output(index, cache, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  registry.add("com.microsoft.Attention", attention);
  registry.add("com.microsoft.QAttention", quantized_attention);
  registry.add("com.microsoft.DecoderMaskedSelfAttention", decoder_masked_self_attention);
  registry.add("com.microsoft.PackedAttention", packed_attention);
  registry.add("com.microsoft.PackedMultiHeadAttention", packed_multi_head_attention);
  registry.add("com.microsoft.LongformerAttention", longformer_attention);
  registry.add("com.microsoft.DecoderAttention", decoder_attention);
}

}  // namespace symshape::onnx_fused_attention
