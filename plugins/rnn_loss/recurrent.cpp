// Recurrent layers. lstm, gru and gru_unit take inputs that are already projected, one row for each step.
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"

namespace symshape::rnn_loss_recurrent {
namespace {

// The width of the hidden state. It also counts the products with the weight.
Dim frame_size(Op& op, const Shape& input, const Value& weight_operand, int64_t gates) {
  const Shape weight = weight_operand.with_rank(2);
  op.require(input[1] == gates * weight[0], "the input must have one frame for each gate");
  op.require(weight[1] == gates * weight[0], "the weight must be [frame, gates * frame]");
  cost::count(op, weight, {input[0]});
  return weight[0];
}

void lstm(Op& op) {
  const Value h0 = op.input(1), c0 = op.input(2);
  if (h0.present()) {
    op.require(c0.present(), "h0 requires c0");
    if (h0.has_rank()) require_shape(op, c0, h0.shape(), "h0 and c0 must have the same shape");
  }
  const Shape input = op.input(0).with_rank(2);
  const Dim frame = frame_size(op, input, op.input(3), 4);
  require_shape(op, op.input(4), {1, (op.attr("use_peepholes").flag(true) ? 7 : 4) * frame},
                "the bias must be [1, 7 * frame] with peepholes and [1, 4 * frame] without");
  for (const int64_t state : {0, 1, 3}) op.set_optional_output(state, {input[0], frame}, op.input(0).dtype());
  op.set_optional_output(2, input, op.input(0).dtype());
}

// gru and gru_unit have the same operands. Their results are the gates and then states.
void gru(Op& op) {
  const Shape input = op.input(0).with_rank(2);
  const Dim frame = frame_size(op, input, op.input(2), 3);
  if (op.input(1).present()) op.require(op.input(1).with_rank(2)[1] == frame, "the state must be one frame wide");
  require_optional_shape(op, op.input(3), {1, 3 * frame}, "the bias must be [1, 3 * frame]");
  op.set_optional_output(0, input, op.input(0).dtype());
  for (int64_t state = 1; state < op.output_count(); ++state) {
    op.set_optional_output(state, {input[0], frame}, op.input(0).dtype());
  }
}

// What rnn and cudnn_lstm share: x is [steps, batch, features]. Sets the sequence result and returns a final state.
Value run_layers(Op& op, const Shape& x, const List<Value>& states, const Value& lengths, int64_t gates) {
  const Dim directions = op.attr("is_bidirec").flag(false) ? 2 : 1, hidden = positive_attr(op, "hidden_size");
  const Dim layers = positive_attr(op, "num_layers");
  const Shape state{layers * directions, x[1], hidden};
  for (const Value& initial : states) {
    require_shape(op, initial, state, "an initial state must be [layers * directions, batch, hidden_size]");
  }
  require_optional_shape(op, lengths, {x[1]}, "sequence_length must have one entry for each sequence");
  op.set_output(0, {x[0], x[1], directions * hidden}, op.input(0).dtype());
  // A gate weighs its layer's input and state. Each later layer's input is the result of the one before.
  if (op.wants_cost()) {
    op.set_cost(gates * directions * hidden * (x[2] + (layers - 1) * directions * hidden + layers * hidden) * x[0] *
                x[1]);
  }
  return Value::tensor(state, op.input(0).dtype());
}

void rnn(Op& op) {
  const Shape x = op.input(0).with_rank(3);
  const List<Value> states = op.input(1).items();
  const std::string_view mode = op.attr("mode").text("RNN_TANH");
  op.require(states.size() == (mode == "LSTM" ? 2 : 1), "an LSTM takes two initial states, and the other modes one");
  op.require(x[0] >= 1, "there must be at least one step");
  op.doubt_unless(!is_empty(x), paddle::kUnreliable);
  const Value state = run_layers(op, x, states, op.input(3), mode == "LSTM" ? 4 : mode == "GRU" ? 3 : 1);
  op.set_optional_output(1, Value::unranked(DType::uint8));
  op.set_optional_output(2, Value::list(List<Value>::filled(states.size(), state)));
  op.set_optional_output(3, Value::unranked(DType::unknown));
  op.require(x[2] == op.input(2).items()[0].with_rank(2)[1], "x's features must match the first weight's columns");
}

void cudnn_lstm(Op& op) {
  const Value state = run_layers(op, op.input(0).with_rank(3), {op.input(1), op.input(2)}, op.input(5), 4);
  for (const int64_t last : {1, 2}) op.set_optional_output(last, state);
  for (const int64_t scratch : {3, 4}) op.set_optional_output(scratch, Value::unranked(DType::uint8));
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  paddle::add(registry, {"lstm"}, lstm);
  paddle::add(registry, {"gru", "gru_unit"}, paddle::unless_empty<gru, 0, 1>);
  paddle::add_with_twins(registry, {"rnn"}, rnn);
  paddle::add(registry, {"cudnn_lstm"}, cudnn_lstm);
}

}  // namespace symshape::rnn_loss_recurrent
