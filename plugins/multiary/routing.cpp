// Sending tokens to the experts of a mixture.
#include "common/paddle.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::multiary_routing {
namespace {

void number_count(Op& op) { op.set_output(0, {op.attr("upper_range").integer()}, op.input(0).dtype()); }

void assign_pos(Op& op) { op.set_output(0, {op.input(2).integer()}, op.input(1).dtype()); }

void prune_gate(Op& op) {
  op.set_output(0, op.input(0).like());
  const Dim experts = Dim(op.attr("n_expert").integer()) * op.attr("n_worker").integer();
  op.require(product(op.input(1).shape()) == experts, "there must be a count for each expert of each worker");
}

void random_routing(Op& op) {
  const Shape values = op.input(1).with_rank(2), indices = op.input(2).with_rank(2);
  op.require(op.input(0).with_rank_at_least(1)[0] == values[0], "there must be a probability for each token");
  require_same_shape(op, values, indices, "the top values and their indices must have the same shape");
  op.set_output(0, indices, op.input(2).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"number_count"}, number_count);
  paddle::add(registry, {"assign_pos"}, assign_pos);
  paddle::add(registry, {"prune_gate_by_capacity"}, prune_gate);
  paddle::add_with_twins(registry, {"random_routing"}, random_routing);
}

}  // namespace symshape::multiary_routing
