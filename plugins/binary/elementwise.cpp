// Functions of two tensors, element by element: most broadcast, and a few need equal shapes.
#include "common/bitwise.hpp"
#include "common/complex.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "common/paddle_numbers.hpp"
#include "common/pointwise.hpp"

namespace symshape::binary_elementwise {
namespace {

using numeric::Rounding;

constexpr const char* kSameShape = "x and y must have the same shape";

void complex(Op& op) {
  op.set_output(0, pointwise::broadcast_like(op, op.input(0), op.input(1), complex_dtype(op.input(0).dtype())));
}

// The kernel does not broadcast: it walks both buffers as far as x goes, and compares only the first sizes.
void atan2(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, op.input(0).like(is_integer(dtype) ? DType::float64 : dtype));
  const Shape x = op.input(0).shape();
  const Shape y = op.input(1).with_rank(x.size());
  if (!x.empty()) op.require(x[0] <= y[0] && product(x) <= product(y), "y must be at least as large as x");
}

template <DType dtype>
void pairwise(Op& op) {
  op.set_output(0, pointwise::like_both(op, op.input(0), op.input(1), dtype, kSameShape));
}

void allclose(Op& op) {
  pointwise::like_both(op, op.input(0), op.input(1), DType::boolean, kSameShape);
  op.set_output(0, {}, DType::boolean);
}

// Tensors of different shapes are just unequal.
void equal_all(Op& op) {
  const Value x = op.input(0);
  const Value y = op.input(1);
  op.set_output(0, {}, DType::boolean);
  const Shape left = x.shape();
  const Shape right = y.shape();
  Cond same_shape = left.size() == right.size();
  for (int64_t axis = 0; axis < std::min(left.size(), right.size()); ++axis) {
    same_shape = same_shape && left[axis] == right[axis];
  }
  Element same = numeric::from_condition(same_shape);
  if (!same_shape.refuted()) {
    if (!x.has_elements() || !x.small_size() || x.small_size() != y.small_size() || is_float(x.dtype())) return;
    const Elements others = *y.elements();
    const Elements elements = *x.elements();
    for (int64_t index = 0; index < elements.size(); ++index) {
      same = numeric::logical_and(same, numeric::equal(elements[index], others[index], x.dtype()), DType::boolean);
    }
  }
  op.set_output(0, pointwise::with_elements({}, DType::boolean, {same}));
}

void dist(Op& op) {
  op.set_output(0, {}, pointwise::broadcast_like(op, op.input(0), op.input(1), op.input(0).dtype()).dtype());
}

// Sums x down to the shape of a tensor that broadcasts to it.
void reduce_as(Op& op) {
  op.set_output(0, op.input(1).like(paddle::sum_dtype(op.input(0).dtype())));
  require_broadcasts_to(op, op.input(1).shape(), op.input(0).shape(), "target must broadcast to x");
}

// The operands are two shapes.
void shape_broadcast(Op& op) {
  const DType dtype = op.input(0).dtype() == DType::int64 ? DType::int64 : op.input(1).dtype();
  op.set_output(0, {unknown_size()}, dtype);
  const Shape shape = broadcast(op, op.input(0).integers(), op.input(1).integers());
  op.set_output(0, Value::tensor({shape.size()}, dtype, to_elements(shape)));
}

void dropout(Op& op) {
  pointwise::same_shape(op);
  op.set_optional_output(1, op.input(0).like(DType::uint8));
}

void swiglu(Op& op) {
  paddle::doubt_unequal_empty(op, op.inputs());
  pointwise::gated_unit(op);
}

void fused_softmax_mask(Op& op) {
  const Shape x = op.input(0).with_rank(4);
  require_same_shape(op, op.input(1).with_rank(4), x.with(1, 1), "the mask must have x's shape, but with one head");
  op.set_output(0, x, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  using pointwise::binary, pointwise::comparison, pointwise::division;
  paddle::add_with_twins(registry, {"add"}, pointwise::add);
  paddle::add_with_twins(registry, {"subtract"}, pointwise::subtract);
  paddle::add_with_twins(registry, {"multiply", "multiply_sr"}, pointwise::multiply);
  paddle::add_with_twins(registry, {"divide"}, division<numeric::divide>);
  paddle::add_with_twins(registry, {"floor_divide"}, division<numeric::whole_quotient<Rounding::down>>);
  paddle::add_with_twins(registry, {"trunc_divide"}, division<numeric::whole_quotient<Rounding::toward_zero>>);
  paddle::add_with_twins(registry, {"remainder"}, division<numeric::remainder<Rounding::down>>);
  paddle::add(registry, {"elementwise_pow"}, binary<numeric::power>);
  paddle::add(registry, {"minimum", "fmin"}, binary<numeric::minimum>);
  paddle::add(registry, {"maximum", "fmax"}, binary<numeric::maximum>);
  paddle::add_with_twins(registry, {"bitwise_and"}, binary<numeric::bitwise_and>);
  paddle::add_with_twins(registry, {"bitwise_or"}, binary<numeric::bitwise_or>);
  paddle::add_with_twins(registry, {"bitwise_xor"}, binary<numeric::bitwise_xor>);
  paddle::add_with_twins(registry, {"bitwise_left_shift"}, binary<numeric::shift_left>);
  paddle::add_with_twins(registry, {"bitwise_right_shift"}, binary<numeric::shift_right>);
  paddle::add_with_twins(registry, {"copysign", "gammaincc"}, binary<nullptr>);
  paddle::add(registry, {"heaviside", "nextafter"}, binary<nullptr>);
  paddle::add_with_twins(registry, {"equal"}, comparison<numeric::equal>);
  paddle::add_with_twins(registry, {"not_equal"}, comparison<numeric::not_equal>);
  paddle::add_with_twins(registry, {"less_than"}, comparison<numeric::less>);
  paddle::add_with_twins(registry, {"less_equal"}, comparison<numeric::less_equal>);
  paddle::add_with_twins(registry, {"greater_than"}, comparison<numeric::greater>);
  paddle::add_with_twins(registry, {"greater_equal"}, comparison<numeric::greater_equal>);
  paddle::add_with_twins(registry, {"logical_and"}, comparison<numeric::logical_and>);
  paddle::add_with_twins(registry, {"logical_or"}, comparison<numeric::logical_or>);
  paddle::add_with_twins(registry, {"logical_xor"}, comparison<numeric::logical_xor>);
  paddle::add(registry, {"complex"}, complex);
  paddle::add(registry, {"atan2"}, atan2);
  paddle::add(registry, {"isclose"}, pairwise<DType::boolean>);
  paddle::add(registry, {"binomial"}, pairwise<DType::int64>);
  paddle::add(registry, {"allclose"}, paddle::unless_empty<allclose, 0, 1>);
  paddle::add(registry, {"equal_all"}, equal_all);
  paddle::add(registry, {"dist"}, paddle::unless_empty<dist, 0, 1>);
  paddle::add(registry, {"reduce_as"}, reduce_as);
  paddle::add(registry, {"shape_broadcast"}, shape_broadcast);
  paddle::add_with_twins(registry, {"dropout"}, dropout);
  paddle::add(registry, {"swiglu"}, swiglu);
  paddle::add(registry, {"fused_softmax_mask"}, fused_softmax_mask);
}

}  // namespace symshape::binary_elementwise
