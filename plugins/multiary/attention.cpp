// Attention kernels and fused transformer layers. All run on GPUs only, and a scratch result whose shape depends on the
// kernel's version stays open.
#include "common/attention.hpp"
#include "common/cost.hpp"
#include "common/indexing.hpp"

#include "common/paddle.hpp"

namespace symshape::multiary_attention {
namespace {

// From [batch, length, heads, size], or from [tokens, heads, size] if the sequences are joined without padding. The
// cost of those depends on their lengths, which are data.
Heads length_major(const Shape& shape) { return {shape.size() == 4 ? shape[0] : 1, shape[-2], shape[-3], shape[-1]}; }

void set_attention_output(Op& op, int64_t rank) {
  const Shape query = op.input(0).with_rank(rank);
  const Heads key = length_major(op.input(1).with_rank(rank));
  const Heads result = attend(op, length_major(query), key, length_major(op.input(2).with_rank(rank)));
  if (rank == 4) count_attention(op, length_major(query), key.length, result.size);
  op.set_output(0, query.with(-1, result.size), op.input(0).dtype());
}

// The logarithms of the softmax's denominators, and then the dropout's seed and offset.
void set_saved_state(Op& op, int64_t first) {
  op.set_optional_output(first, Value::unranked(DType::float32));
  op.set_optional_output(first + 1, {2}, DType::int64);
}

void set_flash_scratch(Op& op) {
  op.set_optional_output(1, Value::unranked(op.input(0).dtype()));
  set_saved_state(op, 2);
}

template <int64_t rank>
void flash_attn(Op& op) {
  set_attention_output(op, rank);
  set_flash_scratch(op);
}

// […, query heads for each key head + 2, key heads, size].
template <int64_t rank>
void flash_attn_packed(Op& op) {
  const Shape qkv = op.input(0).with_rank(rank);
  op.require(qkv[-3] >= 3, "qkv must pack a query, a key and a value");
  const Shape result = qkv.without(-3).with(-2, (qkv[-3] - 2) * qkv[-2]);
  op.set_output(0, result, op.input(0).dtype());
  if (rank == 5) count_attention(op, length_major(result), result[1], result[3]);
  set_flash_scratch(op);
}

void flash_attn_v3(Op& op) {
  set_attention_output(op, 4);
  const Shape query = op.input(0).with_rank(4);
  op.set_optional_output(1, {query[0], query[2], query[1]}, DType::float32);
}

// Rotates a query, and perhaps a key and a value. The tables are [rows, size] or [1, rows, 1, size].
void fused_rotary_position_embedding(Op& op) {
  const Shape query = op.input(0).with_rank(4);
  op.require(query[3] % 2 == 0, "the head size must be even");
  for (const int64_t index : {0, 1, 2}) {
    const Value x = op.input(index);
    if (x.present())
      require_same_shape(op, x.with_rank(4).without(2), query.without(2), "q, k and v may differ only in their heads");
    op.set_optional_output(index, x.present() ? x.like() : Value::absent());
  }
  if (!op.input(3).present() || !op.input(4).present()) return;
  const bool time_major = op.attr("time_major").flag(false);
  const Dim batch = query[time_major ? 1 : 0], length = query[time_major ? 0 : 1];
  const Shape tables = op.input(3).shape();
  op.require(tables.size() == 2 || tables.size() == 4, "sin and cos must have rank 2 or 4");
  require_shape(op, op.input(4), tables, "sin and cos must have the same shape");
  require_optional_shape(op, op.input(5), {batch, length}, "position_ids must be [batch, length]");
  const Dim rows = tables[tables.size() == 2 ? 0 : 1];
  const Cond is_usual = product(tables) == rows * query[3] && (op.input(5).present() ? rows >= length : rows == length);
  op.doubt_unless(is_usual, "may have tables of a shape that only some releases of Paddle take");
  if (op.input(5).present()) moving::require_indices(op, 5, {rows}, false, moving::Negatives::refused);
}

void memory_efficient_attention(Op& op) {
  set_attention_output(op, 4);
  set_saved_state(op, 1);
}

// The scores are stored by rows, as offsets and columns.
void sparse_attention(Op& op) {
  const Shape query = op.input(0).with_rank(4);
  op.require(op.input(1).present() && op.input(2).present(), "the key and the value must be given");
  const Shape scores{query[0], query[1], op.input(4).with_rank(3)[2]};
  op.set_output(0, query, op.input(0).dtype());
  op.set_optional_output(1, scores, op.input(0).dtype());
  op.set_optional_output(2, scores, op.input(0).dtype());
}

DType decoding_dtype(Op& op) {
  if (op.attr("out_scale").real(-1) > 0) return DType::int8;
  if (op.input(0).dtype() != DType::int32) return op.input(0).dtype();
  const std::string_view name = op.attr("compute_dtype").text();
  op.require(name == "bf16" || name == "fp16" || name == "fp32", "an int32 input needs a compute_dtype");
  if (name == "bf16") return DType::bfloat16;
  return name == "fp16" ? DType::float16 : DType::float32;
}

// One step of decoding. x packs a query, a key and a value; the cache is [2, batch, key heads, capacity, size].
void masked_multihead_attention(Op& op) {
  const Shape x = op.input(0).with_rank(2), cache = op.input(1).with_rank(5);
  op.require(cache[0] == 2, "the cache must hold keys and values");
  op.require(cache[2] >= 1 && cache[4] >= 1, "the cache must have heads");
  const Dim heads = floor_div(x[1], cache[4]) - 2 * cache[2];
  op.require(heads % cache[2] == 0, "the number of query heads must be a multiple of that of key heads");
  op.set_output(0, {x[0], heads * cache[4]}, decoding_dtype(op));
  op.set_output(1, op.input(1).like());
  const Value beam_offsets = op.input(7);
  op.set_optional_output(2, beam_offsets.present() ? beam_offsets.like() : Value::absent());
}

// Which intermediate results a fused layer writes depends on its mode, so they all stay open.
void open_all_outputs(Op& op) {
  for (int64_t index = 0; index < op.output_count(); ++index) op.set_optional_output(index, Value::unknown());
}

// The heads of a fused layer, from a weight of [3, heads, size, features] or, transposed, [features, 3 * features].
Heads projected_heads(Op& op, const Shape& x, const Value& weight) {
  if (op.attr("transpose_qkv_wb").flag(false)) {
    const Shape matrix = weight.with_rank(2);
    const Dim count = positive_attr(op, "num_heads");
    op.require(matrix[0] == x[2], "qkv_weight must match x's features");
    return {x[0], count, x[1], head_size(op, matrix[1], 3 * count)};
  }
  const Shape packed = weight.with_rank(4);
  op.require(packed[0] == 3 && packed[3] == x[2], "qkv_weight must be [3, heads, head size, x's features]");
  return {x[0], packed[1], x[1], packed[2]};
}

void fused_attention(Op& op) {
  constexpr int64_t kCacheOutput = 18, kOutput = 19;
  open_all_outputs(op);
  const Shape x = op.input(0).with_rank(3);
  const Heads heads = projected_heads(op, x, op.input(3));
  op.set_output(kOutput, x, op.input(0).dtype());
  const Shape cache = op.input(5).present() ? op.input(5).with_rank(5) : Shape();
  if (op.wants_cost()) {
    const Dim projections = 4 * heads.count * heads.size * product(x);
    op.set_cost(projections + attention_cost(heads, x[1] + (cache.empty() ? 0 : cache[3]), heads.size));
  }
  if (cache.empty()) return;
  require_same_shape(op, cache, Shape{2} + heads.with_length(cache[3]).head_major_shape(),
                     "the cache must be [2, batch, heads, any, head size]");
  op.set_optional_output(kCacheOutput, cache.with(3, cache[3] + x[1]), op.input(0).dtype());
}

void fused_feedforward(Op& op) {
  open_all_outputs(op);
  op.set_output(0, op.input(0).like());
  const Shape x = op.input(0).with_rank_at_least(2), widening = op.input(3).with_rank(2);
  op.require(x[-1] == widening[0], "linear1_weight must match x's features");
  cost::count(op, x, {2, widening[1]});
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add(with_products, {"flash_attn", "flashmask_attention"}, flash_attn<4>);
  paddle::add(with_products, {"flash_attn_v3"}, flash_attn_v3);
  paddle::add(registry, {"fused_rotary_position_embedding"}, fused_rotary_position_embedding);
  paddle::add(with_products, {"flash_attn_unpadded"}, flash_attn<3>);
  paddle::add(with_products, {"flash_attn_qkvpacked"}, flash_attn_packed<5>);
  paddle::add(with_products, {"flash_attn_varlen_qkvpacked"}, flash_attn_packed<4>);
  paddle::add(with_products, {"memory_efficient_attention"}, memory_efficient_attention);
  paddle::add(with_products, {"sparse_attention"}, sparse_attention);
  paddle::add(with_products, {"masked_multihead_attention_"}, masked_multihead_attention);
  paddle::add(with_products, {"fused_attention"}, fused_attention);
  paddle::add(with_products, {"fused_feedforward"}, fused_feedforward);
}

}  // namespace symshape::multiary_attention
