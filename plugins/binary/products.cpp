// Products of two vectors, matrices or batches of them.
#include "common/complex.hpp"
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "common/small_tensors.hpp"
#include "symshape/rules/axes.hpp"
#include "symshape/rules/matmul.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::binary_products {
namespace {

// int8 products accumulate in int32, and a complex operand makes the result complex.
DType product_dtype(DType x, DType y) {
  if (x == DType::int8) return DType::int32;
  if (!is_complex(x) && !is_complex(y)) return x;
  return complex_dtype(y) == DType::complex128 ? DType::complex128 : complex_dtype(x);
}

// If an operand is empty the kernel does not compare the batch sizes. It takes the larger one, unless the other is 0.
void settle_batches_if_empty(Op& op, Shape& x, Shape& y) {
  std::optional<Cond> empty;
  for (int64_t axis = -std::min(x.size(), y.size()); axis < -2; ++axis) {
    const Dim a = x[axis], b = y[axis];
    if (a.is(b) || a.is(1) || b.is(1)) continue;
    if (!empty) empty = is_empty(x + y);
    if (empty->refuted()) return;
    if (broadcastable(a, b).proved()) continue;
    op.require(*empty || broadcastable(a, b), "sizes must be equal or 1 to broadcast");
    x[axis] = y[axis] = select(a == 0 || b == 0, 0, max(a, b));
  }
}

Shape transposed_product(Op& op, const Value& x, const Value& y) {
  Shape left = transpose_if(op.attr("transpose_x").flag(false), x.shape());
  Shape right = transpose_if(op.attr("transpose_y").flag(false), y.shape());
  settle_batches_if_empty(op, left, right);
  return cost::matmul(op, std::move(left), right);
}

void matmul(Op& op) {
  const Value x = op.input(0), y = op.input(1);
  const DType dtype = product_dtype(x.dtype(), y.dtype());
  if (!x.has_rank() || !y.has_rank()) op.set_output(0, Value::unranked(dtype));
  const Shape shape = transposed_product(op, x, y);
  const bool is_plain = x.has_elements() && dtype == x.dtype() && !op.attr("transpose_x").flag(false) &&
                        !op.attr("transpose_y").flag(false);
  op.set_output(0, is_plain ? small_tensors::matrix_product(x, y, shape) : Value::tensor(shape, dtype));
}

void matmul_grad(Op& op) {
  op.set_optional_output(0, op.input(0).like());
  op.set_optional_output(1, op.input(1).like());
}

// Each operand is read as a matrix whose rows are its first few axes.
void matmul_with_flatten(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).shape(), y = op.input(1).shape();
  const int64_t x_split = op.attr("x_num_col_dims").integer(1), y_split = op.attr("y_num_col_dims").integer(1);
  op.require(x_split >= 1 && x_split < x.size() && y_split >= 1 && y_split < y.size(),
             "x_num_col_dims and y_num_col_dims must leave axes on both sides");
  op.require(product(x.slice(x_split)) == product(y.slice(0, y_split)), "x's columns must match y's rows");
  op.set_output(0, x.slice(0, x_split) + y.slice(y_split), op.input(0).dtype());
  if (op.wants_cost()) op.set_cost(product(x) * product(y.slice(y_split)));
}

void bmm(Op& op) {
  const Shape x = op.input(0).with_rank(3), y = op.input(1).with_rank(3);
  op.require(x[0] == y[0], "batch sizes must match");
  op.require(x[2] == y[1], "x's columns must match y's rows");
  op.set_output(0, {x[0], x[1], y[2]}, op.input(0).dtype());
  cost::count(op, x, {y[2]});
}

void mv(Op& op) {
  op.set_output(0, cost::matmul(op, op.input(0).with_rank(2), op.input(1).with_rank(1)), op.input(0).dtype());
}

void dot(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).shape();
  op.require(x.size() == 1 || x.size() == 2, "x must have rank 1 or 2");
  require_shape(op, op.input(1), x, "x and y must have the same shape");
  op.set_output(0, x.without(-1), op.input(0).dtype());
  cost::count(op, x, {});
}

void cross(Op& op) {
  constexpr int64_t kFirstAxisOfSize3 = 9;
  const Value x = op.input(0), y = op.input(1);
  op.set_output(0, (x.has_rank() ? x : y).like(x.dtype()));
  const Shape shape = (x.has_rank() ? x : y).shape();
  require_shape(op, y, shape, "x and y must have the same shape");
  const int64_t axis = op.attr("axis").integer(kFirstAxisOfSize3);
  if (axis != kFirstAxisOfSize3) {
    return op.require(shape[normalize_axis(op, axis, shape.size())] == 3, "the size on axis must be 3");
  }
  Cond some_size_is_3 = false;
  for (const Dim size : shape) some_size_is_3 = some_size_is_3 || size == 3;
  op.require(some_size_is_3, "without an axis, some size must be 3");
}

void kron(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, Value::unranked(dtype));
  Shape longer = op.input(0).shape(), shorter = op.input(1).shape();
  if (longer.size() < shorter.size()) std::swap(longer, shorter);
  for (int64_t axis = -shorter.size(); axis < 0; ++axis) longer[axis] *= shorter[axis];
  op.set_output(0, longer, dtype);
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add(with_products, {"matmul"}, matmul);
  paddle::add(with_products, {"matmul_grad"}, matmul_grad);
  paddle::add(with_products, {"matmul_with_flatten"}, paddle::unless_empty<matmul_with_flatten, 0, 1>);
  paddle::add(with_products, {"bmm"}, bmm);
  paddle::add(with_products, {"mv"}, mv);
  paddle::add(with_products, {"dot"}, paddle::unless_empty<dot, 0, 1>);
  paddle::add(registry, {"cross"}, cross);
  paddle::add(registry, {"kron"}, kron);
}

}  // namespace symshape::binary_products
