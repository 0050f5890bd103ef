#include "symshape/testing.hpp"

namespace symshape::onnx_recurrent {
namespace {

using testing::OpCase;

TEST(Lstm, ChecksItsWeights) {
  OpCase("ai.onnx.LSTM", {"float32[T, B, I]", "float32[D, G, 5]", "float32[2, 12, H]", "float32[2, C]"})
      .attr("hidden_size", 3)
      .attr("direction", "bidirectional")
      .gives({"float32[T, 2, B, 3]", "float32[2, B, 3]", "float32[2, B, 3]"})
      .needs_only("I == 5 and D == 2 and G == 12 and H == 3 and C == 24")
      .cross_check();
}

TEST(Lstm, ChecksItsLengthsStatesAndPeepholes) {
  OpCase("ai.onnx.LSTM", {"float32[T, B, 5]", "float32[1, 12, 5]", "float32[1, 12, 3]", "none", "int32[L]",
                          "float32[1, H, 3]", "float32[1, C, 3]", "float32[1, P]"})
      .needs_only("L == B and H == B and C == B and P == 9");
}

TEST(Gru, MayHaveItsBatchFirst) {
  OpCase("ai.onnx.GRU", {"float32[B, T, 5]", "float32[1, G, 5]", "float32[1, G, H]"})
      .attr("layout", 1)
      .gives({"float32[B, T, 1, H]", "float32[B, 1, H]"})
      .needs_only("G == 3 * H");
}

TEST(Rnn, HasOneGate) {
  OpCase rnn("ai.onnx.RNN", {"float32[T, B, 5]", "float32[1, 3, 5]", "float32[1, 3, 3]"});
  rnn.attr("direction", "reverse").gives("float32[T, 1, B, 3]").needs_nothing();
  rnn.attr("hidden_size", 0).fails("must be positive");
  rnn.attr("direction", "both").fails("direction must be");
}

TEST(DynamicQuantizeLstm, HasTransposedWeights) {
  OpCase("com.microsoft.DynamicQuantizeLSTM", {"float32[T, B, I]", "int8[1, 5, 12]", "int8[1, 3, 12]"})
      .attr("hidden_size", 3)
      .gives({"float32[T, 1, B, 3]", "float32[1, B, 3]", "float32[1, B, 3]"})
      .needs_only("I == 5");
}

}  // namespace
}  // namespace symshape::onnx_recurrent
