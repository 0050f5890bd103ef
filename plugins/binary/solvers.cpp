// Solving linear systems. Paddle compares the rows of the two sides only where these rules do.
#include "common/complex.hpp"
#include "common/cost.hpp"
#include "common/matrices.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::binary_solvers {
namespace {

Shape solution_shape(Op& op, const Shape& system, const Shape& right_side) {
  return broadcast(op, batch_of(system), batch_of(right_side)) + right_side.slice(-2);
}

void cholesky_solve(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape right_side = op.input(0).with_rank_at_least(2), factor = square_matrices(op, op.input(1));
  op.require(right_side[-2] == factor[-2], "x and y must have the same number of rows");
  op.set_output(0, solution_shape(op, factor, right_side), op.input(0).dtype());
}

void triangular_solve(Op& op) {
  const DType dtype = op.input(1).dtype();
  op.set_output(0, Value::unranked(dtype));
  op.set_output(0, solution_shape(op, square_matrices(op, op.input(0)), op.input(1).with_rank_at_least(2)), dtype);
}

// y is a batch of vectors if its shape is x's without the last size, and of matrices otherwise. The result's rank is
// open while both are possible.
void solve(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, Value::unranked(dtype));
  const Shape x = square_matrices(op, op.input(0)), y = op.input(1).with_rank_at_least(1);
  if (y.size() == 1) return op.set_output(0, batch_of(x) + y, dtype);
  Cond vectors = y.size() == x.size() - 1;
  for (int64_t axis = 0; axis < y.size() && !vectors.refuted(); ++axis) vectors = vectors && y[axis] == x[axis];
  op.require(vectors || y[-2] == x[-1], "x and y must have the same number of rows");
  if (vectors.proved()) op.set_output(0, y, dtype);
  if (vectors.refuted()) op.set_output(0, solution_shape(op, x, y), dtype);
}

// Residuals are empty unless the system is overdetermined and, for the drivers that find the rank, of full rank.
Value lstsq_residuals(std::string_view driver, const Shape& x, const Shape& y, DType dtype) {
  const Cond overdetermined = x[-2] > x[-1];
  if (driver == "gelsy" || overdetermined.refuted()) return Value::tensor({0}, dtype);
  if (driver == "gels" && overdetermined.proved()) return Value::tensor(y.without(-2), dtype);
  return x.size() == 2 ? Value::tensor({unknown_size(0, y[-1])}, dtype) : Value::unranked(dtype);
}

// The rank and the singular values stay open where the driver never writes them.
void lstsq(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, Value::unranked(dtype));
  const Shape x = op.input(0).with_rank_at_least(2), y = op.input(1).with_rank(x.size());
  require_same_shape(op, x.without(-1), y.without(-1), "x and y must have the same batch sizes and rows");
  // The solution of a single system loses its batch axes, so its rank is open while the batch may or may not be 1.
  const Cond single = product(batch_of(x)) == 1;
  if (single.proved()) op.set_output(0, {x[-1], y[-1]}, dtype);
  if (single.refuted()) op.set_output(0, y.with(-2, x[-1]), dtype);
  const std::string_view driver = op.attr("driver").text("gels");
  // Paddle 3.0 gives residuals with any driver.
  const bool always_given = driver != "gels" && paddle::written_before(op, 3, 1);
  op.set_optional_output(1, always_given ? Value::unranked(dtype) : lstsq_residuals(driver, x, y, dtype));
  if (driver == "gels") leave_open();
  op.set_optional_output(2, batch_of(x), DType::int32);
  if (driver == "gelsy") leave_open();
  op.set_optional_output(3, batch_of(x) + Shape{min(x[-2], x[-1])}, real_dtype(dtype));
}

// The results that the attributes turn off are never written, and stay open.
void lu_unpack(Op& op) {
  const DType dtype = op.input(0).dtype();
  for (const int64_t index : {0, 1, 2}) op.set_optional_output(index, Value::unranked(dtype));
  const Shape x = op.input(0).with_rank_at_least(2);
  if (op.attr("unpack_pivots").flag(true)) op.set_output(0, x.with(-1, x[-2]), dtype);
  if (!op.attr("unpack_ludata").flag(true)) return;
  op.set_output(1, x.with(-1, min(x[-2], x[-1])), dtype);
  op.set_output(2, x.with(-2, min(x[-2], x[-1])), dtype);
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add(with_products, {"cholesky_solve"}, cholesky_solve);
  paddle::add(with_products, {"triangular_solve"}, triangular_solve);
  paddle::add(with_products, {"solve"}, paddle::unless_empty<solve, 0, 1>);
  paddle::add(with_products, {"lstsq"}, paddle::unless_empty<lstsq, 0, 1>);
  paddle::add(registry, {"lu_unpack"}, lu_unpack);
}

}  // namespace symshape::binary_solvers
