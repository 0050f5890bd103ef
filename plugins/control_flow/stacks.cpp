// The stacks that carry values from a forward block to its backward one. A stack is a list of tuples, and the reader
// gives each push and pop a last result: the stack as it leaves it.
#include "common/flow/branch.hpp"
#include "common/flow/lists.hpp"

namespace symshape::control_flow_stacks {
namespace {

// The stack, its inlet and its outlet.
void create(Op& op) { flow::set_outputs(op, List<Value>::filled(3, Value::list({}))); }

void push(Op& op) { op.set_output(0, flow::with_appended(op.input(0), Value::list(op.inputs(1)))); }

void pop(Op& op) {
  const Value stack = op.input(0);
  const Dim top = stack.length() - 1;
  op.require(top >= 0, "the stack must not be empty");
  op.set_optional_output(op.output_count() - 1, flow::with_erased(stack, top));
  const List<Value> tuple = flow::item_at(stack, top).items();
  op.require(tuple.size() == op.output_count() - 1, "it must pop as many values as were pushed");
  flow::set_outputs(op, tuple);
}

void has_elements(Op& op) { op.set_output(0, flow::flag_value(op.input(0).length() > 0, {1})); }

}  // namespace

void add_rules(Registry& registry) {
  registry.add("cf.stack_create", create);
  registry.add("cf.tuple_push", push);
  registry.add("cf.tuple_pop", pop);
  registry.add({"cf.has_elements", "pd_op.has_elements"}, has_elements);
}

}  // namespace symshape::control_flow_stacks
