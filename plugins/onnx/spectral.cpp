// Fourier transforms. A signal's last axis has size 1 for real numbers and 2 for complex ones.
#include "common/cost.hpp"
#include "common/frames.hpp"
#include "onnx/operands.hpp"
#include "symshape/rules/axes.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::onnx_spectral {
namespace {

void require_real_or_complex(Op& op, Dim parts) {
  op.require(parts >= 1 && parts <= 2, "the last size must be 1 (real) or 2 (complex)");
}

Dim dft_axis(Op& op) {
  if (op.version() < 20) return op.attr("axis").integer(1);
  return op.input(2).present() ? op.input(2).integer() : -2;
}

// The one-sided inverse restores a real signal from half of its spectrum.
void dft(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, Value::unranked(dtype));
  const Shape x = op.input(0).with_rank_at_least(2);
  const bool onesided = op.attr("onesided").flag(false), to_real = onesided && op.attr("inverse").flag(false);
  require_real_or_complex(op, x[-1]);
  if (to_real) op.require(x[-1] == 2, "a one-sided inverse needs a complex input");
  const Shape parts{to_real ? 1 : 2};
  const std::optional<int64_t> given_axis = dft_axis(op).constant();
  if (!given_axis) {
    const bool resizes = onesided || op.input(1).present();
    return op.set_output(0, (resizes ? unknown_shape(x.size() - 1) : x.without(-1)) + parts, dtype);
  }
  const int64_t axis = normalize_axis(op, *given_axis, x.size());
  op.require(axis != x.size() - 1, "axis must not be the last, which holds the parts of a number");
  Dim length = to_real ? 2 * (x[axis] - 1) : x[axis];
  if (op.input(1).present()) {
    onnx::scalar_input(op, 1, "dft_length must be a scalar");
    length = op.input(1).integer();
    op.require(length >= 1, "dft_length must be positive");
  }
  const Shape result = x.without(-1).with(axis, frequency_bins(length, onesided && !to_real));
  op.require(x[axis] >= 1 || is_empty(result), "the signal must not be empty");
  op.set_output(0, result + parts, dtype);
}

Dim stft_frame_length(Op& op, Dim signal_length) {
  const Value window = op.input(2), given = op.input(3);
  if (!window.present()) return given.present() ? given.integer() : signal_length;
  const Dim length = window.with_rank(1)[0];
  if (given.present()) op.require(given.integer() == length, "the window must be frame_length long");
  return length;
}

// ONNX Runtime also takes a real signal without its last axis.
void stft(Op& op) {
  const Value signal = op.input(0);
  const Shape x = signal.has_rank() ? signal.shape() : signal.with_rank(2);
  op.require(x.size() == 2 || x.size() == 3, "the signal must have rank 2 or 3");
  if (x.size() == 3) require_real_or_complex(op, x[2]);
  const Dim length = stft_frame_length(op, x[1]);
  op.require(length >= 1, "a frame must not be empty");
  const Dim frames = frame_count(op, x[1], length, op.input(1).integer());
  op.set_output(0, {x[0], frames, frequency_bins(length, op.attr("onesided").flag(true)), 2}, signal.dtype());
  onnx::note_runtime_limit(op, op.input(2).present() || op.input(3).present());
}

void mel_weight_matrix(Op& op) {
  op.set_output(0, {frequency_bins(op.input(1).integer(), true), op.input(0).integer()},
                op.attr("output_datatype").dtype(DType::float32));
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  with_products.add("ai.onnx.DFT", dft);
  with_products.add("ai.onnx.STFT", stft);
  registry.add("ai.onnx.MelWeightMatrix", mel_weight_matrix);
}

}  // namespace symshape::onnx_spectral
