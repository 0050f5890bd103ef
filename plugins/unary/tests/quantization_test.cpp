#include "symshape/testing.hpp"

namespace symshape::unary_quantization {
namespace {

using testing::OpCase;

TEST(FakeQuantize, FindsScales) {
  OpCase("pd_op.fake_quantize_abs_max", {"float32[N, C]"}).gives({"float32[N, C]", "float32[1]"});
  OpCase channels("pd_op.fake_channel_wise_quantize_abs_max", {"float32[N, C, L]"});
  channels.attr("quant_axis", 1).gives({"float32[N, C, L]", "float32[C]"});
  channels.attr("quant_axis", 2).fails("quant_axis");
}

TEST(WeightQuantize, TransposesAndPacks) {
  OpCase quantize("pd_op.weight_quantize", {"float16[K, N]"});
  quantize.gives({"int8[N, K]", "float16[N]"}).needs_only("K % 16 == 0 and N % 16 == 0");
  quantize.attr("algo", "llm.int8").gives({"int8[N, K]", "float32[N]"});
  quantize.attr("algo", "weight_only_int4")
      .attr("group_size", 64)
      .gives({"int8[N // 2, K]", "float16[(K + 63) // 64, N]"});
  quantize.attr("group_size", 5).fails("group_size");
}

}  // namespace
}  // namespace symshape::unary_quantization
