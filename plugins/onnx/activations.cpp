// Functions that keep their input's shape and whose values never become sizes, with ONNX Runtime's fusions of them.
#include "common/pointwise.hpp"
#include "common/small_tensors.hpp"
#include "onnx/operands.hpp"
#include "symshape/rules/axes.hpp"

namespace symshape::onnx_activations {
namespace {

void softmax(Op& op) {
  pointwise::same_shape(op);
  normalize_axis(op, op.attr("axis").integer(op.version() >= 13 ? -1 : 1), op.input(0).rank());
}

void trilu(Op& op) {
  const Element offset = op.input(1).present() ? onnx::scalar_input(op, 1, "k must have one element") : Dim(0);
  small_tensors::set_triangle(op, offset.integer() ? *offset.integer() : unknown_integer(),
                              op.attr("upper").flag(true));
}

void image_scaler(Op& op) {
  const Shape x = op.input(0).shape();
  op.require(x.size() >= 4, "the input must be [batch, channels, height, width]");
  const int64_t biases = op.attr("bias").present() ? op.attr("bias").reals().size() : 0;
  if (biases > 0) op.require(x[1] == biases, "bias must have one entry for each channel");
  op.set_output(0, x.slice(0, 4), op.input(0).dtype());  // ONNX Runtime drops any further axes
}

void dropout(Op& op) {
  const Value x = op.input(0);
  for (const Value& setting : op.inputs(1)) {
    if (setting.present()) pointwise::sole_element(op, setting, "ratio and training_mode must have one element");
  }
  op.set_output(0, x.like());
  op.set_optional_output(1, x.like(op.version() >= 10 ? DType::boolean : x.dtype()));
}

void require_bias_on_last_axis(Op& op, const Value& x, const Value& bias) {
  op.require(bias.with_rank(1)[0] == x.with_rank_at_least(1)[-1], "the bias must match the input's last size");
}

void bias_gelu(Op& op) {
  pointwise::same_shape(op);
  op.require(op.input(0).rank() >= 1, "the input must have rank at least 1");
  if (op.input(1).present()) require_bias_on_last_axis(op, op.input(0), op.input(1));
}

// ONNX Runtime has no CPU kernel for narrow floats, and expands the op into others, which broadcast.
void fast_gelu(Op& op) {
  const Value x = op.input(0), bias = op.input(1);
  if (x.dtype() != DType::float16 && x.dtype() != DType::bfloat16) return bias_gelu(op);
  op.set_output(0, bias.present() ? pointwise::broadcast_like(op, x, bias, x.dtype()) : x.like());
}

void bias_split_gelu(Op& op) {
  const Value x = Value::tensor(op.input(0).with_rank(3), op.input(0).dtype());
  require_bias_on_last_axis(op, x, op.input(1));
  pointwise::set_gated_half(op, x);
}

void bias_add(Op& op) {
  const Value x = Value::tensor(op.input(0).with_rank(3), op.input(0).dtype());
  require_bias_on_last_axis(op, x, op.input(1));
  op.set_output(0, pointwise::like_both(op, x, op.input(2), x.dtype(), "skip must have the input's shape"));
}

// The output of Dropout(data + bias) + residual.
void set_bias_dropout(Op& op) {
  const Value x = op.input(0);
  const Value bias = op.input(1).like();
  pointwise::same_shape(op);
  if (op.input(2).present()) pointwise::like_both(op, x, op.input(2), x.dtype(), "the residual must have data's shape");
  if (!x.has_rank() || !bias.has_rank()) return;
  if (bias.rank() == 1) return require_bias_on_last_axis(op, x, bias);
  require_same_shape(op, x.shape(), bias.shape(), "a bias that is no vector must have data's shape");
}

void bias_dropout(Op& op) {
  set_bias_dropout(op);
  op.set_optional_output(1, op.input(0).like(DType::boolean));
}

// The mask has one bit for each element.
template <Rule set_first_output>
void with_bitmask(Op& op) {
  set_first_output(op);
  op.set_optional_output(1, {ceil_div(pointwise::element_count(op.input(0)), 32)}, DType::uint32);
}

void gated_add(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, pointwise::like_both(op, x, op.input(1), x.dtype(), "X and Y must have the same shape"));
  op.require(x.with_rank_at_least(1)[-1] >= 1, "the rows of X must not be empty");
  const Dim width = op.input(3).present() ? op.input(3).with_rank(2)[0] : Dim(1);
  if (op.input(3).present()) op.require(op.input(3).with_rank(2)[1] == 1, "gate_weight must have one column");
  require_same_shape(op, op.input(2).shape(), x.with_rank_at_least(1).with(-1, width),
                     "the gate must have one entry, or one row for gate_weight, for each row of X");
}

void is_all_finite(Op& op) {
  op.require(op.input(0).present(), "there must be at least one input");
  op.set_output(0, {}, DType::boolean);
}

}  // namespace

void add_rules(Registry& registry) {
  for (const char* name :
       {"Acos",      "Acosh",    "Asin",  "Asinh", "Atan",   "Atanh",          "Celu",        "Cos",
        "Cosh",      "Elu",      "Erf",   "Exp",   "Expm1",  "Gelu",           "HardSigmoid", "HardSwish",
        "LeakyRelu", "Log1p",    "Mish",  "Selu",  "Shrink", "Sigmoid",        "Sin",         "Sinh",
        "Softplus",  "Softsign", "Swish", "Tan",   "Tanh",   "ThresholdedRelu"}) {
    registry.add(("ai.onnx." + std::string(name)).c_str(), pointwise::same_shape);
  }
  // The standard has dropped these, but ONNX Runtime still runs them.
  registry.add({"ai.onnx.Affine", "ai.onnx.ParametricSoftplus", "ai.onnx.Scale", "ai.onnx.ScaledTanh"},
               pointwise::same_shape);
  registry.add("ai.onnx.ImageScaler", image_scaler);
  registry.add({"com.microsoft.BiasSoftmax", "com.microsoft.Gelu", "com.microsoft.QuickGelu", "com.microsoft.SampleOp",
                "com.microsoft.ScaledSiLU"},
               pointwise::same_shape);
  registry.add({"ai.onnx.IsInf", "ai.onnx.IsNaN"}, pointwise::predicate<false>);
  registry.add({"ai.onnx.Hardmax", "ai.onnx.LogSoftmax", "ai.onnx.Softmax"}, softmax);
  registry.add({"ai.onnx.GeGLU", "ai.onnx.SwiGLU", "com.microsoft.SwiGLU"}, pointwise::gated_unit);
  registry.add({"ai.onnx.Trilu", "com.microsoft.Trilu"}, trilu);
  registry.add("ai.onnx.Dropout", dropout);
  registry.add("com.microsoft.BiasGelu", bias_gelu);
  registry.add("com.microsoft.FastGelu", fast_gelu);
  registry.add("com.microsoft.BiasSplitGelu", bias_split_gelu);
  registry.add("com.microsoft.BiasAdd", bias_add);
  registry.add("com.microsoft.BiasDropout", bias_dropout);
  registry.add("com.microsoft.BitmaskBiasDropout", with_bitmask<set_bias_dropout>);
  registry.add("com.microsoft.BitmaskDropout", with_bitmask<pointwise::same_shape>);
  registry.add("com.microsoft.GatedAdd", gated_add);
  registry.add("com.microsoft.IsAllFinite", is_all_finite);
}

}  // namespace symshape::onnx_activations
