#include "symshape/testing.hpp"

namespace symshape::multiary_quantization {
namespace {

using testing::OpCase;

TEST(FakeQuantize, KeepsState) {
  const char* one = "float32[1]";
  OpCase("pd_op.fake_quantize_moving_average_abs_max", {"float32[N, C]", one, one, one})
      .gives({"float32[N, C]", one, one, one});
  OpCase("pd_op.fake_quantize_range_abs_max", {"float32[N, C]", one})
      .attr("window_size", 5)
      .gives({"float32[N, C]", one, "float32[5]"});
}

TEST(Dequantize, NeedsAScaleForEachChannel) {
  const char* op = "pd_op.fake_channel_wise_dequantize_max_abs";
  OpCase(op, {"float32[N, C]", "(float32[S])"}).gives("float32[N, C]").needs_only("S == N");
  OpCase(op, {"float32[N, C]", "(float32[S], float32[T])"}).needs_only("S == C and T == 1");
}

TEST(QuantizeLinear, KeepsTheShape) {
  OpCase("pd_op.dequantize_linear", {"int8[N, C]", "float32[S]", "float32[S]"}).gives("float32[N, C]").needs_nothing();
  OpCase("pd_op.quantize_linear", {"float32[N, C]", "float32[1]", "float32[1]"}).gives("float32[N, C]");
}

TEST(QuantizedLinear, MultipliesByATransposedWeight) {
  OpCase("pd_op.weight_only_linear", {"float16[B, L, K]", "int8[16, 64]", "float16[M]", "float16[N]"})
      .gives("float16[B, L, N]")
      .needs_only("K == 64 and M == N");
  OpCase("pd_op.llm_int8_linear", {"float16[B, 16]", "int8[N, 16]", "none", "float32[S]"})
      .gives("float16[B, N]")
      .needs_only("S == N and N % 16 == 0");
}

}  // namespace
}  // namespace symshape::multiary_quantization
