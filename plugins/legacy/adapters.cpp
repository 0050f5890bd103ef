// The steps that the .pdmodel reader puts around an op, so that PIR's rule can serve it.
#include "common/moving.hpp"
#include "common/paddle.hpp"

namespace symshape::legacy_adapters {
namespace {

// Gives the operand of lower rank trailing 1s, so that broadcasting lines it up with the other's sizes from `axis` on.
void align(Op& op) {
  for (const int64_t index : {0, 1}) op.set_output(index, Value::unranked(op.input(index).dtype()));
  const int64_t axis = op.attr("axis").integer(), shorter = op.input(0).rank() < op.input(1).rank() ? 0 : 1;
  const Shape longer = op.input(1 - shorter).shape();
  Shape shape = op.input(shorter).shape();
  if (shape.size() == longer.size()) {
    if (axis != 0) require_same_shape(op, shape, longer, "with an axis, operands of one rank must have one shape");
  } else {
    op.require(axis >= 0 && axis < longer.size(), "axis must be -1 or an axis of the operand of higher rank");
    for (; axis + shape.size() > longer.size(); shape = shape.without(-1)) {
      op.require(shape[-1] == 1, "from axis on, the operand of lower rank must end within the other");
    }
    shape = shape + Shape::filled(longer.size() - axis - shape.size(), 1);
  }
  op.set_output(shorter, moving::reshaped(op.input(shorter), shape));
  op.set_output(1 - shorter, moving::copied(op.input(1 - shorter)));
  for (const int64_t index : {0, 1}) op.set_view(index, index);
}

// Early releases give [1] for a scalar.
void at_least_vector(Op& op) {
  const Value x = op.input(0);
  const bool widens = x.has_rank() && x.rank() == 0 && paddle::written_before_3(op);
  op.set_output(0, widens ? moving::reshaped(x, {1}) : moving::copied(x));
  op.set_view(0, 0);
}

// Stands for a variable that is read although nothing that symshape follows has written it.
void unwritten(Op& /*op*/) { leave_open(); }

}  // namespace

void add_rules(Registry& registry) {
  registry.add("pd_legacy.align", align);
  registry.add("pd_legacy.at_least_vector", at_least_vector);
  registry.add("pd_legacy.unwritten", unwritten);
}

}  // namespace symshape::legacy_adapters
