#include "symshape/testing.hpp"

namespace symshape::unary_releases {
namespace {

using testing::OpCase;

constexpr int kPaddle30 = 3'000'000;

TEST(EarlierReleases, RefuseAPoolThatLeavesNothing) {
  OpCase pool("pd_op.pool2d", {"float32[1, 1, H, 4]", "int64[2] = {3, 3}"});
  pool.attr("paddle_release", kPaddle30).gives("float32[1, 1, H - 2, 2]").needs_only("H >= 3");
}

TEST(EarlierReleases, RoundHalvesAwayFromZero) {
  OpCase round("pd_op.round", {"float32[3] = {0.5, 2.5, N}"});
  round.gives("float32[3] = {0, 2, N}").attr("paddle_release", kPaddle30).gives("float32[3] = {1, 3, N}");
}

TEST(EarlierReleases, GiveRanksInInt32) {
  OpCase("pd_op.matrix_rank", {"float32[B, M, N]"}).attr("paddle_release", kPaddle30).gives("int32[B]");
}

TEST(Paddle2, RefusesASliceThatEndsBeforeItStarts) {
  OpCase("pd_op.slice", {"float32[N]", "int64[1] = {2}", "int64[1] = {-2}"})
      .attr("axes", {0})
      .attr("paddle_before_3", 1)
      .needs_only("N >= 4")
      .cross_check();
}

TEST(Paddle2, AssignsDownThroughTheFirstElement) {
  OpCase("pd_op.set_value_with_tensor",
         {"int64[3] = {0}", "int64[3] = {A, B, C}", "int64[1] = {2}", "int64[1] = {-1}", "int64[1] = {-1}"})
      .attr("axes", {0})
      .attr("paddle_before_3", 1)
      .gives("int64[3] = {C, B, A}");
}

TEST(Paddle2, WidensSumsOnlyFromItsThirdRelease) {
  OpCase sum("pd_op.sum", {"int32[N]", "int64[0]"});
  sum.attr("paddle_before_3", 1).attr("paddle_release", 2'002'000).gives("int32[]");
  sum.attr("paddle_release", 2'003'000).gives("int64[]");
}

TEST(Paddle2, ScattersJustOneUpdateForEachIndex) {
  OpCase("pd_op.scatter", {"float32[4, 2]", "int64[N] = {0}", "float32[M, 2]"})
      .attr("paddle_before_3", 1)
      .needs_only("N == M");
}

}  // namespace
}  // namespace symshape::unary_releases
