#include "symshape/testing.hpp"

namespace symshape::multiary_gradients {
namespace {

using testing::OpCase;

TEST(MovementGradients, HaveTheirOperandsShapes) {
  OpCase("pd_op.slice_grad", {"float32[A, B]", "float32[A, 1]"}).gives("float32[A, B]");
  OpCase("pd_op.expand_grad", {"int64[1] = {A}", "int64[B]"}).gives("int64[1] = {?}");
  OpCase("pd_op.embedding_grad", {"int64[S]", "float32[V, D]", "float32[S, D]"}).gives("float32[V, D]");
  OpCase("pd_op.scatter_grad", {"int64[N]", "float32[N, B]", "float32[A, B]"})
      .gives({"float32[A, B]", "float32[N, B]"});
  OpCase("pd_op.put_along_axis_grad", {"float32[A]", "int64[N]", "float32[N]"}).gives({"float32[A]", "float32[N]"});
  OpCase("pd_op.set_value_with_tensor_grad", {"float32[B]", "float32[A, B]"}).gives({"float32[A, B]", "float32[B]"});
  OpCase("pd_op.concat_grad", {"(float32[A], float32[B])", "float32[A + B]"}).gives("(float32[A], float32[B])");
}

TEST(MovementGradients, UndoTheOp) {
  OpCase("pd_op.transpose_grad", "float32[B, C, A]").attr("perm", {1, 2, 0}).gives("float32[A, B, C]").cross_check();
  OpCase("pd_op.unstack_grad", "(float32[A], float32[A])").attr("axis", 1).gives("float32[A, 2]").cross_check();
}

}  // namespace
}  // namespace symshape::multiary_gradients
