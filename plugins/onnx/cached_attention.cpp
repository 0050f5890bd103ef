// ONNX Runtime's attention ops that take projected queries, keys and values, and keep caches of the last two.
#include "common/attention.hpp"
#include "common/cost.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_cached_attention {
namespace {

struct Qkv {
  Heads query;
  Heads key;
  Heads value;
};

// One of `parts` tensors that are packed as [batch, length, heads, parts, size].
Heads interleaved(Op& op, const Value& operand, Dim heads, int64_t parts) {
  const Shape packed = operand.with_rank(5);
  op.require(packed[2] == heads && packed[3] == parts, "a packed operand must be [batch, length, heads, parts, size]");
  return {packed[0], heads, packed[1], packed[4]};
}

// Query, key and value side by side on the last axis.
Qkv concatenated(Op& op, Dim query_heads, Dim key_heads) {
  const Heads all = Heads::merged(op, op.input(0), query_heads + 2 * key_heads);
  const Heads key{all.batch, key_heads, all.length, all.size};
  return {{all.batch, query_heads, all.length, all.size}, key, key};
}

Qkv multi_head_operands(Op& op) {
  const Value query = op.input(0), key = op.input(1), value = op.input(2);
  const Dim heads = positive_attr(op, "num_heads");
  if (!key.present()) {
    if (query.rank() == 3) return concatenated(op, heads, heads);
    const Heads each = interleaved(op, query, heads, 3);
    return {each, each, each};
  }
  const Heads queries = Heads::merged(op, query, heads);
  if (!value.present()) {
    const Heads each = interleaved(op, key, heads, 2);
    return {queries, each, each};
  }
  if (key.rank() == 3) return {queries, Heads::merged(op, key, heads), Heads::merged(op, value, heads)};
  // Cross-attention may pass the encoder's caches in place of key and value.
  const Heads each = Heads::head_major(key);
  op.require(each.count == heads, "a key of rank 4 must have num_heads heads");
  require_shape(op, value, each.head_major_shape(), "a key and a value of rank 4 must have the same shape");
  return {queries, each, each};
}

Cond padding_mask_fits(const Shape& mask, const Heads& query, Dim total) {
  if (mask.size() == 1) return mask[0] == query.batch || mask[0] == 3 * query.batch + 2;
  if (mask.size() == 2) return mask[0] == query.batch && mask[1] == total;
  return mask.size() == 3 ? mask[0] == query.batch && mask[1] == query.length && mask[2] == total : false;
}

// From operand `first`: a padding mask, a bias on the scores, the two caches, and how much of them is in use. With the
// last, the caches are buffers that the results share.
void attend_with_caches(Op& op, const Value& projection_bias, int64_t first) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, unknown_shape(3), dtype);
  const auto [query, key, value] = multi_head_operands(op);
  op.set_output(0, attend(op, query, key, value).merged_shape(), dtype);
  require_optional_shape(op, projection_bias, {query.count * (2 * query.size + value.size)},
                         "the bias must have one entry for each feature of query, key and value");
  const Value mask = op.input(first), past_key = op.input(first + 2), used = op.input(first + 4);
  const Dim cached = cache_length(op, past_key, op.input(first + 3), key, value);
  if (past_key.present()) op.require(key.size == value.size, "with caches, key and value must have one head size");
  const bool shared = past_key.present() && used.present();
  const Dim total = (shared ? used.integer() : cached) + key.length, capacity = shared ? cached : total;
  count_attention(op, query, total, value.size);
  if (shared) op.require(used.integer() < capacity, "the shared buffers must not be full");
  if (mask.has_rank()) {
    op.require(padding_mask_fits(mask.shape(), query, total), "the mask must fit the batch and the keys");
  }
  require_attention_bias(op, op.input(first + 1), query, total);
  op.set_optional_output(1, key.with_length(capacity).head_major_shape(), dtype);
  op.set_optional_output(2, value.with_length(capacity).head_major_shape(), dtype);
  // The scores may have a dtype of their own, which only the model's declarations give.
  op.set_optional_output(3, {query.batch, query.count, query.length, total}, DType::unknown);
}

void multi_head_attention(Op& op) { attend_with_caches(op, op.input(3), 4); }

void decoder_masked_multi_head_attention(Op& op) {
  op.require(op.input(0).with_rank(3)[1] == 1, "the op decodes one step at a time");
  attend_with_caches(op, op.input(10), 3);
  onnx::doubt_if_empty(op, op.input(0).shape());
}

// Reads the first three operands, and sets the first result.
Qkv attend_in_groups(Op& op) {
  const Dim heads = positive_attr(op, "num_heads"), key_heads = positive_attr(op, "kv_num_heads");
  const Qkv qkv = op.input(1).present()
                      ? Qkv{Heads::merged(op, op.input(0), heads), Heads::merged(op, op.input(1), key_heads),
                            Heads::merged(op, op.input(2), key_heads)}
                      : concatenated(op, heads, key_heads);
  op.require(qkv.key.size == qkv.value.size, "key and value must have one head size");
  op.require(qkv.query.size % 8 == 0, "the head size must be a multiple of 8");
  op.set_output(0, attend(op, qkv.query, qkv.key, qkv.value).merged_shape(), op.input(0).dtype());
  return qkv;
}

void require_rotary_tables(Op& op, const Value& cos, const Value& sin, Dim head_size, Dim positions) {
  if (!cos.present()) return;
  op.require(head_size % 16 == 0, "with rotary tables, the head size must be a multiple of 16");
  const Shape tables = cos.with_rank(2);
  require_shape(op, sin, tables, "cos_cache and sin_cache must have the same shape");
  op.require(tables[0] >= positions, "the rotary tables must cover every position");
  op.require(2 * tables[1] <= head_size && tables[1] % 8 == 0,
             "the rotary tables' width must be a multiple of 8, and at most half the head size");
}

// Operand 6 holds the number of keys, old and new. Caches that are longer are buffers, which the results share.
void group_query_attention(Op& op) {
  auto [query, key, value] = attend_in_groups(op);
  op.require(key.length == query.length || key.length == 0, "there must be one new key for each query, or none");
  if (op.attr("kv_cache_bit_width").integer(0) == 4) key.size = ceil_div(key.size, 2);
  const Value past_key = op.input(3);
  const Dim cached = cache_length(op, past_key, op.input(4), key, key), total = op.input(6).integer();
  op.require(total >= 1, "total_sequence_length must be positive");
  const bool sliding = op.attr("sliding_window_cache").flag(false), ragged = op.input(16).present();
  if (!sliding && !ragged) {
    op.require(
        total >= key.length && (total <= cached || total == cached + key.length),
        "total_sequence_length must count the new keys, and either fit in the caches or extend them by those keys");
    op.require(query.batch == 1 || query.length == 1 || query.length == total,
               "several queries after a past need a batch of 1");
  }
  if (!sliding) count_attention(op, query, total, value.size);
  require_rotary_tables(op, op.input(7), op.input(8), query.size, total);
  require_attention_bias(op, op.input(10), query, total);
  const Value present = Value::tensor(key.with_length(sliding ? cached : max(cached, total)).head_major_shape(),
                                      (past_key.present() ? past_key : op.input(0)).dtype());
  for (const int64_t index : {1, 2}) op.set_optional_output(index, present);
  op.set_optional_output(3, {query.batch, query.count, query.length, total}, op.input(0).dtype());
  op.require(product(op.input(5).shape()) == query.batch, "seqlens_k must have one entry for each sequence");
  onnx::doubt_if_empty(op, {query.batch});
}

// Operands 3 and 4 are caches that the op updates in place.
void pass_caches_on(Op& op) {
  op.set_optional_output(1, op.input(3).like());
  if (op.wants_output(2)) op.set_output(2, op.input(4).like());
}

void sparse_attention(Op& op) {
  const Qkv qkv = attend_in_groups(op);
  cache_length(op, op.input(3), op.input(4), qkv.key, qkv.value);
  pass_caches_on(op);
}

// The tokens of all sequences are joined, as [tokens, hidden]. Latent caches give values that are narrower than keys.
void paged_attention(Op& op) {
  const Shape query = op.input(0).with_rank(2);
  const Dim heads = positive_attr(op, "num_heads");
  const Dim packed_heads = op.input(1).present() ? heads : heads + 2 * positive_attr(op, "kv_num_heads");
  const Dim size = head_size(op, query[1], packed_heads);
  const int64_t value_size = op.attr("v_head_size").integer(0);
  op.set_output(0, {query[0], heads * (value_size == 0 ? size : value_size)}, op.input(0).dtype());
  pass_caches_on(op);
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  registry.add("com.microsoft.MultiHeadAttention", multi_head_attention);
  registry.add("com.microsoft.DecoderMaskedMultiHeadAttention", decoder_masked_multi_head_attention);
  registry.add("com.microsoft.GroupQueryAttention", group_query_attention);
  registry.add("com.microsoft.SparseAttention", sparse_attention);
  registry.add("com.microsoft.PagedAttention", paged_attention);
}

}  // namespace symshape::onnx_cached_attention
