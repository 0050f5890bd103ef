#include "symshape/testing.hpp"

namespace symshape::onnx_losses {
namespace {

using testing::OpCase;

TEST(NegativeLogLikelihoodLoss, GivesOneLossForEachTarget) {
  OpCase loss("ai.onnx.NegativeLogLikelihoodLoss", {"float32[N, C, D]", "int64[M, E]"});
  loss.attr("reduction", "none").gives("float32[M, E]").needs_only("M <= N and E <= D").cross_check();
  loss.attr("reduction", "sum").gives("float32[]");
  loss.attr("reduction", "max").fails("reduction must be");
}

TEST(SoftmaxCrossEntropyLoss, AlsoGivesLogProbabilities) {
  OpCase("ai.onnx.SoftmaxCrossEntropyLoss", {"float16[N, C]", "int64[N]"}).gives({"float16[]", "float16[N, C]"});
  OpCase("ai.onnx.SoftmaxCrossEntropyLoss", {"float16[N, C]", "int64[N, 1]"}).fails("must have rank 1");
}

}  // namespace
}  // namespace symshape::onnx_losses
