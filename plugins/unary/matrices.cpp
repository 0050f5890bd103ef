// Functions and decompositions of a batch of matrices.
#include "common/matrices.hpp"
#include "common/cost.hpp"
#include "common/paddle_empty.hpp"

#include "common/complex.hpp"
#include "common/paddle.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::unary_matrices {
namespace {

// Gives every result its dtype, for when the operand's rank is unknown.
void set_dtypes(Op& op, std::initializer_list<DType> dtypes) {
  int64_t index = 0;
  for (const DType dtype : dtypes) op.set_optional_output(index++, Value::unranked(dtype));
}

void same_square_matrices(Op& op) {
  op.set_output(0, op.input(0).like());
  square_matrices(op, op.input(0));
}

// The sign and the logarithm, stacked.
void slogdet(Op& op) {
  const Value x = op.input(0);
  set_dtypes(op, {x.dtype()});
  op.set_output(0, Shape{2} + batch_of(square_matrices(op, x)), x.dtype());
}

void slogdet_v2(Op& op) {
  const Value x = op.input(0);
  set_dtypes(op, {x.dtype(), real_dtype(x.dtype())});
  const Shape batch = batch_of(square_matrices(op, x));
  op.set_output(0, batch, x.dtype());
  op.set_output(1, batch, real_dtype(x.dtype()));
}

void eigen_decomposition(Op& op, DType of_values, DType of_vectors) {
  set_dtypes(op, {of_values, of_vectors});
  const Shape x = square_matrices(op, op.input(0));
  op.set_output(0, x.without(-1), of_values);
  op.set_optional_output(1, x, of_vectors);
}

void eig(Op& op) {
  const DType dtype = complex_dtype(op.input(0).dtype());
  eigen_decomposition(op, dtype, dtype);
}

void eigh(Op& op) { eigen_decomposition(op, real_dtype(op.input(0).dtype()), op.input(0).dtype()); }

// One entry for each element of a matrix's diagonal.
Shape diagonal_of(const Shape& x) { return batch_of(x) + Shape{min(x[-2], x[-1])}; }

void svd(Op& op) {
  const DType dtype = op.input(0).dtype();
  set_dtypes(op, {dtype, real_dtype(dtype), dtype});
  const Shape x = op.input(0).with_rank_at_least(2), values = diagonal_of(x);
  const bool full = op.attr("full_matrices").flag(false);
  op.set_output(0, x.with(-1, full ? x[-2] : values[-1]), dtype);
  op.set_output(1, values, real_dtype(dtype));
  op.set_output(2, x.with(-2, full ? x[-1] : values[-1]), dtype);
}

// The kernel flattens the batch.
void svdvals(Op& op) {
  const DType dtype = real_dtype(op.input(0).dtype());
  set_dtypes(op, {dtype});
  const Shape values = diagonal_of(op.input(0).with_rank_at_least(2));
  op.set_output(0, values.size() == 1 ? values : Shape{product(values.without(-1)), values[-1]}, dtype);
}

void qr(Op& op) {
  const DType dtype = op.input(0).dtype();
  set_dtypes(op, {dtype, dtype});
  const std::string_view mode = op.attr("mode").text("reduced");
  op.require(mode == "reduced" || mode == "complete" || mode == "r", "mode must be 'reduced', 'complete' or 'r'");
  const Shape x = op.input(0).with_rank_at_least(2);
  const Dim inner = mode == "complete" ? x[-2] : min(x[-2], x[-1]);
  op.set_optional_output(0, mode == "r" ? Shape{0} : x.with(-1, inner), dtype);
  op.set_output(1, x.with(-2, inner), dtype);
}

void lu(Op& op) {
  set_dtypes(op, {op.input(0).dtype(), DType::int32, DType::int32});
  const Shape x = op.input(0).with_rank_at_least(2);
  op.set_output(0, op.input(0).like());
  op.set_output(1, diagonal_of(x), DType::int32);
  op.set_output(2, batch_of(x), DType::int32);
}

// Tolerances that are tensors broadcast with the batch.
void matrix_rank(Op& op) {
  const DType dtype = paddle::written_before(op, 3, 1) ? DType::int32 : DType::int64;
  set_dtypes(op, {dtype});
  const Value x = op.input(0);
  Shape ranks = batch_of(op.attr("hermitian").flag(false) ? square_matrices(op, x) : x.with_rank_at_least(2));
  for (const Value& tolerance : op.inputs(1)) {
    if (tolerance.present()) ranks = broadcast(op, ranks, tolerance.shape());
  }
  op.set_output(0, ranks, dtype);
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  paddle::add(registry, {"cholesky", "inverse", "matrix_power"}, paddle::unless_empty<same_square_matrices, 0>);
  paddle::add(registry, {"det"}, determinant);
  paddle::add(registry, {"slogdet"}, slogdet);
  paddle::add(registry, {"slogdet_v2"}, slogdet_v2);
  paddle::add(registry, {"eig", "eigvals"}, eig);
  paddle::add(registry, {"eigh", "eigvalsh"}, paddle::unless_empty<eigh, 0>);
  paddle::add(registry, {"svd"}, svd);
  paddle::add(registry, {"svdvals"}, paddle::unless_empty<svdvals, 0>);
  paddle::add(registry, {"qr"}, qr);
  paddle::add_with_twins(registry, {"lu"}, lu);
  paddle::add(registry, {"matrix_rank", "matrix_rank_tol", "matrix_rank_atol_rtol"},
              paddle::unless_empty<matrix_rank, 0>);
}

}  // namespace symshape::unary_matrices
