// ONNX Runtime's ops that generate text, and their helpers.
//
// A search feeds its subgraphs by conventions of its own. They are not inferred, so it leaves the op open.
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::onnx_generation {
namespace {

// Gives max_length, which is operand 1. A decoder without an encoder continues the prompt, so it needs room after it.
Dim generated_length(Op& op, const Shape& prompt) {
  op.require(!is_empty(prompt.slice(0, op.attr("encoder").present() ? 1 : 2)), "the prompt must not be empty");
  const Dim length = op.input(1).integer();
  if (!op.attr("encoder").present())
    op.require(length > prompt[1], "max_length must be greater than the prompt's length");
  return length;
}

Dim vocabulary_size(Op& op) {
  const int64_t stated = op.attr("vocab_size").integer(-1);
  return stated > 0 ? stated : unknown_size();
}

void greedy_search(Op& op) {
  const Shape prompt = op.input(0).with_rank(2);
  op.set_output(0, {prompt[0], generated_length(op, prompt)}, DType::int32);
  require_optional_shape(op, op.input(6), prompt, "attention_mask must have the shape of input_ids");
  leave_open();
}

// Whisper's prompt is a spectrogram.
template <int64_t prompt_rank>
void beam_search(Op& op) {
  const Shape prompt = op.input(0).with_rank(op.attr("model_type").integer(0) == 2 ? 3 : prompt_rank);
  const Dim length = generated_length(op, prompt), beams = op.input(3).integer(), kept = op.input(4).integer();
  op.require(kept >= 1 && kept <= beams, "num_return_sequences must be from 1 to num_beams");
  op.set_output(0, {prompt[0], kept, length}, DType::int32);
  // The scores have the dtype of the subgraph's logits.
  op.set_optional_output(1, {prompt[0], kept}, DType::unknown);
  const Dim steps = op.attr("encoder").present() ? unknown_size() : length - prompt[1];
  op.set_optional_output(2, {steps, prompt[0], beams, vocabulary_size(op)}, DType::unknown);
  leave_open();
}

void ngram_repeat_block(Op& op) {
  const Shape ids = op.input(0).with_rank(2), scores = op.input(1).with_rank(2);
  positive_attr(op, "ngram_size");
  op.require(ids[0] == scores[0], "input_ids and scores must have one batch size");
  op.set_output(0, scores, op.input(1).dtype());
}

// The tokens grow by the predicted ones that match the source, and one more.
void bifurcation_detector(Op& op) {
  const Dim current = op.input(1).with_rank_at_least(1)[0];
  op.require(product(op.input(2).shape()) == 1, "prev_suffix_match_idx must have one element");
  Dim length = current;
  if (op.input(3).present()) {
    const Dim predicted = op.input(3).with_rank_at_least(1)[0];
    op.require(predicted == op.input(0).with_rank_at_least(1)[0] + 1 - op.input(2).integer(),
               "there must be a predicted token for each source token after the match, and one more");
    length += unknown_size(1, predicted);
  }
  op.set_output(0, {length}, DType::int64);
  op.set_optional_output(1, op.input(2).like());
}

// A path from one corner of the costs to the other.
void dynamic_time_warping(Op& op) {
  const Shape costs = op.input(0).with_rank_at_least(2);
  op.require(costs.size() == 2 || (costs.size() == 3 && costs[0] == 1), "the costs must be [M, N] or [1, M, N]");
  const Dim rows = costs[-2], columns = costs[-1], least = select(rows == 0 || columns == 0, 0, max(rows, columns));
  op.set_output(0, {2, unknown_size(least, max(rows + columns - 1, 0))}, DType::int32);
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  with_products.add({"com.microsoft.GreedySearch", "com.microsoft.Sampling"}, greedy_search);
  with_products.add("com.microsoft.BeamSearch", beam_search<2>);
  with_products.add("com.microsoft.WhisperBeamSearch", beam_search<3>);
  registry.add("com.microsoft.NGramRepeatBlock", ngram_repeat_block);
  registry.add("com.microsoft.BifurcationDetector", bifurcation_detector);
  registry.add("com.microsoft.DynamicTimeWarping", dynamic_time_warping);
}

}  // namespace symshape::onnx_generation
