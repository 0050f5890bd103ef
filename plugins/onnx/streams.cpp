// ONNX Runtime's ops for models with several residual streams: hyper-connections, and the n-gram memory that feeds
// them.
#include "common/attention.hpp"
#include "common/cost.hpp"

namespace symshape::onnx_streams {
namespace {

// [..., streams, width], or with num_branches [..., streams * width].
struct Streams {
  Shape lead;
  Dim count;
  Dim width;
  bool is_flat;
};

Streams streams_of(Op& op) {
  const bool is_flat = op.attr("num_branches").flag(false);
  const Shape x = op.input(0).with_rank_at_least(is_flat ? 1 : 2);
  const Dim count = is_flat ? positive_attr(op, "num_branches") : x[-2];
  const Dim width = is_flat ? head_size(op, x[-1], count) : x[-1];
  op.require(count >= 1 && width >= 1, "the streams must not be empty");
  return {x.slice(0, is_flat ? -1 : -2), count, width, is_flat};
}

Cond has_shape(const Value& operand, const Shape& expected) {
  const Shape shape = operand.shape();
  Cond equal = shape.size() == expected.size();
  for (int64_t axis = 0; shape.size() == expected.size() && axis < shape.size(); ++axis)
    equal = equal && shape[axis] == expected[axis];
  return equal;
}

void require_gates(Op& op, const Value& gates, const Streams& streams, bool may_be_flat) {
  const auto ends_in = [&](const Shape& sizes) { return has_shape(gates, streams.lead + sizes); };
  op.require(ends_in({streams.count}) || ends_in({streams.count, 1}) || ends_in({streams.count, streams.width}) ||
                 (may_be_flat && ends_in({streams.count * streams.width})),
             "there must be a gate for each stream, or for each of its features");
}

void pre_mix(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Streams streams = streams_of(op);
  op.set_output(0, streams.lead + Shape{streams.width}, op.input(0).dtype());
  require_gates(op, op.input(1), streams, streams.is_flat);
}

void post_mix(Op& op) {
  op.set_output(0, op.input(0).like());
  const Streams streams = streams_of(op);
  require_shape(op, op.input(1), streams.lead + Shape{streams.width}, "block_output must have the shape of one stream");
  require_gates(op, op.input(2), streams, false);
  require_optional_shape(op, op.input(3), streams.lead + Shape{streams.count, streams.count},
                         "stream_mix must be [..., streams, streams]");
  cost::count(op, streams.lead, {op.input(3).present() ? streams.count : 0, streams.count, streams.width});
}

void branchwise_rms_norm(Op& op) {
  op.set_output(0, op.input(0).like());
  const Streams streams = streams_of(op);
  const Value scale = op.input(1);
  if (!scale.present()) return;
  op.require(has_shape(scale, {streams.width}) || has_shape(scale, {streams.count, streams.width}) ||
                 has_shape(scale, {streams.count * streams.width}),
             "there must be a scale for each feature of one stream, or of all");
}

void engram_gate(Op& op) {
  const Shape key = op.input(0).with_rank(4);
  require_shape(op, op.input(1), key, "the query must have the key's shape");
  require_shape(op, op.input(2), key.without(2), "the value must be [batch, length, hidden]");
  for (const int64_t index : {3, 4, 5})
    require_optional_shape(op, op.input(index), key.slice(2), "a scale must be [streams, hidden]");
  for (const int64_t index : {0, 1}) op.set_optional_output(index, key, op.input(0).dtype());
}

// Operand `past` holds the ids that came before each sequence. Gives their shape.
Shape hash_ngrams(Op& op, const Shape& tokens, Dim batch, int64_t past) {
  const Dim order = positive_attr(op, "max_ngram_size"), hashes = (order - 1) * positive_attr(op, "n_head_per_ngram");
  op.require(order >= 2, "max_ngram_size must be at least 2");
  op.require(op.input(1).with_rank(1)[0] >= order, "there must be a multiplier for each place in an n-gram");
  for (const int64_t index : {int64_t{2}, past + 1}) {
    require_optional_shape(op, op.input(index), {hashes},
                           "there must be a vocabulary size and an offset for each hash");
  }
  Shape history{batch, order - 1};
  require_optional_shape(op, op.input(past), history, "past_ids must be [batch, max_ngram_size - 1]");
  if (op.input(past + 2).present())
    op.require(product(op.input(past + 2).shape()) == 1, "eos_token_id must be one number");
  require_optional_shape(op, op.input(past + 3), tokens, "segment_ids must have the shape of input_ids");
  op.set_output(0, tokens + Shape{hashes}, op.input(0).dtype());
  op.set_optional_output(1, history, op.input(0).dtype());
  return history;
}

void ngram_hash_mapping(Op& op) {
  const Shape ids = op.input(0).with_rank(2);
  hash_ngrams(op, ids, ids[0], 3);
}

void varlen_ngram_hash_mapping(Op& op) {
  const Shape tokens = op.input(0).with_rank(1);
  const Dim batch = packed_batch(op, op.input(3));
  op.require(tokens[0] >= batch, "each sequence must have a token");
  const Shape history = hash_ngrams(op, tokens, batch, 4);
  require_optional_shape(op, op.input(8), history, "past_segment_ids must be [batch, max_ngram_size - 1]");
  require_optional_shape(op, op.input(9), {batch}, "capture_count must have an entry for each sequence");
  op.set_optional_output(2, history, DType::int32);
  op.set_optional_output(3, {batch, op.attr("state_update_capacity").integer(0), history[1]}, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("com.microsoft.HyperConnectionPreMix", pre_mix);
  cost::stated(registry).add("com.microsoft.HyperConnectionPostMix", post_mix);
  registry.add("com.microsoft.BranchwiseRMSNorm", branchwise_rms_norm);
  registry.add("com.microsoft.EngramGate", engram_gate);
  registry.add("com.microsoft.NGramHashMapping", ngram_hash_mapping);
  registry.add("com.microsoft.VarlenNGramHashMapping", varlen_ngram_hash_mapping);
}

}  // namespace symshape::onnx_streams
