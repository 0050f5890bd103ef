// The least and greatest of a tensor's elements, from the ops that make positions to those that look them up.
#include "symshape/testing.hpp"

namespace symshape::unary_extremes_test {
namespace {

using testing::GraphCase;
using testing::OpCase;

constexpr const char* kPositions = "int64[1, S] from 0 to S - 1";

TEST(PaddleExtremes, LimitAnArangeToItsEmbedding) {
  GraphCase graph;
  graph.op("pd_op.arange", {"int64[1] = {P}", "int64[1] = {P + S}", "int64[1] = {1}"}, "positions")
      .op("pd_op.embedding", {"positions", "float32[512, 8]"})
      .needs_only("P + S <= 512")
      .cross_check();
  graph.attr("padding_idx", 0).needs_nothing();
}

TEST(PaddleExtremes, LimitARunningSumOfOnes) {
  GraphCase graph;
  graph.value("ones", "int64[B, S] = {1}")
      .op("pd_op.cumsum", {"ones", "int32[1] = {-1}"}, "counts")
      .op("pd_op.subtract", {"counts", "ones"}, "positions")
      .op("pd_op.embedding", {"positions", "float32[512, 8]"})
      .needs_only("S <= 512");
  OpCase("pd_op.cumsum", {"int64[B, S] = {1}", "int32[1] = {0}"}).attr("flatten", 1).gives("int64[B*S] from 1 to B*S");
}

TEST(PaddleExtremes, ComeFromASliceOfEvenlySpacedConstants) {
  OpCase("pd_op.slice", {"int64[4] = {0, 1, 2, 3}", "int64[1] = {0}", "int64[1] = {S}"})
      .attr("axes", {0})
      .gives("int64[_] from 0 to min(S, 4) - 1")
      .cross_check();
}

TEST(PaddleExtremes, SurviveOpsThatKeepEveryElement) {
  const auto keeps = [](GraphCase op, const std::string& type) { op.gives(type + " from 0 to S - 1"); };
  keeps(OpCase("pd_op.assign", kPositions), "int64[1, S]");
  keeps(OpCase("pd_op.cast", kPositions).attr("dtype", "int32"), "int32[1, S]");
  keeps(OpCase("pd_op.reshape", {kPositions, "int64[1] = {-1}"}), "int64[S]");
  keeps(OpCase("pd_op.view_shape", kPositions).attr("dims", {-1}), "int64[S]");
  keeps(OpCase("pd_op.flatten", kPositions).attr("start_axis", 0).attr("stop_axis", 1), "int64[S]");
  keeps(OpCase("pd_op.squeeze", {kPositions, "int64[1] = {0}"}), "int64[S]");
  keeps(OpCase("pd_op.unsqueeze", {kPositions, "int64[1] = {0}"}), "int64[1, 1, S]");
  keeps(OpCase("pd_op.transpose", kPositions).attr("perm", {1, 0}), "int64[S, 1]");
  keeps(OpCase("pd_op.expand", {kPositions, "int64[2] = {B, -1}"}), "int64[B, S]");
  keeps(OpCase("pd_op.tile", {kPositions, "int64[2] = {B, 1}"}), "int64[B, S]");
}

TEST(PaddleExtremes, AreScaled) {
  OpCase scale("pd_op.scale", {kPositions, "float32[1] = {-2}"});
  scale.attr("bias", 3.0).gives("int64[1, S] from 5 - 2*S to 3");
  scale.attr("bias_after_scale", 0).gives("int64[1, S] from -2*S - 4 to -6");
  OpCase("pd_op.scale", {kPositions, "float32[1]"}).gives("int64[1, S] from ? to ?");
}

TEST(PaddleExtremes, MustLieOnTheAxisThatTheyIndex) {
  const char* positions = "int64[S] from 0 to S - 1";
  OpCase("pd_op.gather", {"float32[T, 8]", positions}).needs_only("S <= T");
  OpCase("pd_op.index_select", {"float32[T, 8]", positions}).needs_only("S <= T");
  OpCase("pd_op.gather", {"float32[T, 8]", "int64[S] from P to P + S - 1"})
      .dim("S=0..")
      .needs_only("S == 0 or P + S <= T");
  OpCase("pd_op.max", {positions, "int64[0]"}).gives("int64[] = {S - 1}");
}

}  // namespace
}  // namespace symshape::unary_extremes_test
