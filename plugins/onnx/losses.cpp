// Classification losses.
#include <algorithm>

#include "common/indexing.hpp"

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
  // Targets that equal ignore_index are not looked up.
  const Value labels = op.attr("ignore_index").present() ? moving::unverified(target) : target;
  moving::require_indices(op, labels, {scores.shape()[1]});
  if (op.input(2).present()) moving::require_indices(op, labels, {op.input(2).with_rank(1)[0]});
}

// ONNX Runtime first reshapes the scores to [0, 0, -1] and back, where a 0 copies a size.
void softmax_cross_entropy_loss(Op& op) {
  classification_loss(op);
  const Shape scores = op.input(0).shape();
  op.require(!is_empty(scores.slice(0, 2)) && !is_empty(scores.slice(std::min<int64_t>(3, scores.size()))),
             "only the scores' third axis may be empty");
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.NegativeLogLikelihoodLoss", classification_loss);
  registry.add("ai.onnx.SoftmaxCrossEntropyLoss", softmax_cross_entropy_loss);
}

}  // namespace symshape::onnx_losses
