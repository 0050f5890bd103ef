// Pools, and the ops that undo windows.
#include <utility>

#include "common/arithmetic.hpp"
#include "common/indexing.hpp"
#include "common/selection.hpp"
#include "onnx/operands.hpp"
#include "onnx/windows.hpp"

namespace symshape::onnx_pooling {
namespace {

using onnx::AutoPad;

Image image_operand(Op& op, bool channels_last) {
  const Value x = op.input(0);
  const Attribute window = op.attr("kernel_shape");
  if (!x.has_rank()) op.set_output(0, Value::unranked(x.dtype()));
  return Image::of(window.present() ? x.with_rank(window.integers().size() + 2) : x.with_rank_at_least(3),
                   channels_last || op.attr("channels_last").flag(false));
}

Image pooled_image(Op& op, bool channels_last) {
  Image image = image_operand(op, channels_last);
  const Cond no_batch = image.batch == 0;
  constexpr const char* kEmpty = "only the batch may be empty";
  op.require(image.channels > 0 || no_batch, kEmpty);
  for (const Dim size : image.spatial) op.require(size > 0 || no_batch, kEmpty);
  return image;
}

Windows pool_windows(Op& op, AutoPad mode) {
  const Shape sizes = to_shape(op.attr("kernel_shape").integers());
  for (const Dim size : sizes) op.require(size > 0, "kernel_shape must be positive");
  return onnx::padded_windows(op, sizes, mode);
}

// In ceil mode ONNX Runtime divides in float32, and then drops a last window that would start past the input.
Dim count_overhanging_windows(Op& op, Dim input, Window window, bool drops_last) {
  constexpr int64_t kExactInFloat32 = 1 << 24;
  const Dim room = input + (window.pad_before + window.pad_after - window.extent());
  if (drops_last) window.pad_after = min(window.pad_after, window.extent() - window.stride);
  const Dim exact = count_windows(op, input, window, Overhang::keep);
  if (guard(room, INT64_MIN, kExactInFloat32 - 1)) return exact;
  const auto as_float = [](Dim size) { return numeric::held(size, DType::float32); };
  const Element quotient = numeric::divide(as_float(room), as_float(window.stride), DType::float32);
  const std::optional<Dim> steps = numeric::rounded<numeric::Rounding::up>(quotient).integer();
  if (!steps) return unknown_size();
  return *steps + select(*steps * window.stride >= input + window.pad_before, 0, 1);
}

template <bool channels_last>
void pool(Op& op) {
  Image image = pooled_image(op, channels_last);
  const AutoPad mode = onnx::auto_pad(op);
  const bool ceil_mode = onnx::is_one(op, "ceil_mode");
  Windows windows = pool_windows(op, mode);
  Cond pads_fit = true;
  for (int64_t axis = 0; axis < windows.size(); ++axis) {
    Window& window = windows[axis];
    pads_fit = pads_fit && window.pad_before < window.size && window.pad_after < window.size;
    if (mode == AutoPad::same) {
      // ONNX Runtime pads as if there were no dilation.
      window.pad_after = same_padding(op, image.spatial[axis], {window.size, window.stride});
      if (op.name() == "ai.onnx.MaxPool") pads_fit = pads_fit && window.pad_after >= 0;
      if (ceil_mode) {
        window.pad_before = trunc_div(window.pad_after + (op.attr("auto_pad").text() == "SAME_LOWER" ? 1 : 0), 2);
        window.pad_after -= window.pad_before;
      }
    }
    Dim& size = image.spatial[axis];
    size = ceil_mode ? count_overhanging_windows(op, size, window, mode != AutoPad::same)
                     : count_windows(op, size, window, Overhang::truncate);
  }
  const Shape result = image.shape();
  op.set_output(0, result, op.input(0).dtype());
  if (op.wants_output(1)) {
    op.set_output(1,
                  moving::positions_on(Value::tensor(result, DType::int64), op.input(0), product(op.input(0).shape())));
  }
  onnx::note_runtime_limit(op, pads_fit);
}

void masked_pool(Op& op) {
  pool<false>(op);
  const Shape x = op.input(0).shape(), mask = op.input(1).with_rank(x.size());
  require_same_shape(op, mask.slice(2), x.slice(2), "the mask must have the input's spatial sizes");
  op.require((mask[0] > 0 && mask[1] > 0) || x[0] == 0, "the mask must not be empty");
}

void global_pool(Op& op) {
  Image image = pooled_image(op, false);
  for (Dim& size : image.spatial) size = 1;
  op.set_output(0, image.shape(), op.input(0).dtype());
}

template <Rule plain_pool>
void blocked(Op& op) {
  op.require(op.input(0).with_rank(4)[1] % 8 == 0, "the channels must be whole blocks");
  plain_pool(op);
}

void quantized_global_pool(Op& op) {
  Image image = image_operand(op, false);
  onnx::require_scalar_quantizers(op, {1, 2, 3, 4});
  for (Dim& size : image.spatial) op.require(std::exchange(size, 1) > 0, "the spatial sizes must not be 0");
  op.set_output(0, image.shape(), op.input(0).dtype());
}

void max_unpool(Op& op) {
  const Windows windows = pool_windows(op, AutoPad::none);
  const Shape x = op.input(0).with_rank(windows.size() + 2);
  require_same_shape(op, x, op.input(1).with_rank(x.size()), "the input and the indices must have the same shape");
  Shape result = x;
  for (int64_t axis = 2; axis < x.size(); ++axis) {
    result[axis] = cover_windows(op, x[axis], windows[axis - 2]);
    op.require(result[axis] > 0, "the windows must cover more than the padding");
  }
  if (const Value target = op.input(2); target.present()) {
    const Shape requested =
        onnx::integers_of_length(op, target, x.size(), "output_shape must have one entry for each axis");
    require_same_shape(op, requested.slice(0, 2), x.slice(0, 2), "output_shape must keep the batch and the channels");
    op.require(product(requested.slice(2)) >= product(result.slice(2)), "output_shape is too small for the input");
    result = x.slice(0, 2) + requested.slice(2);
  }
  op.set_output(0, result, op.input(0).dtype());
  moving::require_indices(op, 1, {product(result)}, false, moving::Negatives::refused);
}

void col2im(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape columns = op.input(0).with_rank(3), spatial = onnx::vector_input(op, 1).integers(),
              block = onnx::vector_input(op, 2).integers();
  op.require(spatial.size() == block.size(), "image_shape and block_shape must be equally long");
  op.require(columns[1] > 0, "the columns must not be empty");
  const Windows windows = onnx::padded_windows(op, block, AutoPad::none);
  op.set_output(0, images::fold_columns(op, columns, spatial, windows, Overhang::drop), op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add({"ai.onnx.MaxPool", "ai.onnx.AveragePool", "ai.onnx.LpPool", "com.microsoft.QLinearAveragePool"},
               pool<false>);
  registry.add("com.microsoft.MaxpoolWithMask", masked_pool);
  registry.add("com.microsoft.NhwcMaxPool", pool<true>);
  registry.add({"ai.onnx.GlobalAveragePool", "ai.onnx.GlobalMaxPool", "ai.onnx.GlobalLpPool"}, global_pool);
  registry.add("com.microsoft.QLinearGlobalAveragePool", quantized_global_pool);
  registry.add({"com.microsoft.nchwc.AveragePool", "com.microsoft.nchwc.MaxPool"}, blocked<pool<false>>);
  registry.add({"com.microsoft.nchwc.GlobalAveragePool", "com.microsoft.nchwc.GlobalMaxPool"}, blocked<global_pool>);
  registry.add("ai.onnx.MaxUnpool", max_unpool);
  registry.add("ai.onnx.Col2Im", col2im);
}

}  // namespace symshape::onnx_pooling
