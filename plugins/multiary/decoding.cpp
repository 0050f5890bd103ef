// From scores to sequences of tags or tokens.
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::multiary_decoding {
namespace {

// With lengths the emissions are [batch, steps, tags]; without, the sequences lie end to end as [steps, tags].
void crf_decoding(Op& op) {
  const bool padded = op.input(3).present();
  const Shape emission = op.input(0).with_rank(padded ? 3 : 2), transition = op.input(1).with_rank(2);
  op.require(transition[0] == transition[1] + 2, "the transitions must be [tags + 2, tags]");
  op.require(emission[-1] == transition[1], "the emissions and the transitions must have the same tags");
  op.set_output(0, {emission[0], padded ? emission[1] : 1}, DType::int64);
}

// The paths are as long as the longest sequence.
void viterbi_decode(Op& op) {
  const Shape potentials = op.input(0).with_rank(3), transition = op.input(1).with_rank(2);
  op.require(op.input(2).with_rank(1)[0] == potentials[0], "there must be a length for each sequence");
  op.require(transition[0] == potentials[2], "the potentials and the transitions must have the same tags");
  op.set_output(0, {potentials[0]}, op.input(0).dtype());
  op.set_output(1, {potentials[0], unknown_size(0, potentials[1])}, DType::int64);
}

// Without lengths the sequences lie end to end, and the result keeps only their tokens, or one -1.
void ctc_align(Op& op) {
  const Value input = op.input(0);
  const Shape shape = input.with_rank_at_least(1);
  const bool padded = op.input(1).present();
  op.set_output(0, padded ? shape : Shape{unknown_size(1, max(shape[0], 1)), 1}, input.dtype());
  op.set_optional_output(1, padded ? Value::tensor({shape[0], 1}, input.dtype()) : Value::unranked(input.dtype()));
}

void gather_tree(Op& op) {
  const Shape ids = op.input(0).with_rank(3);
  require_same_shape(op, ids, op.input(1).with_rank(3), "the ids and the parents must have the same shape");
  op.set_output(0, ids, op.input(0).dtype());
}

void top_p_sampling(Op& op) {
  const DType dtype = op.input(0).dtype();
  const Dim batch = op.input(0).with_rank(2)[0];
  op.require(op.input(1).with_rank_at_least(1)[0] == batch, "there must be a probability for each row");
  op.set_output(0, {batch, 1}, dtype);
  op.set_output(1, {batch, 1}, DType::int64);
  const int64_t k = op.attr("k").integer(0);
  const Value best = k > 0 ? Value::tensor({batch, k}, dtype) : Value::unranked(dtype);
  op.set_optional_output(2, best);
  op.set_optional_output(3, best.like(DType::int64));
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"crf_decoding"}, paddle::unless_empty<crf_decoding, 0>);
  paddle::add(registry, {"viterbi_decode"}, paddle::unless_empty<viterbi_decode, 0>);
  paddle::add(registry, {"ctc_align"}, ctc_align);
  paddle::add(registry, {"gather_tree"}, gather_tree);
  paddle::add(registry, {"top_p_sampling"}, top_p_sampling);
}

}  // namespace symshape::multiary_decoding
