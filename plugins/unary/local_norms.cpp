// Norms that have no weights.
#include "common/paddle.hpp"

namespace symshape::unary_local_norms {
namespace {

void lrn(Op& op) {
  const Value x = Value::tensor(op.input(0).with_rank(4), op.input(0).dtype());
  const int64_t width = op.attr("n").integer(5);
  op.require(width > 0 && width % 2 == 1, "n must be positive and odd");
  op.set_output(0, x);
  op.set_optional_output(1, x);
}

// Divides by the length along an axis, which is its second result.
void l2_normalize(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, x.like());
  op.set_optional_output(1, Value::unranked(x.dtype()));
  if (!op.attr("is_test").flag(false))
    op.set_optional_output(1, x.shape().with(op.attr("axis").integer(), 1), x.dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"lrn"}, lrn);
  paddle::add(registry, {"norm"}, l2_normalize);
}

}  // namespace symshape::unary_local_norms
