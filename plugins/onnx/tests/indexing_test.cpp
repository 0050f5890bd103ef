#include "symshape/testing.hpp"

namespace symshape::onnx_indexing {
namespace {

using testing::OpCase;

TEST(OnnxGather, ReplacesAnAxis) {
  OpCase("ai.onnx.Gather", {"float32[A, B, C]", "int64[M, N]"})
      .attr("axis", -2)
      .gives("float32[A, M, N, C]")
      .needs_nothing()
      .cross_check();
  OpCase("ai.onnx.Gather", {"int64[3] = {N, 3, H}", "int64[] = {-1}"}).gives("int64[] = {H}");
  OpCase("ai.onnx.Gather", {"int64[3] = {N, 3, H}", "int64[2] = {1, 0}"}).gives("int64[2] = {3, N}");
}

TEST(OnnxGather, NeedsKnownIndicesInRange) {
  OpCase("ai.onnx.Gather", {"float32[A]", "int64[3] = {2, -5, 0}"}).needs_only("A >= 5").cross_check();
  OpCase("ai.onnx.Gather", {"float32[512]", "int64[] = {S - 1}"}).needs_only("S <= 512");
  OpCase("ai.onnx.Gather", {"float32[A]", "int64[N]"}).dim("A=0..").dim("N=0..").needs_only("N == 0 or A >= 1");
  OpCase("ai.onnx.Gather", {"float32[3]", "int64[] = {3}"}).fails("within its axis");
}

TEST(OnnxGatherElements, HasTheIndicesShape) {
  OpCase("ai.onnx.GatherElements", {"float32[A, B]", "int64[M, N]"})
      .attr("axis", 1)
      .gives("float32[M, N]")
      .needs_only("M <= A")
      .cross_check();
  OpCase("ai.onnx.GatherElements", {"int64[2, 2] = {A, B, C, D}", "int64[1, 2] = {1, 0}"})
      .gives("int64[1, 2] = {C, B}");
}

TEST(OnnxGatherNd, PicksByTuples) {
  OpCase("ai.onnx.GatherND", {"float32[A, B, C]", "int64[N, 2]"}).gives("float32[N, C]").needs_nothing().cross_check();
  OpCase("ai.onnx.GatherND", {"float32[A, B, C]", "int64[N, 1]"})
      .attr("batch_dims", 1)
      .gives("float32[N, C]")
      .needs_only("N % A == 0");
  OpCase("com.microsoft.GatherND", {"int64[2, 2] = {A, B, C, D}", "int64[1, 2] = {-1, 0}"}).gives("int64[1] = {C}");
  OpCase("ai.onnx.GatherND", {"float32[A, B]", "int64[2] = {1, 3}"}).needs_only("A >= 2 and B >= 4");
  OpCase("ai.onnx.GatherND", {"float32[A]", "int64[N, 2]"}).fails("longer than the rank");
}

TEST(OnnxScatterElements, KeepsTheShape) {
  OpCase("ai.onnx.ScatterElements", {"float32[A, B]", "int64[M, N]", "float32[P, Q]"})
      .gives("float32[A, B]")
      .needs_only("M == P and N == Q and N <= B")
      .cross_check();
  OpCase("ai.onnx.Scatter", {"int64[2] = {A, B}", "int64[1] = {-1}", "int64[1] = {C}"}).gives("int64[2] = {A, C}");
  OpCase("ai.onnx.ScatterElements", {"int64[2] = {A, B}", "int64[1] = {0}", "int64[1] = {C}"})
      .attr("reduction", "add")
      .gives("int64[2] = {?, ?}");
}

TEST(OnnxScatterNd, NeedsASliceForEachTuple) {
  OpCase("ai.onnx.ScatterND", {"float32[A, B]", "int64[N, K]", "float32[M, C]"})
      .gives("float32[A, B]")
      .needs_only("K == 1 and N == M and B == C")
      .cross_check();
  OpCase("ai.onnx.ScatterND", {"int64[3] = {A, B, C}", "int64[1, 1] = {1}", "int64[1] = {7}"})
      .gives("int64[3] = {A, 7, C}");
  OpCase("ai.onnx.ScatterND", {"int64[2] = {A, B}", "int64[2, 1] = {1, 1}", "int64[2] = {7, 8}"})
      .gives("int64[2] = {A, ?}");
  OpCase("ai.onnx.ScatterND", {"int64[2] = {A, B}", "int64[1, 1]", "int64[1] = {7}"}).gives("int64[2] = {?, ?}");
}

TEST(OnnxTensorScatter, FitsTheUpdateIntoTheCache) {
  OpCase("ai.onnx.TensorScatter", {"float32[B, L, D]", "float32[C, S, E]", "int64[F]"})
      .gives("float32[B, L, D]")
      .needs_only("B == C and D == E and S <= L and F == B")
      .cross_check();
  OpCase linear("ai.onnx.TensorScatter", {"float32[1, L, 4]", "float32[1, S, 4]", "int64[1] = {3}"});
  linear.needs_only("S + 3 <= L");
  linear.attr("mode", "circular").needs_only("S <= L");
  linear.attr("axis", 0).fails("batch axis");
}

TEST(OnnxReverseSequence, NeedsALengthForEachBatch) {
  OpCase("ai.onnx.ReverseSequence", {"float32[T, B]", "int64[2] = {1, 3}"})
      .gives("float32[T, B]")
      .needs_only("B == 2 and T >= 3")
      .cross_check();
  OpCase("ai.onnx.ReverseSequence", {"float32[T, B]", "int64[B]"}).attr("batch_axis", 0).fails("must be 0 and 1");
}

TEST(OnnxOneHot, InsertsTheDepth) {
  OpCase("ai.onnx.OneHot", {"int64[A, B]", "int64[] = {D - 1}", "float16[2]"})
      .attr("axis", 1)
      .gives("float16[A, D - 1, B]")
      .needs_only("D >= 2")
      .cross_check();
  OpCase("ai.onnx.OneHot", {"int64[A]", "float32[] = {2.5}", "int32[2]"}).gives("int32[A, 2]");
  OpCase("ai.onnx.OneHot", {"int64[A]", "int64[] = {3}", "int32[3]"}).fails("an off value and an on value");
}

TEST(OnnxEmbeddings, AppendTheWidth) {
  OpCase("com.microsoft.GatherPacked", {"uint8[V, 18]", "int64[B, S]"})
      .attr("K", 32)
      .gives("bfloat16[B, S, 32]")
      .cross_check();
  OpCase("com.microsoft.TorchEmbedding", {"float32[V, D]", "int64[B, S]"}).gives("float32[B, S, D]").cross_check();
}

}  // namespace
}  // namespace symshape::onnx_indexing
