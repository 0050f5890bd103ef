#include "symshape/testing.hpp"

namespace symshape::onnx_linalg {
namespace {

using testing::OpCase;

TEST(MatMul, FollowsNumPy) {
  OpCase("ai.onnx.MatMul", {"float32[A, M, K]", "float32[B, C, L, N]"})
      .gives("float32[B, broadcast(A, C), M, N]")
      .needs_only("K == L and broadcastable(A, C)")
      .cross_check();
  OpCase("ai.onnx.MatMul", {"int64[K]", "int64[L]"}).gives("int64[]").needs_only("K == L");
  OpCase("ai.onnx.MatMul", {"float32[M, K]", "float32[...]"}).gives("float32[...]");
}

TEST(Gemm, TransposesAndBroadcastsItsAddend) {
  for (const char* op : {"ai.onnx.Gemm", "com.microsoft.FusedGemm"}) {
    OpCase(op, {"float32[K, M]", "float32[N, L]", "float32[C]"})
        .version(13)
        .attr("transA", 1)
        .attr("transB", 1)
        .gives("float32[M, N]")
        .needs_only("K == L and (C == N or C == 1)")
        .cross_check();
  }
  OpCase("com.microsoft.GemmFloat8", {"float8_e4m3fn[M, K]", "float8_e4m3fn[K, N]"})
      .attr("dtype", 10)
      .gives("float16[M, N]");
}

TEST(Gemm, TakesAnyRankFromOpset29) {
  OpCase gemm("ai.onnx.Gemm", {"float32[B, M, K]", "float32[K, N]"});
  gemm.version(29).gives("float32[B, M, N]");
  gemm.version(28).fails("must have rank 2");
}

TEST(GemmFastGelu, HasABiasForEachColumn) {
  OpCase("com.microsoft.GemmFastGelu", {"float16[B, S, K]", "float16[L, N]", "float16[C]"})
      .gives("float16[B, S, N]")
      .needs_only("K == L and C == N");
}

TEST(FusedMatMul, TransposesBatchesAndMatrices) {
  OpCase("com.microsoft.FusedMatMul", {"float32[K, A, B, M]", "float32[L, A, B, N]"})
      .attr("transBatchA", 1)
      .attr("transBatchB", 1)
      .attr("transA", 1)
      .gives("float32[A, B, M, N]")
      .needs_only("K == L")
      .cross_check();
  OpCase("com.microsoft.FusedMatMulActivation", {"float32[M, B, K]", "float32[K, N]"})
      .attr("transBatchA", 1)
      .fails("one rank");
  OpCase("com.microsoft.TransposeMatMul", {"float32[M, K]", "float32[N, K]"}).attr("transB", 1).gives("float32[M, N]");
}

TEST(GroupedMatMul, GivesOneRowForEachSelection) {
  OpCase("ai.onnx.GroupedMatMul", {"float32[M, K]", "float32[G, N, L]", "int64[R, S]", "float32[H, N]"})
      .attr("transB", 1)
      .gives("float32[M, S, N]")
      .needs_only("K == L and R == M and H == G")
      .cross_check();
}

TEST(Einsum, BroadcastsAcrossOperandsButNotWithinADiagonal) {
  OpCase("ai.onnx.Einsum", {"float32[A, M, K]", "float32[B, L, N]"})
      .attr("equation", "...ij, ...jk -> i...k")
      .gives("float32[M, broadcast(A, B), N]")
      .needs_only("broadcastable(A, B) and broadcastable(K, L)")
      .cross_check();
  OpCase("ai.onnx.Einsum", {"float32[M, N]"}).attr("equation", "ii->i").gives("float32[M]").needs_only("M == N");
}

TEST(Einsum, SortsTheLabelsOfAnImplicitResult) {
  OpCase("ai.onnx.Einsum", {"float32[A, B, C, D]", "float32[D]", "float32[]"})
      .attr("equation", "b...Cd,d,")
      .gives("float32[B, C, A]");
}

TEST(Einsum, KnowsRanksFromTheEquation) {
  OpCase("ai.onnx.Einsum", {"float32[...]", "float32[K, N]"}).attr("equation", "ij,jk").gives("float32[?, N]");
}

TEST(Einsum, RejectsBadEquations) {
  OpCase einsum("ai.onnx.Einsum", {"float32[M, N]"});
  einsum.attr("equation", "ij,jk").fails("one term for each operand");
  einsum.attr("equation", "ijk").fails("must have rank 3");
  einsum.attr("equation", "ij->k").fails("one of an operand");
  einsum.attr("equation", "ij->ii").fails("repeat");
  for (const char* equation : {"i1", "...i...", "i.", "ij->i->j", "i\xff"}) {
    einsum.attr("equation", equation).fails("must be letters");
  }
}

TEST(MatrixFunctions, CheckTheirOperands) {
  OpCase("ai.onnx.Det", {"float32[B, M, N]"}).gives("float32[B]").needs_only("M == N");
  OpCase("com.microsoft.Inverse", {"float32[B, M, N]"}).gives("float32[B, M, N]").needs_nothing();
  OpCase("com.microsoft.Inverse", {"float32[N]"}).fails("must be matrices");
  OpCase("com.microsoft.CDist", {"float32[M, K]", "float32[N, L]"}).gives("float32[M, N]").needs_only("K == L");
}

}  // namespace
}  // namespace symshape::onnx_linalg
