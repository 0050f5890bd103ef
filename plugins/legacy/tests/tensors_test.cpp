#include "symshape/testing.hpp"

namespace symshape::legacy_tensors {
namespace {

using testing::OpCase;

TEST(Matmul, DoesNotBroadcastBatches) {
  OpCase("pd_legacy.matmul", {"float32[A, B, M, K]", "float32[C, N, L]"})
      .attr("transpose_Y", true)
      .gives("float32[A, B, M, N]")
      .needs_only("K == L and A*B == C")
      .cross_check();
  OpCase("pd_legacy.matmul", {"float32[K]", "float32[B, K, N]"}).gives("float32[B, N]");
  OpCase("pd_legacy.matmul", {"float32[3]", "float32[4]"})
      .attr("transpose_X", true)
      .attr("transpose_Y", true)
      .gives("float32[3, 4]");
}

TEST(Fc, JoinsTheLastAxes) {
  OpCase("pd_legacy.fc", {"float32[N, C, 2]", "float32[8, M]", "float32[1, B]"})
      .gives("float32[N, M]")
      .needs_only("C == 4 and B == M")
      .cross_check();
}

TEST(Flatten, GivesAMatrix) {
  OpCase("pd_legacy.flatten", {"float32[A, B, C]"}).gives("float32[A, B*C]").attr("axis", 0).gives("float32[1, A*B*C]");
}

OpCase strided(const char* x, int start, int end, int step) {
  const auto bound = [](int number) { return "int64[1] = {" + std::to_string(number) + "}"; };
  OpCase slice("pd_legacy.strided_slice", {x, bound(start), bound(end), bound(step)});
  slice.attr("axes", {0}).attr("paddle_before_3", 1);
  return slice;
}

TEST(StridedSlice, ReadsBoundsAsPaddle2Does) {
  strided("int64[3] = {A, B, C}", 9, -1, -1).gives("int64[3] = {C, B, A}");
  strided("int64[3] = {A, B, C}", -1, -99, -1).gives("int64[2] = {C, B}");
  strided("float32[N]", 2, -1, 2).gives("float32[(N - 2) // 2]").needs_only("N >= 3").cross_check();
  strided("float32[N, 2]", 1, 2, 1).attr("decrease_axis", {0}).gives("float32[2]").needs_only("N >= 2");
  strided("int64[3] = {A, B, C}", -1, 0, 1)
      .attr("decrease_axis", {0})
      .attr("infer_flags", {-1})
      .gives("int64[1] = {C}");
  strided("float32[4]", 3, -1, -1).attr("paddle_before_3", 0).gives("float32[0]");
}

TEST(Borders, CropPadAndRepeat) {
  OpCase("pd_legacy.crop", {"float32[N, C]"}).attr("shape", {-1, 2}).gives("float32[N, 2]");
  OpCase("pd_legacy.crop", {"float32[N, C]", "float32[A, B]"}).gives("float32[A, B]");
  OpCase("pd_legacy.pad2d", {"float32[N, C, H, W]", "int64[4] = {1, 2, 3, 0}"})
      .attr("mode", "reflect")
      .gives("float32[N, C, H + 3, W + 3]")
      .needs_only("H > 2 and W > 3");
  OpCase("pd_legacy.expand_as", {"float32[2, C]", "float32[N, C]"}).gives("float32[N, C]").needs_only("N % 2 == 0");
}

TEST(PartialConcat, TakesTheSameColumnsOfEach) {
  OpCase("pd_legacy.partial_concat", {"(float32[N, C], float32[N, C])"})
      .attr("start_index", 1)
      .gives("float32[N, 2*C - 2]")
      .needs_only("C >= 2");
}

TEST(Indices, StandInAColumn) {
  OpCase("pd_legacy.lookup_table", {"int64[B, S, 1] from 0 to S - 1", "float32[512, D]"})
      .gives("float32[B, S, D]")
      .needs_only("S <= 512");
  OpCase("pd_legacy.one_hot", {"int64[B, C] = {0}", "int64[1] = {7}"}).gives("float32[B, 7]").needs_only("C == 1");
}

TEST(CrossEntropy, HasTheLabelsRank) {
  OpCase("pd_legacy.cross_entropy", {"float32[N, C]", "int64[M]"}).gives("float32[N]").needs_only("N == M");
  OpCase("pd_legacy.cross_entropy", {"float32[N, C]", "float32[N, D]"})
      .attr("soft_label", true)
      .gives("float32[N, 1]")
      .needs_only("C == D");
}

}  // namespace
}  // namespace symshape::legacy_tensors
