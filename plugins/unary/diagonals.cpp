// Ops that read, build or fill a diagonal.
#include "common/moving.hpp"
#include "common/paddle.hpp"

namespace symshape::unary_diagonals {
namespace {

using namespace moving;

// The side of the smallest square that has a diagonal of this length at the op's offset.
Dim square_side(Op& op, Dim length) {
  const Dim offset = op.attr("offset").integer(0);
  return length + max(offset, -offset);
}

Value diag(Op& op, const Value& x) {
  op.require(x.rank() <= 2, "the input must have rank 2 at most");
  if (x.rank() < 2) return Value::tensor(Shape::filled(2, square_side(op, product(x.shape()))), x.dtype());
  return shuffled(x, diagonal_shape(op, x.shape(), op.attr("offset").integer(0), {0, 1}));
}

Value diag_embed(Op& op, const Value& x) {
  const Shape input = x.with_rank_at_least(1);
  const Integers axes = distinct_axes(op, {op.attr("dim1").integer(-2), op.attr("dim2").integer(-1)}, input.size() + 1);
  const Dim side = square_side(op, input[-1]);
  Shape shape = input.without(-1);
  shape.insert(std::min(axes[0], axes[1]), side);
  shape.insert(std::max(axes[0], axes[1]), side);
  return Value::tensor(shape, x.dtype());
}

Value diagonal(Op& op, const Value& x) {
  const Integers plane{op.attr("axis1").integer(0), op.attr("axis2").integer(1)};
  return shuffled(x, diagonal_shape(op, x.shape(), op.attr("offset").integer(0), plane));
}

Value trace(Op& op, const Value& x) { return Value::tensor(diagonal(op, x).shape().without(-1), x.dtype()); }

void fill_diagonal(Op& op) { op.set_output(0, op.input(0).like()); }

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"diag"}, rule<diag>);
  paddle::add(registry, {"diag_embed"}, rule<diag_embed>);
  paddle::add(registry, {"diagonal"}, rule<diagonal>);
  paddle::add(registry, {"trace"}, rule<trace>);
  paddle::add_with_twins(registry, {"fill_diagonal"}, fill_diagonal);
}

}  // namespace symshape::unary_diagonals
