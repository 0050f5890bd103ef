#include "symshape/testing.hpp"

namespace symshape::unary_growing {
namespace {

using testing::OpCase;

TEST(Expand, WidensOnlyOnes) {
  OpCase("pd_op.expand", {"float32[A, B]", "int64[3] = {2, -1, C}"})
      .gives("float32[2, A, C]")
      .needs_only("B == C or B == 1")
      .cross_check();
  OpCase("pd_op.expand", {"float32[1]", "int64[1] = {C - 2}"}).gives("float32[1 if C == 1 else C - 2]");
  OpCase("pd_op.expand", {"float32[1]", "int64[1] = {C - 3}"}).needs_nothing().in_doubt(true);
  OpCase("pd_op.expand", {"float32[A, B]", "int64[1] = {2}"}).fails("at least the input's rank");
}

TEST(Tile, AlignsAtTheRight) {
  OpCase("pd_op.tile", {"float32[A, B]", "int64[1] = {C}"}).gives("float32[A, B*C]").cross_check();
  OpCase("pd_op.tile", {"float32[A]", "int64[2] = {2, 3}"}).gives("float32[2, 3*A]");
  OpCase("pd_op.tile", {"float32[A]", "int64[1] = {-1}"}).fails("must not be negative");
}

TEST(RepeatInterleave, RepeatsInPlace) {
  OpCase("pd_op.repeat_interleave", "float32[A, B]")
      .attr("axis", -1)
      .attr("repeats", 3)
      .gives("float32[A, 3*B]")
      .cross_check();
  OpCase("pd_op.repeat_interleave", "int64[2] = {A, B}")
      .attr("axis", 0)
      .attr("repeats", 2)
      .gives("int64[4] = {A, A, B, B}");
  OpCase("pd_op.repeat_interleave", "float32[A]").attr("axis", 0).attr("repeats", 0).fails("must be positive");
}

TEST(Pad, AddsToEachSide) {
  OpCase("pd_op.pad", {"float32[A, B]", "float32[1] = {0}"})
      .attr("paddings", {1, 2, 0, 3})
      .gives("float32[A + 3, B + 3]")
      .cross_check();
  OpCase("pd_op.pad", {"int64[1] = {A}", "float32[1] = {0}"}).attr("paddings", {1, 0}).gives("int64[2] = {0, A}");
  OpCase("pd_op.pad", {"float32[A]", "float32[1] = {0}"}).attr("paddings", {-1, 0}).fails("must not be negative");
}

TEST(Pad3d, PadsFromTheWidthBack) {
  OpCase pad("pd_op.pad3d", {"float32[N, A, B, C, D]", "int64[6] = {2, 1, 1, 0, 0, 0}"});
  pad.gives("float32[N, A, B, C + 1, D + 3]").needs_nothing().cross_check();
  pad.attr("data_format", "NDHWC")
      .attr("mode", "reflect")
      .gives("float32[N, A, B + 1, C + 3, D]")
      .needs_only("B >= 2 and C >= 3");
}

TEST(OneHot, AppendsTheClasses) {
  OpCase("pd_op.one_hot", {"int64[A, B]", "int32[] = {C}"}).gives("float32[A, B, C]").needs_nothing().cross_check();
  OpCase("pd_op.one_hot", {"int64[2] = {0, 3}", "int32[] = {C}"}).needs_only("C >= 4");
  OpCase("pd_op.one_hot", {"int64[1] = {-1}", "int32[] = {C}"}).fails("within its axis");
}

}  // namespace
}  // namespace symshape::unary_growing
