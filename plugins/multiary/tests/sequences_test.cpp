#include "symshape/testing.hpp"

namespace symshape::multiary_sequences_test {
namespace {

using testing::OpCase;

TEST(Sequences, AreMaskedPooledAndMatched) {
  OpCase("pd_op.sequence_mask", {"int64[N]", "int32[1] = {T}"})
      .attr("out_dtype", "bool")
      .gives("bool[N, T]")
      .cross_check();
  OpCase("pd_op.sequence_mask", {"int64[N]", "int32[1] = {-1}"}).attr("out_dtype", "bool").gives("bool[N, k]");
  OpCase("pd_op.sequence_pool", "float32[T, C]").attr("pooltype", "MAX").gives({"float32[k, C]", "int32[k, C]"});
  OpCase("pd_op.sequence_conv", {"float32[T, C]", "none", "float32[R, D]"})
      .attr("context_length", 3)
      .gives("float32[T, D]")
      .needs_only("R == 3*C")
      .cross_check()
      .attr("context_stride", 2)
      .fails("context_stride must be 1");
  OpCase("pd_op.match_matrix_tensor", {"float32[T, A]", "float32[U, B]", "float32[2, D, 4]"})
      .attr("dim_t", 3)
      .gives({"float32[k, 1]", "float32[j, 1]"})
      .needs_only("A == 2 and D == 3 and B == 4");
  OpCase("pd_op.pyramid_hash", {"int32[T, 1]", "float32[R, 1]"})
      .attr("num_emb", 8)
      .attr("rand_len", 4)
      .attr("space_len", 6)
      .gives({"float32[k, 8]", "int32[...]", "float32[T, 1]"})
      .needs_only("R == 10")
      .attr("rand_len", 3)
      .fails("a multiple of rand_len");
}

TEST(Decoding, FindsPaths) {
  OpCase("pd_op.crf_decoding", {"float32[B, T, C]", "float32[R, D]", "int64[B, U]", "int64[B]"})
      .gives("int64[B, T]")
      .needs_only("R == D + 2 and C == D")
      .cross_check();
  OpCase("pd_op.crf_decoding", {"float32[T, 3]", "float32[5, 3]"}).gives("int64[T, 1]");
  OpCase("pd_op.viterbi_decode", {"float32[B, T, C]", "float32[D, D]", "int64[N]"})
      .gives({"float32[B]", "int64[B, k]"})
      .bounds("k", "0", "T")
      .needs_only("N == B and C == D");
  OpCase("pd_op.ctc_align", {"int32[B, T]", "int32[B, 1]"}).gives({"int32[B, T]", "int32[B, 1]"});
  OpCase("pd_op.ctc_align", "int32[T, 1]").gives("int32[k, 1]").bounds("k", "1", "T");
  OpCase("pd_op.gather_tree", {"int64[T, B, 4]", "int64[T, B, K]"}).gives("int64[T, B, 4]").needs_only("K == 4");
  OpCase("pd_op.top_p_sampling", {"float32[B, V]", "float32[N, 1]"})
      .attr("k", 5)
      .gives({"float32[B, 1]", "int64[B, 1]", "float32[B, 5]", "int64[B, 5]"})
      .needs_only("N == B");
}

TEST(Metrics, CompareWithLabels) {
  OpCase("pd_op.accuracy", {"float32[N, K]", "int64[N, K]", "int64[M, C]"})
      .gives({"float32[]", "int32[]", "int32[]"})
      .needs_only("M == N and C == 1")
      .cross_check();
  OpCase("pd_op.auc", {"float32[N, C]", "int64[M, 1]", "int64[S]", "int64[S]"})
      .attr("num_thresholds", 15)
      .attr("slide_steps", 0)
      .gives({"float64[]", "int64[1, 16]", "int64[1, 16]"})
      .needs_only("M == N and C <= 2")
      .attr("slide_steps", 1)
      .gives({"float64[]", "int64[33]", "int64[33]"});
  OpCase("pd_op.chunk_eval", {"int64[B, T]", "int64[B, U]", "int64[B]"})
      .gives({"float32[1]", "float32[1]", "float32[1]", "int64[1]", "int64[1]", "int64[1]"})
      .needs_only("T == U");
  OpCase("pd_op.edit_distance", {"int64[B, T]", "int64[N, U]", "int64[M]", "int64[L]"})
      .gives({"int64[1]", "float32[B, 1]"})
      .needs_only("B == N and B == M and B == L");
  OpCase("pd_op.edit_distance", {"int64[T, C]", "int64[U, 1]"})
      .gives({"int64[1]", "float32[k, 1]"})
      .needs_only("C == 1");
}

TEST(Training, Bookkeeping) {
  const char* tensors = "(float32[A, B], float32[C])";
  OpCase("pd_op.check_finite_and_unscale_", {tensors, "float32[1]"}).gives({tensors, "bool[1]"}).cross_check();
  OpCase("pd_op.update_loss_scaling_", {tensors, "bool[1]", "float32[1]", "int32[1]", "int32[1]"})
      .gives({tensors, "float32[1]", "int32[1]", "int32[1]"});
  OpCase("pd_op.check_numerics", "float16[N]").gives({"int64[3]", "float32[3]"});
  OpCase("pd_op.accuracy_check", {"float32[N]", "float32[N]"}).gives("bool[N]");
  OpCase("pd_op.coalesce_tensor", tensors)
      .attr("dtype", "float32")
      .gives({tensors, "float32[k]"})
      .bounds("k", "A*B + C", "")
      .attr("use_align", 0)
      .gives({tensors, "float32[A*B + C]"});
  OpCase("pd_op.ap_trivial_fusion_begin", tensors).gives("bool[]");
  OpCase("pd_op.ap_facade", tensors).attr("num_outputs", 2).gives("(unknown[...], unknown[...])");
}

}  // namespace
}  // namespace symshape::multiary_sequences_test
