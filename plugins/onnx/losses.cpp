// Classification losses.
#include "symshape/pack.hpp"

namespace symshape::onnx_losses {
namespace {

// The scores are [N, classes, …]. ONNX Runtime gathers from them and from the weights, so where the standard asks for
// equal sizes it also runs with fewer targets, and with weights of any length.
void classification_loss(Op& op) {
  const Value scores = op.input(0), target = op.input(1);
  const std::string_view reduction = op.attr("reduction").text("mean");
  op.require(reduction == "none" || reduction == "mean" || reduction == "sum",
             "reduction must be 'none', 'mean' or 'sum'");
  op.set_output(0, reduction == "none" ? target.like(scores.dtype()) : Value::tensor({}, scores.dtype()));
  op.set_optional_output(1, scores.like());
  const Shape samples = scores.with_rank_at_least(2).without(1), targets = target.with_rank(samples.size());
  for (int64_t axis = 0; axis < samples.size(); ++axis) {
    op.require(targets[axis] <= samples[axis], "each target must have its scores");
  }
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add({"ai.onnx.NegativeLogLikelihoodLoss", "ai.onnx.SoftmaxCrossEntropyLoss"}, classification_loss);
}

}  // namespace symshape::onnx_losses
