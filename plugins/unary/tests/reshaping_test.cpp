#include "symshape/testing.hpp"

namespace symshape::unary_reshaping {
namespace {

using testing::OpCase;

OpCase paddle_reshape(const char* input, const char* target) { return OpCase("pd_op.reshape", {input, target}); }

TEST(Reshape, CopiesZerosAndInfersMinusOne) {
  paddle_reshape("float32[A, B, C]", "int64[4] = {0, 0, 4, -1}")
      .gives("float32[A, B, 4, C // 4]")
      .needs_only("C % 4 == 0")
      .cross_check();
  paddle_reshape("float32[A, B]", "(int64[] = {B}, int64[] = {A})").gives("float32[B, A]").needs_nothing();
  paddle_reshape("float32[A, B]", "int64[1] = {6}").needs_only("A*B == 6");
  OpCase("pd_op.view_shape", "float32[A, 4]").attr("dims", {-1, 2}).gives("float32[2*A, 2]");
}

TEST(Reshape, TakesZerosLiterallyForAnEmptyInput) {
  paddle_reshape("float32[2, 0]", "int64[2] = {0, -1}").gives("float32[0, 2]");
  paddle_reshape("float32[2, 0, 3]", "int64[3] = {2, -1, 3}").gives("float32[2, 0, 3]");
  paddle_reshape("float32[0, 2]", "int64[3] = {3, 3, 0}").gives("float32[3, 3, 0]");
  paddle_reshape("float32[K, 6]", "int64[3] = {0, 2, -1}")
      .dim("K=0..")
      .gives("float32[K, 2, 3]")
      .needs_nothing()
      .cross_check();
  paddle_reshape("float32[N, K]", "int64[2] = {0, -1}")
      .dim("K=0..")
      .gives("float32[0 if K == 0 else N, N if K == 0 else K]")
      .cross_check();
  paddle_reshape("float32[0, 2]", "int64[3] = {0, 0, -1}").fails("more sizes of 0");
}

TEST(Flatten, MergesARangeOfAxes) {
  OpCase("pd_op.flatten", "float32[A, B, C, D]")
      .attr("start_axis", 1)
      .attr("stop_axis", -2)
      .gives("float32[A, B*C, D]")
      .cross_check();
  OpCase("pd_op.flatten_", "int64[] = {N}").attr("start_axis", 0).attr("stop_axis", -1).gives("int64[1] = {N}");
  OpCase("pd_op.flatten", "float32[A, B]").attr("start_axis", 1).attr("stop_axis", 0).fails("must not come after");
}

TEST(Squeeze, KeepsANamedAxisThatIsNotOne) {
  OpCase("pd_op.squeeze", {"float32[A, 1, 4]", "int64[2] = {1, 2}"}).gives("float32[A, 4]").cross_check();
  OpCase("pd_op.squeeze", {"float32[A + 1, 1]", "int64[0]"}).gives("float32[A + 1]");
  OpCase("pd_op.squeeze", {"float32[A, 1]", "int64[1] = {0}"}).gives("float32[...]").needs_nothing();
  OpCase("pd_op.squeeze", {"float32[]", "int64[1] = {-1}"}).gives("float32[]");
}

TEST(Unsqueeze, InsertsOneAxisAfterAnother) {
  OpCase("pd_op.unsqueeze", {"float32[A, B]", "int64[2] = {2, 0}"}).gives("float32[1, A, B, 1]").cross_check();
  OpCase("pd_op.unsqueeze", {"float32[A]", "int64[1] = {2}"}).fails("out of range");
}

TEST(Transpose, PermutesSizes) {
  for (const char* name : {"pd_op.transpose", "pd_op.transpose_", "pd_op.trans_layout"}) {
    OpCase(name, "float32[A, B, C]").attr("perm", {-1, 0, 1}).gives("float32[C, A, B]").cross_check();
  }
}

TEST(Views, ReinterpretMemory) {
  OpCase("pd_op.view_dtype", "float32[A, B]").attr("dtype", "uint8").gives("uint8[A, 4*B]").needs_nothing();
  OpCase("pd_op.view_dtype", "float32[A, B]")
      .attr("dtype", "float64")
      .gives("float64[A, B // 2]")
      .needs_only("B % 2 == 0")
      .cross_check();
  OpCase("pd_op.as_strided", "float32[A]").attr("dims", {2, 3}).attr("stride", {3, 1}).gives("float32[2, 3]");
  OpCase("pd_op.as_strided", "float32[A]").attr("dims", {2, 3}).attr("stride", {1}).fails("one stride for each");
}

}  // namespace
}  // namespace symshape::unary_reshaping
