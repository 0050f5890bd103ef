#include "symshape/testing.hpp"

namespace symshape::multiary_attention {
namespace {

using testing::OpCase;

TEST(FlashAttention, TakesTheValuesHeadSize) {
  for (const char* op : {"pd_op.flash_attn", "pd_op.flashmask_attention"}) {
    OpCase(op, {"float16[B, S, H, D]", "float16[C, T, 2, 8]", "float16[B, U, 2, V]"})
        .gives({"float16[B, S, H, V]", "float16[...]", "float32[...]", "int64[2]"})
        .needs_only("B == C and D == 8 and T == U and H % 2 == 0")
        .cross_check();
  }
  OpCase("pd_op.flash_attn_unpadded", {"float16[S, 4, 8]", "float16[T, 2, 8]", "float16[U, 2, V]"})
      .gives("float16[S, 4, V]")
      .needs_only("T == U");
  OpCase("pd_op.memory_efficient_attention", {"float16[B, S, 2, 8]", "float16[B, T, 2, 8]", "float16[B, U, 2, V]"})
      .gives({"float16[B, S, 2, V]", "float32[...]", "int64[2]"})
      .needs_only("T == U");
}

TEST(FlashAttention, UnpacksGroupsOfQueryHeads) {
  OpCase("pd_op.flash_attn_qkvpacked", {"float16[B, S, G, H, D]"})
      .gives("float16[B, S, (G - 2) * H, D]")
      .needs_only("G >= 3")
      .cross_check();
  OpCase("pd_op.flash_attn_varlen_qkvpacked", {"float16[T, 3, H, D]"}).gives("float16[T, H, D]");
}

TEST(SparseAttention, HasOneScoreForEachColumn) {
  OpCase("pd_op.sparse_attention",
         {"float32[B, H, S, D]", "float32[B, H, S, D]", "float32[B, H, S, D]", "int32[B, H, S + 1]", "int32[B, H, Z]"})
      .gives({"float32[B, H, S, D]", "float32[B, H, Z]", "float32[B, H, Z]"});
}

TEST(MaskedMultiheadAttention, GivesTheQuerysPart) {
  OpCase("pd_op.masked_multihead_attention_", {"float16[B, 64]", "float16[P, B, 2, T, 8]"})
      .gives({"float16[B, 32]", "float16[2, B, 2, T, 8]", "none"})
      .needs_only("P == 2");
  OpCase("pd_op.masked_multihead_attention_", {"float16[B, 56]", "float16[2, B, 2, T, 8]"}).fails("multiple");
  OpCase quantized("pd_op.masked_multihead_attention_", {"int32[B, 48]", "int8[2, B, 2, T, 8]"});
  quantized.attr("compute_dtype", "bf16").gives({"bfloat16[B, 16]", "_"});
  quantized.attr("compute_dtype", "default").outputs(2).fails("compute_dtype");
  quantized.attr("out_scale", 0.5).gives({"int8[B, 16]", "_"});
}

TEST(FusedAttention, ExtendsItsCache) {
  std::vector<std::string> results(18, "unknown");
  results.insert(results.end(), {"float32[2, B, 3, T + S, 4]", "float32[B, S, 12]"});
  OpCase("pd_op.fused_attention",
         {"float32[B, S, E]", "none", "none", "float32[3, 3, 4, 12]", "none", "float32[2, C, H, T, D]"})
      .gives(results)
      .needs_only("E == 12 and C == B and H == 3 and D == 4");
  OpCase("pd_op.fused_attention", {"float32[B, S, E]", "none", "none", "float32[12, W]"})
      .attr("transpose_qkv_wb", 1)
      .attr("num_heads", 2)
      .outputs(20)
      .needs_only("E == 12 and W % 6 == 0");
}

TEST(FusedFeedforward, KeepsItsInputsShape) {
  OpCase("pd_op.fused_feedforward", {"float32[B, S, E]", "none", "none", "float32[12, F]"})
      .gives({"float32[B, S, 12]", "unknown"})
      .needs_only("E == 12");
}

TEST(FlashAttnV3, AlsoGivesEachRowsDenominator) {
  OpCase("pd_op.flash_attn_v3", {"float16[B, S, 4, 8]", "float16[B, T, 2, 8]", "float16[B, T, 2, 16]"})
      .gives({"float16[B, S, 4, 16]", "float32[B, 4, S]"})
      .cross_check();
}

TEST(FusedRotary, KeepsItsOperandsShapes) {
  OpCase("pd_op.fused_rotary_position_embedding",
         {"float16[B, S, 4, D]", "float16[B, T, 2, D]", "none", "float16[1, S, 1, D]", "float16[1, S, 1, D]"})
      .gives({"float16[B, S, 4, D]", "float16[B, T, 2, D]", "none"})
      .needs_only("S == T and D % 2 == 0")
      .in_doubt(false)
      .cross_check();
  OpCase("pd_op.fused_rotary_position_embedding",
         {"float16[B, S, 4, 8]", "none", "none", "float16[R, 8]", "float16[R, 8]"})
      .in_doubt(true);
}

}  // namespace
}  // namespace symshape::multiary_attention
