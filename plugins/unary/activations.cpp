// Functions of one tensor that keep its shape, and whose values never become sizes.
#include "common/paddle.hpp"
#include "common/paddle_numbers.hpp"
#include "common/pointwise.hpp"
#include "common/small_tensors.hpp"

namespace symshape::unary_activations {
namespace {

// These kernels take integers too.
void exponential_or_logarithm(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, x.like(is_integer(x.dtype()) ? DType::float32 : x.dtype()));
}

void along_axis(Op& op) {
  pointwise::same_shape(op);
  paddle::axis_of(op, op.attr("axis").integer(-1), op.input(0).rank());
}

void prelu(Op& op) {
  pointwise::same_shape(op);
  const std::string_view mode = op.attr("mode").text("all");
  const Shape alpha = op.input(1).shape();
  if (mode == "all") return op.require(product(alpha) == 1, "alpha must have one element");
  if (mode == "channel") {
    const Shape x = op.input(0).with_rank_at_least(2);
    const Dim channels = x[op.attr("data_format").text("NCHW") == "NCHW" ? 1 : -1];
    return op.require(product(alpha) == channels, "alpha must have one element for each channel");
  }
  if (mode != "element") op.reject("mode must be all, channel or element");
  const Shape x = op.input(0).with_rank_at_least(1);
  op.require(alpha.size() == x.size(), "alpha must have x's rank");
  op.require(product(alpha.slice(1)) == product(x.slice(1)), "alpha must have as many elements as one sample of x");
}

void rrelu(Op& op) {
  pointwise::same_shape(op);
  op.set_optional_output(1, op.input(0).like());
}

void softmax_upper_triangle(Op& op) {
  const Shape x = op.input(0).with_rank(4);
  op.require(x[2] == x[3], "the last two sizes must be equal");
  op.set_output(0, x, op.input(0).dtype());
}

void add_position_encoding(Op& op) {
  const Shape x = op.input(0).with_rank(3);
  op.require(x[2] % 2 == 0, "the number of features must be even");
  op.set_output(0, x, op.input(0).dtype());
}

void shard_index(Op& op) {
  pointwise::same_shape(op);
  op.require(op.input(0).with_rank_at_least(2)[-1] == 1, "the last size must be 1");
  if (op.attr("index_num").present()) op.require_indices(op.input(0), 0, Dim(op.attr("index_num").integer()) - 1);
}

template <bool upper>
void triangle(Op& op) {
  small_tensors::set_triangle(op, op.attr("diagonal").integer(0), upper);
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add_with_twins(registry, {"acos", "acosh",      "asin",   "asinh", "atan",      "atanh",           "cos",
                                    "cosh", "digamma",    "elu",    "erf",   "erfinv",    "gammaln",         "hardtanh",
                                    "i0",   "leaky_relu", "lgamma", "logit", "polygamma", "rsqrt",           "sigmoid",
                                    "silu", "sin",        "sinh",   "tan",   "tanh",      "thresholded_relu"},
                         pointwise::same_shape);
  paddle::add(registry, {"celu",       "clip_by_norm", "clip_by_norm_sr", "conj",       "gelu",
                         "hardshrink", "hardsigmoid",  "hardswish",       "i0e",        "i1",
                         "i1e",        "label_smooth", "logsigmoid",      "mish",       "relu6",
                         "selu",       "soft_relu",    "softplus",        "softshrink", "softsign",
                         "stanh",      "swish",        "tanh_shrink"},
              pointwise::same_shape);
  paddle::add_with_twins(registry, {"exp", "expm1", "log", "log10", "log1p", "log2"}, exponential_or_logarithm);
  paddle::add(registry, {"isfinite", "isfinite_sr"}, pointwise::predicate<true>);
  paddle::add(registry, {"isinf", "isinf_sr", "isnan", "isnan_sr"}, pointwise::predicate<false>);
  paddle::add_with_twins(registry, {"softmax", "renorm"}, along_axis);
  paddle::add(registry, {"log_softmax", "gumbel_softmax"}, along_axis);
  paddle::add_with_twins(registry, {"tril"}, triangle<false>);
  paddle::add_with_twins(registry, {"triu"}, triangle<true>);
  paddle::add(registry, {"prelu"}, prelu);
  paddle::add(registry, {"rrelu"}, rrelu);
  paddle::add(registry, {"fused_softmax_mask_upper_triangle"}, softmax_upper_triangle);
  paddle::add(registry, {"add_position_encoding"}, add_position_encoding);
  paddle::add(registry, {"shard_index"}, shard_index);
}

}  // namespace symshape::unary_activations
