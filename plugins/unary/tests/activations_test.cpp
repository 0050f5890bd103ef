#include <string>

#include "symshape/testing.hpp"

namespace symshape::unary_activations {
namespace {

using testing::OpCase;

TEST(Activations, KeepTheShapeAndDropTheElements) {
  for (const std::string name : {"celu", "gelu", "hardswish", "sigmoid_", "tanh", "exp", "label_smooth"}) {
    OpCase("pd_op." + name, {"float16[N, 3] = {1}"}).gives("float16[N, 3] = {?}").needs_nothing().cross_check();
  }
  OpCase("pd_op.celu", {"float32[...]"}).gives("float32[...]");
  OpCase("pd_op.celu", {"(float32[N])"}).fails("must be a tensor");
  OpCase("pd_op.log2", {"int64[N]"}).gives("float32[N]");
  OpCase("pd_op.isnan", {"float32[N]"}).gives("bool[N]");
  OpCase("pd_op.rrelu", {"float32[N]"}).gives({"float32[N]", "float32[N]"});
}

TEST(Softmax, ChecksItsAxis) {
  for (const std::string name : {"softmax", "log_softmax", "gumbel_softmax", "renorm"}) {
    OpCase("pd_op." + name, {"float32[N, C]"}).attr("axis", -2).gives("float32[N, C]").attr("axis", 2).fails("axis 2");
  }
  OpCase("pd_op.softmax", {"float32[]"}).attr("axis", 0).gives("float32[]");
}

TEST(Prelu, SizesAlphaByMode) {
  OpCase prelu("pd_op.prelu", {"float32[N, C, W]", "float32[A]"});
  prelu.attr("mode", "all").gives("float32[N, C, W]").needs_only("A == 1");
  prelu.attr("mode", "channel").needs_only("A == C").attr("data_format", "NHWC").needs_only("A == W");
  prelu.attr("mode", "element").fails("rank").attr("mode", "row").fails("mode");
  OpCase("pd_op.prelu", {"float32[N, C]", "float32[1, A]"}).attr("mode", "element").needs_only("A == C");
}

TEST(SameShape, SomeOpsHaveConditions) {
  OpCase("pd_op.tril", {"bool[N, M]"}).gives("bool[N, M]");
  OpCase("pd_op.triu_", {"bool[N]"}).fails("rank");
  OpCase("pd_op.fused_softmax_mask_upper_triangle", {"float16[N, 2, S, T]"})
      .gives("float16[N, 2, S, S]")
      .needs_only("S == T");
  OpCase("pd_op.add_position_encoding", {"float32[N, S, C]"}).gives("float32[N, S, C]").needs_only("C % 2 == 0");
  OpCase("pd_op.shard_index", {"int64[N, K]"}).gives("int64[N, 1]").needs_only("K == 1");
  OpCase("pd_op.shard_index", {"int64[1, 1] = {N}"}).attr("index_num", 8).needs_only("N <= 7");
}

}  // namespace
}  // namespace symshape::unary_activations
