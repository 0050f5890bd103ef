#include "symshape/testing.hpp"

namespace symshape::binary_quantization {
namespace {

using testing::OpCase;

TEST(Dequantize, TakesTheDtypeOfItsScale) {
  for (const char* op : {"pd_op.dequantize_abs_max", "pd_op.dequantize_log", "pd_op.fake_dequantize_max_abs"}) {
    OpCase(op, {"int8[N, M]", "float32[1]"}).gives("float32[N, M]");
  }
}

TEST(WeightDequantize, UnpacksAndTransposes) {
  OpCase("pd_op.weight_dequantize", {"int8[N, K]", "float16[S]"}).gives("float16[K, N]").needs_only("S == N");
  OpCase("pd_op.weight_dequantize", {"int8[N, K]", "float32[N]"}).attr("out_dtype", "float16").gives("float16[K, N]");
  OpCase("pd_op.weight_dequantize", {"int8[N, 100]", "float16[G, S]"})
      .attr("algo", "weight_only_int4")
      .attr("group_size", 64)
      .gives("float16[100, 2*N]")
      .needs_only("S == 2*N and G == 2");
}

TEST(ApplyPerChannelScale, NeedsAScaleForEachColumn) {
  OpCase("pd_op.apply_per_channel_scale", {"float16[N, K]", "float16[S]"}).gives("float16[N, K]").needs_only("S == K");
}

}  // namespace
}  // namespace symshape::binary_quantization
