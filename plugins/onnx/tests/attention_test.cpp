#include "symshape/testing.hpp"

namespace symshape::onnx_attention {
namespace {

using testing::OpCase;

TEST(Attention, SharesKeyHeadsAmongQueryHeads) {
  OpCase attention("ai.onnx.Attention", {"float32[B, H, S, D]", "float32[C, 2, T, 8]", "float16[B, G, U, V]"});
  attention.gives({"float32[B, H, S, V]", "float32[B, 2, T, 8]", "float16[B, 2, T, V]", "float32[B, H, S, T]"})
      .needs_only("B == C and H % 2 == 0 and D == 8 and G == 2 and T == U")
      .cross_check();
  attention.attr("q_num_heads", 4).needs("H == 4");
}

TEST(Attention, SplitsMergedHeadsAndExtendsItsCaches) {
  OpCase("ai.onnx.Attention", {"float32[B, S, Q]", "float32[B, T, 16]", "float32[B, T, V]", "none",
                               "float32[C, 2, P, 8]", "float32[B, 2, R, 3]"})
      .attr("q_num_heads", 4)
      .attr("kv_num_heads", 2)
      .dim("T=0..")
      .gives({"float32[B, S, 12]", "float32[B, 2, P + T, 8]", "float32[B, 2, P + T, 3]"})
      .needs_only("Q == 32 and V == 6 and C == B and P == R and T >= 1");
  OpCase("ai.onnx.Attention",
         {"float32[B, 2, S, 8]", "float32[B, 2, T, 8]", "float32[B, 2, T, 8]", "none", "float32[B, 2, P, 8]"})
      .fails("together");
}

TEST(Attention, TakesLooserMasksInLaterOpsets) {
  OpCase attention("ai.onnx.Attention",
                   {"float32[B, 2, S, 8]", "float32[B, 2, T, 8]", "float32[B, 2, T, 8]", "bool[H, R, C]"});
  attention.version(23).needs_only("H <= 2 and (R == S or R == 1) and C == T").in_doubt(false);
  attention.version(24).needs_only("H <= 2 and (R == S or R == 1) and C <= T").in_doubt(true);
  attention.assume("C == T").in_doubt(false);
}

TEST(Attention, CountsTheKeysOfEachSequence) {
  OpCase("ai.onnx.Attention",
         {"float32[B, 2, S, 8]", "float32[B, 2, T, 8]", "float32[B, 2, T, 8]", "none", "none", "none", "int64[N]"})
      .needs_only("N == B");
}

TEST(FlexAttention, PassesItsScoresToSubgraphs) {
  const OpCase flex("ai.onnx.preview.FlexAttention",
                    {"float16[B, 4, S, 8]", "float16[B, 2, T, 8]", "float16[B, 2, U, V]"});
  OpCase(flex)
      .region("score_mod", "scores")
      .op("ai.onnx.MatMul", {"scores", "float32[K, K]"}, "mixed")
      .yields("mixed")
      .gives("float16[B, 4, S, V]")
      .needs_only("T == U and K == T");
  OpCase(flex).region("prob_mod", "probs").yields("float32[B, 3, S, T]").fails("keep the scores' shape");
}

TEST(LinearAttention, KeepsAStateForEachValueHead) {
  OpCase("ai.onnx.LinearAttention",
         {"float16[B, T, Q]", "float16[C, T, 6]", "float16[B, U, 10]", "float32[P, 2, 3, 5]"})
      .attr("q_num_heads", 4)
      .attr("kv_num_heads", 2)
      .gives({"float16[B, T, 20]", "float32[B, 2, 3, 5]", "float32[B, T, 2, 3, 5]"})
      .needs_only("Q == 12 and C == B and U == T and P == B")
      .cross_check();
}

TEST(LinearAttention, BroadcastsAKeyHeadSizeOf1) {
  const auto with_past = [](const char* past, const char* rule) {
    return OpCase("ai.onnx.LinearAttention", {"float32[B, T, 12]", "float32[B, T, K]", "float32[B, T, 10]", past})
        .attr("q_num_heads", 4)
        .attr("kv_num_heads", 2)
        .attr("update_rule", rule);
  };
  with_past("none", "linear").gives({"_", "float32[B, 2, 3, 5]"}).needs_only("K in (2, 6)");
  with_past("none", "delta").needs_only("K == 6");
  with_past("float32[B, 2, S, 5]", "gated")
      .gives({"_", "float32[B, 2, S, 5]"})
      .needs_only("(K == 6 and S == 3) or (K == 2 and S in (1, 3))");
  with_past("float32[B, 2, S, 5]", "gated_delta").needs_only("(K == 6 and S == 3) or (K == 2 and S == 1)");
}

TEST(LinearAttention, MayHaveMoreValueHeads) {
  OpCase attention("ai.onnx.LinearAttention", {"float32[B, T, 6]", "float32[B, T, 6]", "float32[B, T, 20]", "none",
                                               "float32[B, U, D]", "float32[C, T, E]"});
  attention.attr("q_num_heads", 2).attr("kv_num_heads", 2).attr("v_num_heads", 4);
  attention.gives({"float32[B, T, 20]", "float32[B, 4, 3, 5]"})
      .needs_only("U == T and C == B and D in (4, 12) and E in (1, 4)");
  attention.attr("v_num_heads", 5).fails("multiples of kv_num_heads");
}

TEST(LinearAttention, MayKeepAWindowOfStates) {
  OpCase("com.microsoft.LinearAttention", {"float32[B, T, 8]", "float32[B, T, K]", "float32[B, T, 24]"})
      .attr("q_num_heads", 2)
      .attr("kv_num_heads", 4)
      .attr("state_window", 3)
      .gives({"float32[B, T, 24]", "float32[3, B, 4, 4, 6]"})
      .needs_only("K in (4, 8, 16)");
}

}  // namespace
}  // namespace symshape::onnx_attention
