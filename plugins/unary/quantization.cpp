// Quantizers that find their own scales.
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"

namespace symshape::unary_quantization {
namespace {

void fake_quantize(Op& op) {
  op.set_output(0, op.input(0).like());
  op.set_optional_output(1, {1}, op.input(0).dtype());
}

void fake_quantize_channels(Op& op) {
  const Value x = op.input(0);
  const int64_t axis = op.attr("quant_axis").integer(0);
  op.require(axis == 0 || axis == 1, "quant_axis must be 0 or 1");
  op.set_output(0, x.like());
  op.set_optional_output(1, {x.has_rank() ? x.shape()[axis] : unknown_size()}, x.dtype());
}

// Transposes the weight, and packs two 4-bit numbers into a byte.
void weight_quantize(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  const std::string_view algorithm = op.attr("algo").text("weight_only_int8");
  const int64_t group = op.attr("group_size").integer(-1);
  op.require(group == -1 || group == 64 || group == 128, "group_size must be -1, 64 or 128");
  if (algorithm != "weight_only_int8" && algorithm != "weight_only_int4" && algorithm != "llm.int8") {
    op.set_output(0, Value::unranked(DType::int8));
    leave_open();
  }
  op.require(x[0] % 16 == 0 && x[1] % 16 == 0, "the weight's sizes must be multiples of 16");
  op.set_output(0, {algorithm == "weight_only_int4" ? floor_div(x[1], 2) : x[1], x[0]}, DType::int8);
  op.set_optional_output(1, group > 0 ? Shape{ceil_div(x[0], group), x[1]} : Shape{x[1]},
                         algorithm == "llm.int8" ? DType::float32 : op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"fake_quantize_abs_max", "fake_quantize_dequantize_abs_max"}, fake_quantize);
  paddle::add(registry, {"fake_channel_wise_quantize_abs_max", "fake_channel_wise_quantize_dequantize_abs_max"},
              paddle::unless_empty<fake_quantize_channels, 0>);
  paddle::add(registry, {"weight_quantize"}, weight_quantize);
}

}  // namespace symshape::unary_quantization
