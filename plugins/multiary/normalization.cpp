// Norms, and other ops that scale each channel.
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/paddle_empty.hpp"
#include "common/paddle_images.hpp"
#include "symshape/rules/axes.hpp"

namespace symshape::multiary_normalization {
namespace {

constexpr const char* kPerChannel = "scale and bias must have one entry for each channel";

// Sets the first result, and only the dtype of `count` statistics if their shapes cannot be known.
DType begin_norm(Op& op, int64_t count) {
  const Value x = op.input(0);
  const DType dtype = paddle::statistics_dtype(x.dtype());
  op.set_output(0, x.like());
  for (int64_t index = 1; index <= count && !x.has_rank(); ++index) {
    op.set_optional_output(index, Value::unranked(dtype));
  }
  return dtype;
}

void set_statistics(Op& op, int64_t count, const Shape& shape, DType dtype) {
  const Value statistic = Value::tensor(shape, dtype);
  for (int64_t index = 1; index <= count; ++index) op.set_optional_output(index, statistic);
}

void require_scale_and_bias(Op& op, int64_t first, Dim length, const char* message) {
  require_optional_shape(op, op.input(first), {length}, message);
  require_optional_shape(op, op.input(first + 1), {length}, message);
}

// Likewise, for the kernels that return at once on an empty input.
void require_per_channel_unless_empty(Op& op, int64_t first, Dim channels, const char* message) {
  for (const Value& operand : {op.input(first), op.input(first + 1)}) {
    if (!operand.present()) continue;
    const Cond fits = operand.with_rank(1)[0] == channels;
    if (!fits.proved()) op.require(fits || !paddle::is_filled(op.input(0)), message);
  }
}

Shape rank_2_to_5(Op& op) {
  op.require(op.input(0).rank() <= 5, "the input must have rank 2 to 5");
  return op.input(0).with_rank_at_least(2);
}

// The last result is scratch space, whose size is the kernel's own affair.
void set_batch_statistics(Op& op, Dim channels, DType dtype) {
  set_statistics(op, 4, {channels}, dtype);
  op.set_optional_output(5, Value::unranked(DType::uint8));
}

void batch_norm(Op& op) {
  const DType dtype = begin_norm(op, 4);
  const Dim channels = paddle::image_of(op, rank_2_to_5(op), paddle::Last::all_but_nchw).channels;
  require_per_channel_unless_empty(op, 3, channels, kPerChannel);
  const bool testing = op.attr("is_test").flag(false) && !op.attr("trainable_statistics").flag(false);
  if (testing || op.attr("use_global_stats").flag(false)) {
    require_per_channel_unless_empty(op, 1, channels, "mean and variance must have one entry for each channel");
  }
  set_batch_statistics(op, channels, dtype);
}

// Channels are last. Operands before `scale` are added together.
template <int64_t scale>
void fused_batch_norm(Op& op) {
  const DType dtype = begin_norm(op, 4);
  const Shape x = rank_2_to_5(op);
  if (scale > 1) require_same_shape(op, x, op.input(1).with_rank(x.size()), "x and z must have the same shape");
  require_scale_and_bias(op, scale, x[-1], kPerChannel);
  set_batch_statistics(op, x[-1], dtype);
}

void layer_norm(Op& op) {
  const DType dtype = begin_norm(op, 2);
  const Shape x = op.input(0).shape();
  const int64_t axis = op.attr("begin_norm_axis").integer(1);
  op.require(axis > 0 && axis < x.size(), "begin_norm_axis must be above 0 and below the rank");
  require_scale_and_bias(op, 1, product(x.slice(axis)),
                         "scale and bias must have one entry for each normalized element");
  set_statistics(op, 2, x.slice(0, axis), dtype);
}

void group_norm(Op& op) {
  const DType dtype = begin_norm(op, 2);
  const Image image = paddle::image_of(op, op.input(0).with_rank_at_least(2), paddle::Last::all_but_nchw);
  const int64_t groups = op.attr("groups").integer();
  images::require_groups_divide(op, image.channels, groups);
  op.require(image.channels >= groups, "there must be a channel for each group");
  require_scale_and_bias(op, 1, image.channels, kPerChannel);
  set_statistics(op, 2, {image.batch, groups}, dtype);
}

void instance_norm(Op& op) {
  const DType dtype = begin_norm(op, 2);
  const Shape x = rank_2_to_5(op);
  require_per_channel_unless_empty(op, 1, x[1], kPerChannel);
  set_statistics(op, 2, {x[0] * x[1]}, dtype);
}

DType quantized_dtype(Op& op) {
  if (op.attr("quant_scale").real(-1) <= 0) return op.input(0).dtype();
  const double bound = op.attr("quant_max_bound").real();
  return bound == 127 ? DType::int8 : bound == 448 ? DType::float8_e4m3fn : DType::unknown;
}

void fused_rms_norm_quant(Op& op) {
  op.set_output(0, op.input(0).like(quantized_dtype(op)));
  op.set_optional_output(1, op.input(0).like());
  op.set_optional_output(2, Value::unranked(DType::float32));
  const Shape x = op.input(0).shape();
  const int64_t axis = normalize_axis(op, op.attr("begin_norm_axis").integer(), x.size());
  op.require(op.input(3).with_rank_at_least(1)[0] == product(x.slice(axis)),
             "norm_weight must have one entry for each normalized element");
  op.set_optional_output(2, x.slice(0, axis), DType::float32);
}

// x + bias + residual, and then its norm if there are weights.
void fused_bias_residual_layernorm(Op& op) {
  const Value x = op.input(0), residual = op.input(2);
  const bool normalizes = op.input(3).present() || op.input(4).present();
  op.set_output(0, x.like(normalizes ? quantized_dtype(op) : x.dtype()));
  op.set_optional_output(1, x.like());
  const Shape shape = x.shape();
  const int64_t axis = normalize_axis(op, op.attr("begin_norm_axis").integer(), shape.size());
  for (const int64_t index : {1, 3, 4}) {
    require_optional_shape(op, op.input(index), {product(shape.slice(axis))},
                           "each weight must have one entry for each normalized element");
  }
  if (residual.present()) op.require(product(residual.shape()) == product(shape), "the residual must be as large as x");
  for (const int64_t index : {2, 3}) op.set_optional_output(index, {product(shape.slice(0, axis))}, DType::float32);
}

// Until Paddle 3.3 this was the name of fused_rms_norm_quant, which its attributes tell apart.
void rms_norm(Op& op) {
  if (op.attr("begin_norm_axis").present()) return fused_rms_norm_quant(op);
  const DType dtype = begin_norm(op, 1);
  const Shape normalized = to_shape(op.attr("normalized_shape").integers());
  const Shape x = op.input(0).with_rank_at_least(normalized.size());
  const int64_t axis = x.size() - normalized.size();
  require_same_shape(op, x.slice(axis), normalized, "the input must end in normalized_shape");
  if (op.input(1).present()) {
    require_same_shape(op, op.input(1).with_rank(normalized.size()), normalized, "scale must have normalized_shape");
  }
  // There is one statistic for each row. Whether several leading sizes are flattened is not documented.
  op.set_optional_output(1, axis == 1 ? Value::tensor({x[0]}, dtype) : Value::unranked(dtype));
}

void spectral_norm(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape weight = rank_2_to_5(op);
  const int64_t axis = op.attr("dim").integer(0);
  op.require(axis == 0 || axis == 1, "dim must be 0 or 1");
  op.require(op.input(1).with_rank_at_least(1)[0] == weight[axis], "u must be as long as the weight is along dim");
  op.require(op.input(2).with_rank_at_least(1)[0] == product(weight.without(axis)),
             "v must be as long as the product of the weight's other sizes");
}

void affine_channel(Op& op) {
  op.set_output(0, op.input(0).like());
  const Image image =
      paddle::image_of(op, op.input(0).with_rank_at_least(2), paddle::Last::all_but_nchw, "data_layout");
  require_scale_and_bias(op, 1, image.channels, kPerChannel);
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add(registry, {"batch_norm", "batch_norm_", "sync_batch_norm_"}, batch_norm);
  paddle::add_with_twins(registry, {"fused_batch_norm_act"}, fused_batch_norm<1>);
  paddle::add_with_twins(registry, {"fused_bn_add_activation"}, fused_batch_norm<2>);
  paddle::add(registry, {"layer_norm"}, layer_norm);
  paddle::add(registry, {"group_norm"}, group_norm);
  paddle::add(registry, {"instance_norm"}, instance_norm);
  paddle::add(registry, {"rms_norm"}, rms_norm);
  paddle::add(registry, {"fused_rms_norm_quant"}, fused_rms_norm_quant);
  paddle::add(registry, {"fused_bias_residual_layernorm"}, fused_bias_residual_layernorm);
  paddle::add(with_products, {"spectral_norm"}, spectral_norm);
  paddle::add_with_twins(registry, {"affine_channel"}, paddle::unless_empty<affine_channel, 0>);
}

}  // namespace symshape::multiary_normalization
