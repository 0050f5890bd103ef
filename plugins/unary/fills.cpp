// New contents, constant or random, in a shape that comes from a tensor.
#include "common/paddle.hpp"
#include "common/paddle_numbers.hpp"
#include "common/pointwise.hpp"

namespace symshape::unary_fills {
namespace {

void full_like(Op& op) {
  const DType dtype = paddle::dtype_or(op, op.input(0).dtype());
  op.set_output(0, pointwise::filled_like(op.input(0), dtype, paddle::scalar_argument(op, 1, "value", dtype)));
}

void empty_like(Op& op) { op.set_output(0, op.input(0).like(paddle::dtype_or(op, op.input(0).dtype()))); }

// The `shape` attribute, with one size taken from the input.
void batch_size_like(Op& op) {
  const Value input = op.input(0).like();
  const Dim batch = input.has_rank() ? input.shape()[op.attr("input_dim_idx").integer(0)] : unknown_size();
  const Shape shape = to_shape(op.attr("shape").integers()).with(op.attr("output_dim_idx").integer(0), batch);
  const DType dtype = paddle::dtype_or(op, DType::float32);
  const Element value = op.attr("value").present() ? numeric::held_real(op.attr("value").real(), dtype) : Element();
  op.set_output(0, pointwise::with_elements(shape, dtype, {value}));
}

void dirichlet(Op& op) {
  pointwise::same_shape(op);
  op.require(op.input(0).rank() >= 1, "alpha must have rank at least 1");
}

void multinomial(Op& op) {
  op.set_output(0, Value::unranked(DType::int64));
  const Shape x = op.input(0).with_rank_at_least(1);
  const Dim samples = paddle::integer_argument(op, 1, "num_samples");
  op.require(x.size() <= 2, "x must have rank 1 or 2");
  op.require(samples >= 1, "num_samples must be positive");
  if (!op.attr("replacement").flag(false)) {
    op.require(samples <= x[-1], "without replacement, there must be a category for each sample");
  }
  op.set_output(0, x.with(-1, samples), DType::int64);
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"full_like", "fill", "fill_"}, full_like);
  paddle::add(registry, {"empty_like"}, empty_like);
  paddle::add(registry, {"full_batch_size_like", "uniform_random_batch_size_like", "uniform_random_batch_size_like_sr"},
              batch_size_like);
  paddle::add_with_twins(registry, {"gaussian_inplace", "random", "uniform_inplace"}, pointwise::same_shape);
  paddle::add(registry, {"bernoulli", "exponential_", "poisson", "standard_gamma"}, pointwise::same_shape);
  paddle::add(registry, {"dirichlet"}, dirichlet);
  paddle::add(registry, {"multinomial"}, multinomial);
}

}  // namespace symshape::unary_fills
