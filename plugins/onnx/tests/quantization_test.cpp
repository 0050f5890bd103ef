#include "symshape/testing.hpp"

namespace symshape::onnx_quantization {
namespace {

using testing::OpCase;

TEST(QuantizeLinear, TakesItsDtypeFromTheZeroPointOrAnAttribute) {
  OpCase("ai.onnx.QuantizeLinear", {"float32[N, C]", "float32[]"})
      .gives("uint8[N, C]")
      .attr("output_dtype", 22)
      .gives("int4[N, C]");
  OpCase("ai.onnx.QuantizeLinear", {"float32[N, C]", "float32[]", "int8[Z]"}).gives("int8[N, C]").needs_only("Z == 1");
  OpCase("ai.onnx.DynamicQuantizeLinear", {"float32[N, C]"}).gives({"uint8[N, C]", "float32[]", "uint8[]"});
}

TEST(DequantizeLinear, HasScalesForTheTensorAnAxisOrBlocks) {
  OpCase("ai.onnx.DequantizeLinear", {"int8[N, C]", "float16[S]", "int8[Z]"})
      .gives("float16[N, C]")
      .needs_only("Z == S and (S == 1 or S == C)")
      .cross_check();
  OpCase("ai.onnx.DequantizeLinear", {"int8[N]", "float32[S]"}).needs_only("S == 1");
  OpCase blocked("ai.onnx.DequantizeLinear", {"int4[N, C]", "float32[M, B]"});
  blocked.fails("without blocks");
  blocked.attr("block_size", 4).gives("float32[N, C]").needs_only("M == N and B == (C + 3) // 4");
}

TEST(DequantizePacked, NeedsWholeBlocks) {
  OpCase packed("ai.onnx.DequantizePacked", {"uint8[B]"});
  packed.attr("shape", {2, 32}).attr("format", "gguf:q4_0").gives("float32[2, 32]").needs_only("B == 36");
  packed.attr("format", "gguf:q4_k").fails("whole number of blocks");
}

TEST(Pack, CountsWords) {
  OpCase("ai.onnx.Pack", {"uint8[N, L]"}).attr("bits", 3).gives("uint8[N, (3*L + 7) // 8]").cross_check();
  OpCase grouped("ai.onnx.Pack", {"uint8[N, L]"});
  grouped.attr("radix", 3)
      .attr("group_size", 5)
      .attr("output_type", 12)
      .attr("axis", 0)
      .gives("uint32[(N + 19) // 20, L]");
  grouped.attr("group_size", 40).fails("63 bits");
  OpCase("ai.onnx.Unpack", {"uint8[N, B]", "int64[] = {K}"})
      .attr("bits", 4)
      .gives("uint8[N, K]")
      .needs_only("B == (K + 1) // 2");
}

TEST(GatherBlockQuantized, UnpacksBytes) {
  OpCase("com.microsoft.GatherBlockQuantized", {"uint8[V, 16]", "int64[N, L]", "float16[V, 1]"})
      .gives("float16[N, L, 32]");
  OpCase("com.microsoft.GatherBlockQuantized", {"int4[V, 16]", "int64[N, L]", "float32[V, 1]"})
      .gives("float32[N, L, 16]");
}

}  // namespace
}  // namespace symshape::onnx_quantization
