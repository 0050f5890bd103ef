#include "symshape/testing.hpp"

namespace symshape::unary_slicing {
namespace {

using testing::OpCase;

TEST(Slice, ClampsAndDecreases) {
  OpCase("pd_op.slice", {"float32[A, B]", "int64[1] = {1}", "int64[1] = {-1}"})
      .attr("axes", {1})
      .gives("float32[A, max(B - 2, 0)]")
      .needs_nothing()
      .cross_check();
  OpCase("pd_op.slice", {"int64[3] = {A, B, C}", "int64[1] = {-1}", "int64[1] = {2147483647}"})
      .attr("axes", {0})
      .attr("decrease_axis", {0})
      .gives("int64[] = {C}");
  OpCase pick("pd_op.slice", {"float32[A, B]", "int64[1] = {2}", "int64[1] = {3}"});
  pick.attr("axes", {0}).attr("decrease_axis", {0}).attr("infer_flags", {1}).gives("float32[B]").needs_only("A >= 3");
  pick.attr("infer_flags", {-1}).gives("float32[B]").needs_only("A >= 3");
  pick.attr("axes", {0, 1}).fails("for each axis");
}

TEST(StridedSlice, StepsAsPythonDoes) {
  OpCase("pd_op.strided_slice",
         {"float32[A, B]", "int64[2] = {1, 2147483647}", "int64[2] = {2147483647, -2147483648}", "int64[2] = {2, -2}"})
      .attr("axes", {0, 1})
      .gives("float32[A // 2, (B + 1) // 2]")
      .needs_nothing()
      .cross_check();
  OpCase("pd_op.strided_slice", {"float32[A]", "int64[1] = {-9}", "int64[1] = {-2147483647}", "int64[1] = {-1}"})
      .attr("axes", {0})
      .gives("float32[max(A - 8, 0)]");
}

TEST(Crop, StaysWithinTheInput) {
  OpCase("pd_op.crop", {"float32[A, B]", "int64[2] = {2, 3}", "int64[2] = {0, 1}"})
      .gives("float32[2, 3]")
      .needs_only("A >= 2 and B >= 4")
      .cross_check();
  OpCase("pd_op.crop", {"float32[A]", "int64[1] = {-1}", "int64[1] = {2}"})
      .gives("float32[A - 2]")
      .needs_only("A >= 2");
  OpCase("pd_op.crop", {"float32[1, B]", "int64[2] = {-1, 2}", "int64[2] = {1, 1}"}).needs_only("B >= 3");
  OpCase("pd_op.view_slice", "float32[A, B]")
      .attr("begin_idx", 1)
      .attr("end_idx", 3)
      .gives("float32[2, B]")
      .needs_only("A >= 3")
      .cross_check();
}

TEST(SetValue, BroadcastsTheValueToTheSlice) {
  const auto assign = [](const char* x, const char* value) {
    return OpCase("pd_op.set_value_with_tensor", {x, value, "int64[1] = {1}", "int64[1] = {2}", "int64[1] = {1}"})
        .attr("axes", {0})
        .attr("decrease_axes", {0});
  };
  assign("float32[A, 1]", "float32[0]").in_doubt(true);
  assign("float32[A, B]", "float32[C, D]")
      .gives("float32[A, B]")
      .needs_only("C == 1 and (D == B or D == 1)")
      .cross_check();
  assign("float32[A, 3, 4]", "float32[3, 1, 4]").attr("none_axes", {2}).needs_nothing();
  assign("int64[3] = {A, B, C}", "int64[] = {N}").gives("int64[3] = {A, N, C}");
  OpCase("pd_op.set_value_", {"int64[3] = {A, B, C}", "int64[1] = {0}", "int64[1] = {3}", "int64[1] = {2}"})
      .attr("axes", {0})
      .attr("shape", {1})
      .attr("values", {-1.0})
      .gives("int64[3] = {-1, B, -1}")
      .cross_check();
}

TEST(Split, GivesTheRestToMinusOne) {
  OpCase("pd_op.split", {"float32[A, B]", "int64[2] = {2, -1}", "int32[1] = {-1}"})
      .gives("(float32[A, 2], float32[A, B - 2])")
      .needs_only("B >= 3")
      .cross_check();
  OpCase("pd_op.split", {"float32[A]", "int64[2] = {B, 3}", "int32[1] = {0}"}).needs_only("A == B + 3");
  OpCase("pd_op.split", {"float32[A]", "int64[2] = {A - 2, 2}", "int32[1] = {0}"}).needs_only("A >= 2");
  OpCase("pd_op.split", {"float32[A]", "int64[3] = {?, 2, ?}", "int32[1] = {0}"})
      .gives("(float32[?], float32[2], float32[?])");
  OpCase("pd_op.split", {"float32[0]", "int64[2] = {1, 1}", "int32[1] = {0}"}).gives("(float32[0], float32[0])");
  OpCase("pd_op.split", {"float32[A, B]", "int64[2] = {1, 1}", "int32[1]"}).gives("(float32[...], float32[...])");
}

TEST(SplitWithNum, NeedsEqualPieces) {
  OpCase("pd_op.split_with_num", {"float32[A]", "int32[1] = {0}"})
      .attr("num", 2)
      .gives("(float32[A // 2], float32[A // 2])")
      .needs_only("A % 2 == 0")
      .cross_check();
}

TEST(Unbind, GivesAnItemForEachPlace) {
  OpCase("pd_op.unbind", "int64[2, 2] = {A, B, C, D}").attr("axis", 1).gives("(int64[2] = {A, C}, int64[2] = {B, D})");
  OpCase("pd_op.unbind", "float32[A, B]").attr("axis", 0).gives("A x float32[B]");
  OpCase("pd_op.unstack", "float32[A, B]")
      .attr("axis", -1)
      .attr("num", 2)
      .gives("(float32[A], float32[A])")
      .needs_only("B == 2")
      .cross_check();
}

}  // namespace
}  // namespace symshape::unary_slicing
