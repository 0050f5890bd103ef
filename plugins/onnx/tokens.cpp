// ONNX Runtime's ops that treat a batch as one list of tokens: removing and restoring padding, and routing to experts.
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "symshape/rules/matmul.hpp"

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

// With a weight, the input is projected to the experts' scores first.
void group_router(Op& op) {
  const Shape x = op.input(0).with_rank_at_least(1);
  const Dim experts = op.input(1).with_rank(1)[0];
  if (op.input(2).present()) {
    require_shape(op, op.input(2), {experts, op.input(0).with_rank(2)[1]},
                  "projection_weight must be [experts, width]");
  } else {
    op.require(x[-1] == experts, "expert_bias must have an entry for each expert");
  }
  const Dim groups = positive_attr(op, "n_group");
  op.require(experts >= 1 && experts % groups == 0, "the experts must make n_group groups");
  op.require(positive_attr(op, "top_k") <= floor_div(experts, groups) * positive_attr(op, "topk_group"),
             "the chosen groups must have top_k experts");
  const Shape scores{product(x.without(-1)), experts};
  cost::count(op, scores, {op.input(2).present() ? x[-1] : 0});
  op.set_optional_output(0, scores, op.input(0).dtype());
  for (const int64_t index : {1, 2}) op.set_optional_output(index, scores, DType::float32);
}

// Quantized weights have several packings; all start with the number of experts.
void route_to_experts(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape x = op.input(0).shape();
  op.require(x.size() == 2 || x.size() == 3, "the input must have rank 2 or 3");
  op.require(x[-1] >= 1, "the hidden size must not be 0");
  require_shape(op, op.input(1), {product(x.without(-1)), op.input(2).with_rank(3)[0]},
                "router_probs must be [tokens, experts]");
  op.require(op.input(2).with_rank(3)[0] >= op.attr("k").integer(1), "there must be at least k experts");
}

// Each expert widens a token, to twice the inner size if the activation is gated, and narrows it again.
Cond layers_fit(Op& op, const Shape& widening, const Shape& narrowing) {
  const Dim hidden = op.input(0).shape()[-1], inner = narrowing[2];
  const bool gated = op.attr("activation_type").text("relu").ends_with("glu");
  return widening[2] == hidden && narrowing[1] == hidden &&
         (widening[1] == inner || (gated && widening[1] == 2 * inner));
}

// Older models hold the weights transposed.
void mixture_of_experts(Op& op) {
  route_to_experts(op);
  const Shape first = op.input(2).with_rank(3), second = op.input(4).with_rank(3);
  op.require(first[0] == second[0], "both layers must have the same number of experts");
  op.require(first[1] >= 1 && first[2] >= 1, "an expert's layers must not be empty");
  op.require(layers_fit(op, first, second) || layers_fit(op, transpose_if(true, first), transpose_if(true, second)),
             "the experts' layers must lead from the hidden size back to it");
  if (!op.wants_cost()) return;
  const Dim gate_weights = op.input(6).present() ? product(first.without(0)) : 0;
  const Dim expert_weights = product(first.without(0)) + product(second.without(0)) + gate_weights;
  cost::count(op, op.input(0).shape().without(-1), {op.attr("k").integer(1), expert_weights});
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  registry.add("com.microsoft.RemovePadding", remove_padding);
  registry.add("com.microsoft.RestorePadding", restore_padding);
  with_products.add("com.microsoft.MoEGroupRouter", group_router);
  with_products.add("com.microsoft.MoE", mixture_of_experts);
  with_products.add("com.microsoft.QMoE", route_to_experts);
}

}  // namespace symshape::onnx_tokens
