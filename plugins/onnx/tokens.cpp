// ONNX Runtime's ops that treat a batch as one list of tokens: removing and restoring padding, and routing to experts.
#include "common/expect.hpp"

namespace symshape::onnx_tokens {
namespace {

void remove_padding(Op& op) {
  const Shape x = op.input(0).with_rank(3);
  op.set_output(0, {unknown_size(0, x[0] * x[1]), x[2]}, op.input(0).dtype());
  op.set_optional_output(1, x.without(2), DType::int32);
  op.set_optional_output(2, {x[0] + 1}, DType::int32);
  op.set_optional_output(3, {1}, DType::int32);
}

void restore_padding(Op& op) {
  op.set_output(0, op.input(1).with_rank(2) + Shape{op.input(0).with_rank(2)[1]}, op.input(0).dtype());
}

// The experts' weights have several layouts and packings; all start with the number of experts.
void mixture_of_experts(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape x = op.input(0).shape();
  op.require(x.size() == 2 || x.size() == 3, "the input must have rank 2 or 3");
  require_shape(op, op.input(1), {product(x.without(-1)), op.input(2).with_rank(3)[0]},
                "router_probs must be [tokens, experts]");
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("com.microsoft.RemovePadding", remove_padding);
  registry.add("com.microsoft.RestorePadding", restore_padding);
  registry.add({"com.microsoft.MoE", "com.microsoft.QMoE"}, mixture_of_experts);
}

}  // namespace symshape::onnx_tokens
