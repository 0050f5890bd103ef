// The gradients of ops that move data. Each has the shape of the operand that it is the gradient for.
#include "common/moving.hpp"
#include "common/paddle.hpp"

namespace symshape::multiary_gradients {
namespace {

using namespace moving;

// Result i is like input number kOperands[i].
template <int64_t... kOperands>
void like_operands(Op& op) {
  int64_t result = 0;
  for (const int64_t operand : {kOperands...}) {
    if (op.wants_output(result)) op.set_output(result, op.input(operand).like());
    ++result;
  }
}

void like_each_item(Op& op) {
  List<Value> items = op.input(0).items();
  for (Value& item : items) item = item.like();
  op.set_output(0, Value::list(items));
}

Value transpose_grad(Op& op, const Value& gradient) {
  const Integers forward = op.attr("perm").integers();
  Integers backward = forward;
  int64_t place = 0;
  for (const int64_t axis : distinct_axes(op, forward, forward.size())) backward[axis] = place++;
  return transposed(op, gradient, backward);
}

Value unstack_grad(Op& op, const Value& list) {
  return Value::tensor(stack_shapes(op, shapes_of_one_rank(op, list.items()), op.attr("axis").integer(0)),
                       list.dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry,
              {"crop_grad",
               "diag_grad",
               "diagonal_grad",
               "expand_as_grad",
               "expand_grad",
               "flatten_grad",
               "gather_grad",
               "gather_nd_grad",
               "index_sample_grad",
               "index_select_grad",
               "masked_select_grad",
               "pad3d_grad",
               "pad_grad",
               "repeat_interleave_grad",
               "reshape_grad",
               "roll_grad",
               "set_value_grad",
               "slice_grad",
               "squeeze_grad",
               "strided_slice_grad",
               "take_along_axis_grad",
               "tile_grad",
               "topk_grad",
               "unsqueeze_grad"},
              like_operands<0>);
  paddle::add(registry, {"argsort_grad", "embedding_grad"}, like_operands<1>);
  paddle::add(registry, {"index_put_grad", "put_along_axis_grad"}, like_operands<0, 2>);
  paddle::add(registry, {"index_add_grad", "scatter_grad", "scatter_nd_add_grad"}, like_operands<2, 1>);
  paddle::add(registry, {"set_value_with_tensor_grad"}, like_operands<1, 0>);
  paddle::add(registry, {"concat_grad", "stack_grad"}, like_each_item);
  paddle::add(registry, {"transpose_grad"}, rule<transpose_grad>);
  paddle::add(registry, {"unstack_grad"}, rule<unstack_grad>);
}

}  // namespace symshape::multiary_gradients
