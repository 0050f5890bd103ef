// Queries, keys and values, whatever their layout.
#pragma once

#include "common/expect.hpp"

namespace symshape {

inline Dim head_size(Op& op, Dim hidden_size, Dim head_count) {
  op.require(hidden_size % head_count == 0, "the hidden size must be a multiple of the number of heads");
  return floor_div(hidden_size, head_count);
}

// How many sequences are joined in a list of tokens, from where each starts and the last ends.
inline Dim packed_batch(Op& op, const Value& boundaries) {
  const Dim batch = boundaries.with_rank(1)[0] - 1;
  op.require(batch >= 1, "the sequences' boundaries must have at least 2 entries");
  return batch;
}

struct Heads {
  Dim batch;
  Dim count;
  Dim length;
  Dim size;

  // From [batch, heads, length, size].
  static Heads head_major(const Value& operand) {
    const Shape shape = operand.with_rank(4);
    return {shape[0], shape[1], shape[2], shape[3]};
  }
  // From [batch, length, heads * size].
  static Heads merged(Op& op, const Value& operand, Dim count) {
    const Shape shape = operand.with_rank(3);
    return {shape[0], count, shape[1], head_size(op, shape[2], count)};
  }

  [[nodiscard]] Shape head_major_shape() const { return {batch, count, length, size}; }
  [[nodiscard]] Shape merged_shape() const { return {batch, length, count * size}; }
  [[nodiscard]] Heads with_length(Dim new_length) const { return {batch, count, new_length, size}; }
};

// The result of attention, in which a group of query heads may share one key head.
inline Heads attend(Op& op, const Heads& query, const Heads& key, const Heads& value) {
  op.require(query.batch == key.batch && query.batch == value.batch, "query, key and value must have one batch size");
  op.require(query.size == key.size, "query and key must have one head size");
  op.require(key.length == value.length, "key and value must have one length");
  op.require(key.count == value.count, "key and value must have one number of heads");
  op.require(key.count >= 1, "there must be a key head");
  op.require(query.count % key.count == 0, "the number of query heads must be a multiple of that of key heads");
  return {query.batch, query.count, query.length, value.size};
}

// The products of queries with keys, and of the scores with values. Those that a mask hides count too.
inline Dim attention_cost(const Heads& query, Dim key_length, Dim value_size) {
  return (query.size + value_size) * query.count * query.batch * query.length * key_length;
}

inline void count_attention(Op& op, const Heads& query, Dim key_length, Dim value_size) {
  if (op.wants_cost()) op.set_cost(attention_cost(query, key_length, value_size));
}

// The length of the head-major caches that `key` and `value` extend; 0 without them.
inline Dim cache_length(Op& op, const Value& past_key, const Value& past_value, const Heads& key, const Heads& value) {
  op.require(past_key.present() == past_value.present(), "past_key and past_value must be given together");
  if (!past_key.present()) return 0;
  const Shape past = past_key.with_rank(4);
  require_same_shape(op, past, key.with_length(past[2]).head_major_shape(),
                     "past_key must have the key's batch size, heads and head size");
  require_shape(op, past_value, value.with_length(past[2]).head_major_shape(),
                "past_value must have past_key's length and the value's batch size, heads and head size");
  return past[2];
}

// An optional bias on the scores: [batch or 1, heads or 1, query length, key length].
inline void require_attention_bias(Op& op, const Value& operand, const Heads& query, Dim key_length) {
  if (!operand.present()) return;
  const Shape bias = operand.with_rank(4);
  require_broadcasts_to(op, bias.slice(0, 2), {query.batch, query.count},
                        "the attention bias must broadcast over batch and heads");
  require_same_shape(op, bias.slice(2), {query.length, key_length},
                     "the attention bias must end in the query's and the keys' lengths");
}

}  // namespace symshape
