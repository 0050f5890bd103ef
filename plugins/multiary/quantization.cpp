// Quantizers that keep state, and products with quantized weights.
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/paddle_empty.hpp"
#include "common/paddle_images.hpp"

namespace symshape::multiary_quantization {
namespace {

// Results after the first are single numbers: the scale, and the state of its moving average.
void moving_average(Op& op) {
  op.set_output(0, op.input(0).like());
  for (const int64_t index : {1, 2, 3}) op.set_optional_output(index, {1}, op.input(0).dtype());
}

void fake_quantize_range_abs_max(Op& op) {
  op.set_output(0, op.input(0).like());
  op.set_optional_output(1, {1}, op.input(0).dtype());
  op.set_optional_output(2, {op.attr("window_size").integer(10000)}, op.input(0).dtype());
}

void fake_channel_wise_dequantize_max_abs(Op& op) {
  op.set_output(0, op.input(0).like());
  const List<Value> scales = op.input(1).items();
  const bool twice = scales.size() == 2;
  const int64_t axis = twice ? op.attr("x_num_col_dims").integer(1) : op.attr("quant_axis").integer(0);
  op.require(product(scales[0].shape()) == op.input(0).shape()[axis], "there must be a scale for each channel");
  if (twice) op.require(product(scales[1].shape()) == 1, "the second scale must be a single number");
}

// The state's shapes depend on whether the op is training, and nothing reads them in inference.
void set_linear_results(Op& op, DType dtype) {
  op.set_output(0, op.input(0).like(dtype));
  for (const int64_t index : {1, 2, 3}) op.set_optional_output(index, Value::unranked(dtype));
}

// The whole numbers that it gives are stored as floats.
void quantize_linear(Op& op) { set_linear_results(op, op.input(0).dtype()); }

void dequantize_linear(Op& op) {
  set_linear_results(op, op.input(1).dtype());
  const int64_t axis = op.attr("quant_axis").integer(0);
  if (axis < 0 || op.attr("only_observer").flag(false) || !paddle::written_before_3(op)) return;
  op.require(product(op.input(1).shape()) == op.input(0).shape()[axis], "there must be a scale for each channel");
}

// The weight is transposed, and may pack several columns into a row, so the scales give the result's width.
void set_product(Op& op, Dim columns) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).with_rank_at_least(1), weight = op.input(1).with_rank(2);
  op.require(x[-1] == weight[1], "the input must be as wide as the weight");
  op.require(weight[0] % 16 == 0 && weight[1] % 16 == 0, "the weight's sizes must be multiples of 16");
  require_optional_shape(op, op.input(2), {columns}, "the bias must have one entry for each column");
  op.set_output(0, x.with(-1, columns), op.input(0).dtype());
  cost::count(op, x, {columns});
}

void weight_only_linear(Op& op) {
  set_product(op, op.input(3).with_rank(op.attr("group_size").integer(-1) > 0 ? 2 : 1)[-1]);
}

void llm_int8_linear(Op& op) {
  const Dim columns = op.input(1).with_rank(2)[0];
  op.require(op.input(3).with_rank(1)[0] == columns, "there must be a scale for each column");
  set_product(op, columns);
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add_with_twins(registry,
                         {"fake_quantize_moving_average_abs_max", "fake_quantize_dequantize_moving_average_abs_max",
                          "moving_average_abs_max_scale"},
                         moving_average);
  paddle::add_with_twins(registry, {"fake_quantize_range_abs_max"}, fake_quantize_range_abs_max);
  paddle::add(registry, {"fake_channel_wise_dequantize_max_abs"}, fake_channel_wise_dequantize_max_abs);
  paddle::add_with_twins(registry, {"quantize_linear"}, paddle::unless_empty<quantize_linear, 0, 1>);
  paddle::add_with_twins(registry, {"dequantize_linear"}, paddle::unless_empty<dequantize_linear, 0, 1>);
  paddle::add(with_products, {"weight_only_linear"}, weight_only_linear);
  paddle::add(with_products, {"llm_int8_linear"}, llm_int8_linear);
}

}  // namespace symshape::multiary_quantization
