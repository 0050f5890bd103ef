// Linear algebra on three or more operands: linear layers, chains of products and Einstein summation.
#include "common/cost.hpp"
#include "common/einsum.hpp"
#include "common/expect.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "symshape/rules/matmul.hpp"

namespace symshape::multiary_linalg {
namespace {

void linear_v2(Op& op) {
  const Value x = op.input(0), bias = op.input(2);
  if (!x.has_rank()) op.set_output(0, Value::unranked(x.dtype()));
  const Shape weight = transpose_if(op.attr("transpose_weight").flag(false), op.input(1).with_rank(2));
  op.set_output(0, cost::matmul(op, x.shape(), weight), x.dtype());
  require_broadcasts_to(op, bias.shape(), {weight[1]},
                        "the bias must have one element, or one for each output feature");
}

// The input's first axes are rows, and the rest one row. A padded weight has 4 more of both.
void fc(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).shape(), weight = op.input(1).with_rank(2);
  const int64_t split = op.attr("in_num_col_dims").integer(1), padding = op.attr("padding_weights").flag(false) ? 4 : 0;
  op.require(split >= 1 && split < x.size(), "in_num_col_dims must leave axes on both sides");
  op.require(product(x.slice(split)) == weight[0] - padding, "the input's columns must match the weight's rows");
  const Dim columns = weight[1] - padding;
  if (const Value bias = op.input(2); bias.present()) {
    require_shape(op, bias, bias.rank() == 2 ? Shape{1, columns} : Shape{columns},
                  "the bias must have one element for each output feature");
  }
  op.set_output(0, x.slice(0, split) + Shape{columns}, op.input(0).dtype());
  cost::count(op, x, {columns});
}

void fused_gemm_epilogue(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, Value::unranked(dtype));
  op.set_optional_output(1, Value::unranked(DType::unknown));
  const Shape x = transpose_if(op.attr("trans_x").flag(false), op.input(0).with_rank_at_least(2));
  const Shape y = transpose_if(op.attr("trans_y").flag(false), op.input(1).with_rank(2));
  require_shape(op, op.input(2), {y[1]}, "the bias must have one element for each output feature");
  op.set_output(0, cost::matmul(op, x, y), dtype);
}

void addmm(Op& op) {
  const Shape result = cost::matmul(op, op.input(1).with_rank(2), op.input(2).with_rank(2));
  op.set_output(0, result, op.input(0).dtype());
  require_broadcasts_to(op, op.input(0).with_rank_at_least(1), result, "the input must broadcast to the product");
}

// Paddle does not compare y's batch size, and reads a matrix input as [batch, 1, columns].
void baddbmm(Op& op) {
  const Shape x = op.input(1).with_rank(3), y = op.input(2).with_rank(3);
  const Shape result = cost::matmul(op, x, y.without(0));
  op.set_output(0, result, op.input(0).dtype());
  Shape addend = op.input(0).with_rank_at_least(2);
  if (addend.size() == 2) addend.insert(1, 1);
  require_broadcasts_to(op, addend, result, "the input must broadcast to the product");
}

void bilinear(Op& op) {
  const Shape x = op.input(0).with_rank(2), weight = op.input(2).with_rank(3);
  op.require(x[1] == weight[1], "x's features must match the weight's second size");
  require_shape(op, op.input(1), {x[0], weight[2]}, "y must be [x's rows, the weight's last size]");
  require_optional_shape(op, op.input(3), {1, weight[0]}, "the bias must be [1, output features]");
  op.set_output(0, {x[0], weight[0]}, op.input(0).dtype());
  cost::count(op, weight, {x[0]});
}

// One linear layer for each slot of the first axis.
void batch_fc(Op& op) {
  const Shape x = op.input(0).with_rank(3), weight = op.input(1).with_rank(3);
  require_same_shape(op, weight.without(2), {x[0], x[2]}, "the weight must be [slots, input features, any]");
  require_shape(op, op.input(2), {x[0], weight[2]}, "the bias must be [slots, output features]");
  op.set_output(0, x.with(2, weight[2]), op.input(0).dtype());
  cost::count(op, x, {weight[2]});
}

void multi_dot(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const List<Value> factors = op.input(0).items();
  op.require(factors.size() >= 2, "there must be at least two factors");
  Shape result = factors[0].shape();
  const Shape last = factors[-1].shape();
  op.require(result.size() <= 2 && last.size() <= 2, "the first and last factors must be vectors or matrices");
  for (const Value& factor : factors.slice(1, -1)) result = matmul_shape(op, result, factor.with_rank(2));
  // The cost of a longer chain depends on the order that Paddle picks.
  op.set_output(0, (factors.size() == 2 ? cost::matmul : matmul_shape)(op, result, last), op.input(0).dtype());
}

// The second and third results are kept for the gradient: one scratch tensor for each operand, and the operands.
void einsum(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, Value::unranked(dtype));
  const List<Value> operands = op.input(0).items();
  op.set_optional_output(1, Value::list(List<Value>::filled(operands.size(), Value::unranked(dtype))));
  op.set_optional_output(2, op.input(0));
  op.set_output(0, Einsum::result_shape(op, op.attr("equation").text(), operands, Einsum::Repeats::free), dtype);
}

// Paddle compares none of the sizes of the factors and the pivots.
void lu_solve(Op& op) {
  op.set_output(0, op.input(0).like());
  op.require(op.input(0).rank() >= 2 && op.input(1).rank() >= 2, "b and lu must be matrices");
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  paddle::add(registry, {"fc"}, paddle::unless_empty<fc, 1>);
  paddle::add(registry, {"linear_v2"}, paddle::unless_empty<linear_v2, 1>);
  paddle::add(registry, {"fused_gemm_epilogue"}, fused_gemm_epilogue);
  paddle::add_with_twins(registry, {"addmm"}, addmm);
  paddle::add_with_twins(registry, {"baddbmm"}, paddle::unless_empty<baddbmm, 0, 1, 2>);
  paddle::add(registry, {"bilinear"}, bilinear);
  paddle::add(registry, {"batch_fc"}, batch_fc);
  paddle::add(registry, {"multi_dot"}, multi_dot);
  paddle::add(registry, {"einsum"}, einsum);
  paddle::add(registry, {"lu_solve"}, lu_solve);
}

}  // namespace symshape::multiary_linalg
