// ai.onnx.preview.training: optimizers and gradients.
#include "common/cost.hpp"
#include "symshape/pack.hpp"

namespace symshape::onnx_training {
namespace {

// After the rate and the step count come n tensors, their n gradients, and n of each kind of state. The results are
// the new tensors and the new states.
template <int64_t state_kinds>
void optimizer(Op& op) {
  const List<Value> operands = op.inputs(2);
  const int64_t count = operands.size() / (2 + state_kinds);
  op.require(count >= 1 && operands.size() == count * (2 + state_kinds),
             "each tensor needs its gradient and its states");
  const List<Value> updated = operands.slice(0, count) + operands.slice(2 * count);
  for (int64_t index = 0; index < updated.size(); ++index) op.set_optional_output(index, updated[index].like());
}

// The first inputs are the tensors that `xs` names.
void gradient(Op& op) {
  for (int64_t index = 0; index < op.output_count(); ++index) op.set_optional_output(index, op.input(index).like());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add({"ai.onnx.preview.training.Adagrad", "ai.onnx.preview.training.Momentum"}, optimizer<1>);
  registry.add("ai.onnx.preview.training.Adam", optimizer<2>);
  cost::stated(registry).add("ai.onnx.preview.training.Gradient", gradient);
}

}  // namespace symshape::onnx_training
