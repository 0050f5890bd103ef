// RNN, GRU and LSTM.
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/indexing.hpp"
#include "onnx/operands.hpp"
#include "symshape/rules/matmul.hpp"

namespace symshape::onnx_recurrent {
namespace {

Dim direction_count(Op& op) {
  const std::string_view direction = op.attr("direction").text("forward");
  op.require(direction == "forward" || direction == "reverse" || direction == "bidirectional",
             "direction must be 'forward', 'reverse' or 'bidirectional'");
  return direction == "bidirectional" ? 2 : 1;
}

// The operands are X, W, R, B, sequence_lens, initial_h, and for an LSTM initial_c and P.
// W also weighs `fed_back` features of the layer's own, whose cost is not known here.
void set_recurrent_outputs(Op& op, int64_t gates, bool transposed_weights, Dim fed_back) {
  const bool batch_first = op.attr("layout").flag(false);
  const Shape x = op.input(0).with_rank(3);
  const Shape w = transpose_if(transposed_weights, op.input(1).with_rank(3));
  const Shape r = transpose_if(transposed_weights, op.input(2).with_rank(3));
  const Dim batch = x[batch_first ? 0 : 1], directions = direction_count(op);
  const Dim hidden = op.attr("hidden_size").present() ? positive_attr(op, "hidden_size") : r[2];
  require_same_shape(op, w, {directions, gates * hidden, x[2] + fed_back},
                     "W must be [directions, gates * hidden, X's features]");
  require_same_shape(op, r, {directions, gates * hidden, hidden}, "R must be [directions, gates * hidden, hidden]");
  require_optional_shape(op, op.input(3), {directions, 2 * gates * hidden},
                         "B must be [directions, 2 * gates * hidden]");
  require_optional_shape(op, op.input(4), {batch}, "sequence_lens must have one entry for each sequence");
  if (op.input(4).present())
    moving::require_indices(op, 4, {x[batch_first ? 1 : 0] + 1}, false, moving::Negatives::refused);
  require_optional_shape(op, op.input(7), {directions, 3 * hidden}, "P must be [directions, 3 * hidden]");
  if (op.wants_cost() && fed_back.is(0)) op.set_cost(x[0] * x[1] * (product(w) + product(r)));

  if (gates > 1) op.require(batch >= 1, "the batch must not be empty");
  const DType dtype = op.input(0).dtype();
  const Shape state = batch_first ? Shape{batch, directions, hidden} : Shape{directions, batch, hidden};
  op.set_optional_output(0, batch_first ? Shape{batch, x[1], directions, hidden} : Shape{x[0]} + state, dtype);
  for (const int64_t index : {0, 1}) {
    require_optional_shape(op, op.input(5 + index), state, "an initial state must have the final state's shape");
    op.set_optional_output(1 + index, state, dtype);
  }
  if (gates == 3) onnx::doubt_if_empty(op, {x[batch_first ? 1 : 0]});
  onnx::note_runtime_limit(op, !batch_first && op.attr("hidden_size").present());
}

template <int64_t gates, bool transposed_weights = false>
void recurrent_layer(Op& op) {
  set_recurrent_outputs(op, gates, transposed_weights, 0);
}

// After an LSTM's operands come the weights of an attention over a memory, whose result is fed back.
void attention_lstm(Op& op) {
  const Shape memory = op.input(11).with_rank(3);
  const Dim directions = direction_count(op), hidden = positive_attr(op, "hidden_size"),
            depth = op.input(9).with_rank(3)[2];
  op.require(memory[0] == op.input(0).with_rank(3)[1], "the memory must have the input's batch size");
  op.require(memory[1] >= 1 || memory[0] == 0, "the memory must have a step");
  require_shape(op, op.input(8), {directions, hidden, depth}, "QW must be [directions, hidden, attention size]");
  require_shape(op, op.input(9), {directions, memory[2], depth},
                "MW must be [directions, memory depth, attention size]");
  require_shape(op, op.input(10), {directions, depth}, "V must be [directions, attention size]");
  require_optional_shape(op, op.input(12), {memory[0]}, "memory_seq_lens must have one entry for each sequence");
  const Dim fed_back = op.input(13).present() ? op.input(13).with_rank(3)[2] : memory[2];
  require_optional_shape(op, op.input(13), {directions, memory[2] + hidden, fed_back},
                         "AW must be [directions, memory depth + hidden, any]");
  set_recurrent_outputs(op, 4, false, fed_back);
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  registry.add("ai.onnx.RNN", recurrent_layer<1>);
  registry.add("ai.onnx.GRU", recurrent_layer<3>);
  registry.add("ai.onnx.LSTM", recurrent_layer<4>);
  registry.add("com.microsoft.AttnLSTM", attention_lstm);
  registry.add("com.microsoft.DynamicQuantizeLSTM", recurrent_layer<4, true>);
}

}  // namespace symshape::onnx_recurrent
