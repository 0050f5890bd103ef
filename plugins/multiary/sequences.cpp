// Sequences of different lengths. Most lie end to end along axis 0, with offsets that are data.
#include "common/cost.hpp"
#include "common/paddle.hpp"

namespace symshape::multiary_sequences {
namespace {

// A negative max_len asks for the longest of the lengths.
void mask(Op& op) {
  const DType dtype = op.attr("out_dtype").dtype();
  op.set_output(0, Value::unranked(dtype));
  const Dim asked = op.input(1).integer();
  const Dim width = (asked >= 0).proved() ? asked : select(asked >= 0, asked, unknown_size());
  op.set_output(0, op.input(0).shape() + Shape{width}, dtype);
}

void pool(Op& op) {
  const Shape shape = op.input(0).with_rank_at_least(2).with(0, unknown_size());
  op.set_output(0, shape, op.input(0).dtype());
  op.set_optional_output(
      1, op.attr("pooltype").text() == "MAX" ? Value::tensor(shape, DType::int32) : Value::unranked(DType::int32));
}

void conv(Op& op) {
  const Shape x = op.input(0).with_rank(2), filter = op.input(2).with_rank(2);
  op.require(op.attr("context_stride").integer(1) == 1, "context_stride must be 1");
  op.require(filter[0] == x[1] * op.attr("context_length").integer(),
             "the filter must have context_length rows for each feature");
  op.set_output(0, {x[0], filter[1]}, op.input(0).dtype());
  cost::count(op, filter, {x[0]});
}

void match_matrix(Op& op) {
  const Shape x = op.input(0).with_rank(2), y = op.input(1).with_rank(2), w = op.input(2).with_rank(3);
  op.require(w[0] == x[1] && w[1] == op.attr("dim_t").integer() && w[2] == y[1],
             "w must be [x's features, dim_t, y's features]");
  op.set_output(0, {unknown_size(), 1}, op.input(0).dtype());
  op.set_optional_output(1, {unknown_size(), 1}, op.input(0).dtype());
}

void pyramid_hash(Op& op) {
  const Shape x = op.input(0).with_rank(2), w = op.input(1).with_rank(2);
  const Dim width = op.attr("num_emb").integer(), run = op.attr("rand_len").integer();
  op.require(run > 0, "rand_len must be positive");
  op.require(width % run == 0, "num_emb must be a multiple of rand_len");
  op.require(w[0] == run + op.attr("space_len").integer() && w[1] == 1, "w must be [space_len + rand_len, 1]");
  op.set_output(0, {unknown_size(), width}, op.input(1).dtype());
  op.set_optional_output(1, Value::unranked(DType::int32));
  op.set_optional_output(2, x, DType::float32);
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add(registry, {"sequence_mask"}, mask);
  paddle::add(registry, {"sequence_pool"}, pool);
  paddle::add(with_products, {"sequence_conv"}, conv);
  paddle::add(with_products, {"match_matrix_tensor"}, match_matrix);
  paddle::add(registry, {"pyramid_hash"}, pyramid_hash);
}

}  // namespace symshape::multiary_sequences
