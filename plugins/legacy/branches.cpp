// conditional_block: a branch without an else. An `if` is two of them, and then a select_input.
#include "common/flow/branch.hpp"

namespace symshape::legacy_branches {
namespace {

// For a variable that nothing can read unless the block ran. Elsewhere its sizes only have to be sizes.
Value where_written(Cond runs, const Value& value) {
  if (!value.has_rank()) return value;
  Shape shape = value.shape();
  bool changed = false;
  for (Dim& size : shape) {
    if ((size >= 0).proved()) continue;
    size = select(runs, size, 0);
    changed = true;
  }
  return changed ? Value::tensor(shape, value.dtype()) : value;
}

// After the condition comes what each result's variable held before, if anything.
void conditional_block(Op& op) {
  const Cond runs = flow::condition_operand(op, op.input(0));
  const RegionResult block = flow::infer_branch(op, 0, runs);
  flow::expect_yields(op, block, op.output_count());
  op.require(!runs || (block.can_run && block.needs), "the branch that runs must be able to");
  for (int64_t index = 0; index < op.output_count(); ++index) {
    const Value before = op.input(index + 1);
    if (!block.can_run) {
      op.set_output(index, before);
    } else {
      const Value after = block.yields[index];
      op.set_output(index, before.present() ? flow::either(runs, after, before) : where_written(runs, after));
    }
  }
}

}  // namespace

void add_rules(Registry& registry) { registry.add("pd_legacy.conditional_block", conditional_block); }

}  // namespace symshape::legacy_branches
