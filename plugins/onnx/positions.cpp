// How transformers encode positions: rotary embeddings, learned embeddings and relative biases.
#include "common/attention.hpp"
#include "common/cost.hpp"
#include "common/indexing.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_positions {
namespace {

// The cosines and sines, whose shapes must agree.
Shape rotary_tables(Op& op, int64_t first, int64_t rank) {
  Shape tables = op.input(first).with_rank(rank);
  require_shape(op, op.input(first + 1), tables, "cos_cache and sin_cache must have the same shape");
  return tables;
}

void require_positions(Op& op, int64_t input, Dim rows) {
  moving::require_indices(op, input, {rows}, false, moving::Negatives::refused);
}

// How many elements of each head are rotated, in pairs.
Dim rotated_size(Op& op, const Heads& x) {
  if (!op.attr("rotary_embedding_dim").flag(false)) return x.size;
  const Dim size = positive_attr(op, "rotary_embedding_dim");
  op.require(size <= x.size, "rotary_embedding_dim must not exceed the head size");
  return size;
}

// The tables have a row for each position or, without position_ids, for each token.
void rotary_embedding(Op& op) {
  const Value input = op.input(0), positions = op.input(3);
  op.set_output(0, input.like());
  const Heads x =
      input.rank() == 3 ? Heads::merged(op, input, positive_attr(op, "num_heads")) : Heads::head_major(input);
  const Shape tables = rotary_tables(op, 1, positions.present() ? 2 : 3);
  op.require(tables[-1] == floor_div(rotated_size(op, x), 2), "the tables must have one column for each rotated pair");
  if (!positions.present()) {
    return require_same_shape(op, tables.without(2), {x.batch, x.length}, "the tables must have a row for each token");
  }
  require_shape(op, positions, {x.batch, x.length}, "position_ids must be [batch, length]");
  op.require(x.length <= tables[0], "the sequence must be no longer than the tables");
  require_positions(op, 3, tables[0]);
}

// ONNX Runtime's op may leave the head size to the tables, whose columns may then also cover a whole head.
Heads rotate_heads(Op& op) {
  const Value input = op.input(0);
  op.set_output(0, input.like());
  const Shape tables = rotary_tables(op, 2, 2);
  Heads x;
  if (input.rank() != 3) {
    x = Heads::head_major(input);
  } else if (op.attr("num_heads").flag(false)) {
    x = Heads::merged(op, input, positive_attr(op, "num_heads"));
  } else {
    op.require(tables[1] >= 1, "the tables must not be empty");
    const Shape shape = input.shape();
    op.require(shape[2] % (2 * tables[1]) == 0, "the hidden size must be a multiple of twice the tables' width");
    x = {shape[0], floor_div(shape[2], 2 * tables[1]), shape[1], 2 * tables[1]};
  }
  op.require(x.size == 0 || tables[1] == floor_div(rotated_size(op, x), 2) || tables[1] == floor_div(x.size, 2),
             "the tables must have one column for each rotated pair");
  if (!onnx::is_one(op, "is_packed_batching")) {
    op.require(x.length <= tables[0], "the sequence must be no longer than the tables");
  }
  return x;
}

// position_ids is one offset for all, or a position for each token.
void fused_rotary_embedding(Op& op) {
  const Heads x = rotate_heads(op);
  const Shape positions = op.input(1).shape();
  require_same_shape(op, positions,
                     positions.size() < 2 ? Shape::filled(positions.size(), 1) : Shape{x.batch, x.length},
                     "position_ids must be one offset or [batch, length]");
  const Dim rows = op.input(2).with_rank(2)[0];
  if (!onnx::is_one(op, "is_packed_batching"))
    require_positions(op, 1, positions.size() < 2 ? rows - x.length + 1 : rows);
}

// Each token has a time, a row and a column.
void multimodal_rotary_embedding(Op& op) {
  const Heads x = rotate_heads(op);
  op.require(rotated_size(op, x) % 2 == 0, "the rotated size must be even");
  require_shape(op, op.input(1), {3, x.batch, x.length}, "position_ids must be [3, batch, length]");
}

// Rotates a query and a key by the angles in operand 0.
void gemma_rotary_embedding(Op& op) {
  const Shape query = op.input(1).with_rank(4);
  require_shape(op, op.input(0), query.without(1), "emb must be [batch, length, head size]");
  for (const int64_t index : {0, 1}) op.set_output(index, query, op.input(1).dtype());
}

// The operands are ids, segment ids, three tables, the norm's scale and shift, and a mask.
void embed_and_normalize(Op& op, const Value& position_ids, DType dtype) {
  const Shape ids = op.input(0).with_rank(2), positions = op.input(3).with_rank(2);
  const Dim hidden = op.input(2).with_rank(2)[1];
  require_optional_shape(op, op.input(1), ids, "segment_ids must have the shape of input_ids");
  require_optional_shape(op, op.input(7), ids, "the mask must have the shape of input_ids");
  op.require(positions[1] == hidden, "the embeddings must have one hidden size");
  if (op.input(4).present())
    op.require(op.input(4).with_rank(2)[1] == hidden, "the embeddings must have one hidden size");
  for (const int64_t index : {5, 6}) require_shape(op, op.input(index), {hidden}, "gamma and beta must be [hidden]");
  require_positions(op, 0, op.input(2).with_rank(2)[0]);
  if (op.input(1).present() && op.input(4).present()) require_positions(op, 1, op.input(4).with_rank(2)[0]);
  if (position_ids.present()) {
    require_positions(op, 8, positions[0]);
    const Shape given = position_ids.with_rank(2);
    op.require((given[0] == ids[0] || given[0] == 1) && given[1] == ids[1],
               "position_ids must be [batch or 1, length]");
  } else {
    op.require(ids[1] <= positions[0] || ids[0] == 0, "the sequence must be no longer than the position embedding");
  }
  require_positions(op, 0, op.input(2).with_rank(2)[0]);
  if (op.input(1).present() && op.input(4).present()) require_positions(op, 1, op.input(4).with_rank(2)[0]);
  if (position_ids.present()) require_positions(op, 8, positions[0]);
  op.set_output(0, ids + Shape{hidden}, dtype);
  op.set_optional_output(1, {ids[0]}, DType::int32);
  op.set_optional_output(2, ids + Shape{hidden}, dtype);
}

void embed_layer_normalization(Op& op) { embed_and_normalize(op, op.input(8), op.input(2).dtype()); }

void quantized_embed_layer_normalization(Op& op) { embed_and_normalize(op, Value::absent(), DType::float32); }

void relative_position_bias(Op& op) {
  const Dim heads = op.input(0).with_rank(2)[1], length = op.input(1).integer();
  op.require(op.input(2).integer() == length, "query_length and key_length must be equal");
  op.set_output(0, {1, heads, length, length}, op.input(0).dtype());
}

// With token_offset, the query's tokens are joined and only the offsets tell the batch size and the length.
void gated_relative_position_bias(Op& op) {
  const Shape tokens = op.input(6).present() ? op.input(6).with_rank(2) : op.input(0).with_rank(3);
  const Shape bias{tokens[0], positive_attr(op, "num_heads"), tokens[1], tokens[1]};
  require_shape(op, op.input(2), bias.with(0, 1), "rel_pos must be [1, heads, length, length]");
  op.set_output(0, bias, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.RotaryEmbedding", rotary_embedding);
  registry.add("com.microsoft.RotaryEmbedding", fused_rotary_embedding);
  registry.add("com.microsoft.MRotaryEmbedding", multimodal_rotary_embedding);
  registry.add("com.microsoft.GemmaRotaryEmbedding", gemma_rotary_embedding);
  registry.add("com.microsoft.EmbedLayerNormalization", embed_layer_normalization);
  registry.add("com.microsoft.QEmbedLayerNormalization", quantized_embed_layer_normalization);
  registry.add("com.microsoft.RelativePositionBias", relative_position_bias);
  cost::stated(registry).add("com.microsoft.GatedRelativePositionBias", gated_relative_position_bias);
}

}  // namespace symshape::onnx_positions
