// Ops that run a region or choose between values.
#include "common/flow/loop.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"

namespace symshape::control_flow_regions {
namespace {

// Paddle does not copy an empty tensor out of a region, so the result may keep the shape from an earlier run.
void doubt_empty_results(Op& op, const List<Value>& results) {
  Cond filled = true;
  for (const Value& result : results) filled = filled && paddle::is_filled(result);
  op.doubt_unless(filled, "may have an empty result, to which Paddle can give a wrong shape");
}

void if_else(Op& op) { doubt_empty_results(op, flow::infer_branches(op, 0, 1)); }

void while_loop(Op& op) {
  const flow::Loop loop{
      .starts = flow::condition_operand(op, op.input(0)),
      .carried = op.inputs(1),
      .yield_count = op.input_count(),
      .arguments = [](Dim /*number*/, const List<Value>& carried) { return carried; },
      .read =
          [](const List<Value>& yields, const List<Value>& /*carried*/) {
            return flow::Turn{flow::truth(yields[0]), yields.slice(1)};
          },
  };
  op.require(op.output_count() == loop.carried.size(), "there must be one result for each carried value");
  const flow::LoopResult result = flow::run_loop(op, loop);
  doubt_empty_results(op, result.carried);
  flow::finish_loop(op, result);
}

// The first region always runs; a pylayer's second is its backward pass.
void run_once(Op& op) {
  const RegionResult body = flow::infer_branch(op, 0, true);
  flow::expect_yields(op, body, op.output_count());
  op.require(body.can_run && body.needs, "the region must be able to run");
  flow::set_outputs(op, body.yields);
}

Dim chosen_branch(Op& op, int64_t count) {
  const Dim mask = flow::scalar_integer(op.input(0));
  op.require(mask >= 0 && mask < count, "the mask must be the number of a branch");
  return mask;
}

void select_input(Op& op) {
  const List<Value> branches = op.inputs(1);
  for (int64_t index = 1; index < op.input_count(); ++index) op.set_view(0, index);
  const Dim mask = chosen_branch(op, branches.size());
  Value chosen = branches[-1];
  for (int64_t index = branches.size() - 2; index >= 0; --index)
    chosen = flow::either(mask == index, branches[index], chosen);
  op.set_output(0, chosen);
}

// Only the chosen result is written, and only that one can be read.
void select_output(Op& op) {
  for (int64_t index = 0; index < op.output_count(); ++index) op.set_view(index, 1);
  chosen_branch(op, op.output_count());
  flow::set_outputs(op, List<Value>::filled(op.output_count(), op.input(1)));
}

void assertion(Op& op) { op.require(flow::condition_operand(op, op.input(0)), "the model asserts this"); }

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"if"}, if_else);
  paddle::add(registry, {"while"}, while_loop);
  paddle::add(registry, {"pylayer", "cuda_graph"}, run_once);
  paddle::add(registry, {"select_input"}, select_input);
  paddle::add(registry, {"select_output"}, select_output);
  paddle::add(registry, {"assert"}, assertion);
}

}  // namespace symshape::control_flow_regions
