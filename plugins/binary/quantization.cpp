// Ops that apply given scales.
#include "common/paddle.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::binary_quantization {
namespace {

void dequantize(Op& op) { op.set_output(0, op.input(0).like(op.input(1).dtype())); }

// Undoes weight_quantize. Only Paddle 3.0 has out_dtype.
void weight_dequantize(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  const Dim columns = op.attr("algo").text("weight_only_int8") == "weight_only_int4" ? 2 * x[0] : x[0];
  const int64_t group = op.attr("group_size").integer(-1);
  const Shape scales = group > 0 ? Shape{ceil_div(x[1], group), columns} : Shape{columns};
  require_same_shape(op, op.input(1).with_rank(scales.size()), scales,
                     "there must be a scale for each column, in each group of rows");
  op.set_output(0, {x[1], columns}, op.attr("out_dtype").dtype(op.input(1).dtype()));
}

void apply_per_channel_scale(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  op.require(op.input(1).with_rank(1)[0] == x[1], "there must be a scale for each column");
  op.set_output(0, x, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"dequantize_abs_max", "dequantize_log", "fake_dequantize_max_abs"}, dequantize);
  paddle::add(registry, {"weight_dequantize"}, weight_dequantize);
  paddle::add(registry, {"apply_per_channel_scale"}, apply_per_channel_scale);
}

}  // namespace symshape::binary_quantization
