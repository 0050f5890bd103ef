// Norms, of the standard and of ONNX Runtime.
#include "common/expect.hpp"
#include "common/images.hpp"
#include "onnx/operands.hpp"
#include "symshape/rules/axes.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::onnx_normalization {
namespace {

void require_per_channel(Op& op, std::initializer_list<int64_t> operands, Dim channels) {
  for (const int64_t index : operands) {
    require_optional_shape(op, op.input(index), {channels}, "each weight must have one entry for each channel");
  }
}

// Results after the first are statistics, shaped and typed as the mean that it takes.
void batch_normalization(Op& op) {
  op.set_output(0, op.input(0).like());
  for (int64_t index = 1; index < op.output_count(); ++index) op.set_optional_output(index, op.input(3).like());
  const Shape x = op.input(0).with_rank_at_least(1);
  if (op.version() >= 9 || onnx::is_one(op, "spatial", true)) {
    require_per_channel(op, {1, 2, 3, 4}, x.size() == 1 ? 1 : x[1]);
    return;
  }
  for (const int64_t index : {1, 2, 3, 4}) {
    require_same_shape(op, op.input(index).with_rank(x.size() - 1), x.slice(1),
                       "each weight must be shaped as a sample");
  }
}

void instance_normalization(Op& op) {
  op.set_output(0, op.input(0).like());
  require_per_channel(op, {1, 2}, op.input(0).with_rank_at_least(3)[1]);
}

// The weights are per group until opset 21, and per channel from then on. A single one broadcasts.
void group_normalization(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape x = op.input(0).with_rank_at_least(2);
  const Dim channels = x[1];
  op.require(!is_empty(x), "the input must not be empty");
  const int64_t groups = op.attr("num_groups").integer();
  images::require_groups_divide(op, channels, groups);
  for (const int64_t index : {1, 2}) {
    require_broadcasts_to(op, op.input(index).with_rank(1), {op.version() < 21 ? groups : channels},
                          "scale and bias must have one entry for each channel, or before opset 21 for each group");
  }
}

// The result has the scale's dtype. Only ONNX Runtime's LayerNormalization before opset 17 and the RMS norms let that
// differ from the input's.
void layer_normalization(Op& op) {
  const Value input = op.input(0);
  const DType stash = op.attr("stash_type").dtype(DType::float32);
  op.set_output(0, input.like(pointwise::common_dtype(op.input(1), input)));
  for (int64_t index = 1; index < op.output_count(); ++index) op.set_optional_output(index, Value::unranked(stash));
  Shape x = input.shape();
  for (const Value& weight : {op.input(1), op.input(2)}) {
    if (weight.has_rank()) require_broadcasts_to(op, weight.shape(), x, "scale and bias must broadcast to the input");
  }
  for (int64_t axis = normalize_axis(op, op.attr("axis").integer(-1), x.size()); axis < x.size(); ++axis) {
    op.require(x[axis] > 0, "the normalized axes must not be empty");
    x[axis] = 1;
  }
  for (int64_t index = 1; index < op.output_count(); ++index) op.set_optional_output(index, x, stash);
}

void skip_layer_normalization(Op& op) {
  const Value input = op.input(0);
  for (const int64_t index : {0, 3}) op.set_optional_output(index, input.like());
  for (const int64_t index : {1, 2}) op.set_optional_output(index, Value::unranked(DType::float32));
  const Shape x = input.with_rank_at_least(2);
  op.require(x.size() <= 3, "the input must have rank 2 or 3");
  op.require(x[-1] >= 1, "the normalized axis must not be empty");
  for (const int64_t index : {1, 2}) op.set_optional_output(index, x.with(-1, 1), DType::float32);
  require_per_channel(op, {2, 3, 4}, x[-1]);
  // The kernel repeats skip's batch as often as it takes.
  const Shape skip = op.input(1).with_rank_at_least(2);
  op.require(skip.size() <= x.size(), "skip must not have a higher rank than the input");
  require_same_shape(op, skip.slice(-2), x.slice(-2), "skip must match the input's last two sizes");
}

// With a skip operand, the second result is the sum that it normalizes.
void fused_group_norm(Op& op) {
  const Image image = Image::of(op.input(0).with_rank(4), op.attr("channels_last").flag(true));
  images::require_groups_divide(op, image.channels, op.attr("groups").integer());
  require_per_channel(op, {1, 2, 4}, image.channels);
  for (const int64_t index : {0, 1}) op.set_optional_output(index, image.shape(), op.input(0).dtype());
  if (!op.input(3).has_rank()) return;
  const Image skip = Image::of(op.input(3).with_rank_at_least(2), image.channels_last);
  op.require(skip.batch == image.batch && skip.channels == image.channels,
             "skip must match the input's batch and channels");
  require_broadcasts_to(op, skip.spatial, image.spatial, "skip must be as large as the input, or a single pixel");
}

void lp_normalization(Op& op) {
  op.set_output(0, op.input(0).like());
  normalize_axis(op, op.attr("axis").integer(-1), op.input(0).rank());
}

void local_response_normalization(Op& op) {
  pointwise::same_shape(op);
  onnx::note_runtime_limit(op, op.input(0).rank() == 4);
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.BatchNormalization", batch_normalization);
  registry.add("ai.onnx.InstanceNormalization", instance_normalization);
  registry.add("ai.onnx.GroupNormalization", group_normalization);
  registry.add({"ai.onnx.LayerNormalization", "ai.onnx.RMSNormalization", "ai.onnx.SimplifiedLayerNormalization"},
               layer_normalization);
  registry.add({"com.microsoft.SkipLayerNormalization", "com.microsoft.SkipSimplifiedLayerNormalization"},
               skip_layer_normalization);
  registry.add({"com.microsoft.GroupNorm", "com.microsoft.SkipGroupNorm"}, fused_group_norm);
  registry.add("ai.onnx.LpNormalization", lp_normalization);
  registry.add("ai.onnx.LRN", local_response_normalization);
  registry.add("ai.onnx.MeanVarianceNormalization", pointwise::same_shape);
}

}  // namespace symshape::onnx_normalization
