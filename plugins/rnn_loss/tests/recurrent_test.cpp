#include "symshape/testing.hpp"

namespace symshape::rnn_loss_recurrent {
namespace {

using testing::OpCase;

TEST(Lstm, HasFourGatesOfOneFrame) {
  OpCase lstm("pd_op.lstm", {"float32[T, I]", "none", "none", "float32[F, W]", "float32[R, C]"});
  lstm.attr("use_peepholes", 0)
      .gives({"float32[T, F]", "float32[T, F]", "float32[T, 4 * F]", "float32[T, F]"})
      .needs_only("I == 4 * F and W == 4 * F and R == 1 and C == 4 * F")
      .cross_check();
  lstm.attr("use_peepholes", 1).needs_only("I == 4 * F and W == 4 * F and R == 1 and C == 7 * F");
}

TEST(Lstm, TakesBothInitialStatesOrNeither) {
  OpCase("pd_op.lstm", {"float32[T, 8]", "float32[A, B]", "float32[C, D]", "float32[2, 8]", "float32[1, 14]"})
      .needs_only("A == C and B == D");
  OpCase("pd_op.lstm", {"float32[T, 8]", "float32[A, 2]", "none", "float32[2, 8]", "float32[1, 14]"})
      .fails("h0 requires c0");
}

TEST(Lstm, TakesMatrices) {
  OpCase("pd_op.lstm", {"float32[B, T, 8]", "none", "none", "float32[2, 8]", "float32[1, 14]"}).fails("input 0 must");
  OpCase("pd_op.lstm", {"float32[T, 8]", "none", "none", "float32[16]", "float32[1, 14]"}).fails("input 3 must");
  OpCase("pd_op.lstm", {"float32[T, 8]", "none", "none", "float32[2, 8]", "float32[14]"}).fails("input 4 must");
}

TEST(Gru, HasThreeGatesOfOneFrame) {
  OpCase("pd_op.gru", {"float32[T, I]", "none", "float32[F, W]", "float32[1, C]"})
      .gives({"float32[T, 3 * F]", "float32[T, F]", "float32[T, F]", "float32[T, F]"})
      .needs_only("I == 3 * F and W == 3 * F and C == 3 * F")
      .cross_check();
  OpCase("pd_op.gru_unit", {"float32[B, 6]", "float32[B, H]", "float32[2, 6]", "none"})
      .gives({"float32[B, 6]", "float32[B, 2]", "float32[B, 2]"})
      .needs_only("H == 2");
}

TEST(Rnn, StacksLayersAndDirections) {
  OpCase rnn("pd_op.rnn",
             {"float32[T, B, I]", "(float32[L, C, H], float32[4, D, 3])", "(float32[12, 5])", "int32[S]", "uint8[1]"});
  rnn.attr("mode", "LSTM").attr("hidden_size", 3).attr("num_layers", 2).attr("is_bidirec", 1);
  rnn.gives({"float32[T, B, 6]", "uint8[...]", "(float32[4, B, 3], float32[4, B, 3])", "_"})
      .needs_only("I == 5 and L == 4 and C == B and D == B and H == 3 and S == B")
      .cross_check();
  rnn.attr("mode", "GRU").fails("two initial states");
}

TEST(Rnn, NeedsAStep) {
  OpCase("pd_op.rnn_", {"float32[T, B, 5]", "(float32[1, B, 3])", "(float32[3, 5])", "none", "uint8[1]"})
      .attr("hidden_size", 3)
      .attr("num_layers", 1)
      .dim("T=0..")
      .gives("float32[T, B, 3]")
      .needs_only("T >= 1");
}

TEST(CudnnLstm, GivesItsStatesApart) {
  OpCase("pd_op.cudnn_lstm", {"float32[T, B, I]", "float32[1, C, 3]", "float32[1, B, H]", "float32[W]", "none", "none"})
      .attr("hidden_size", 3)
      .attr("num_layers", 1)
      .gives({"float32[T, B, 3]", "float32[1, B, 3]", "float32[1, B, 3]", "uint8[...]", "uint8[...]"})
      .needs_only("B == C and H == 3");
}

}  // namespace
}  // namespace symshape::rnn_loss_recurrent
