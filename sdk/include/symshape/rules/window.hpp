// Sliding windows, as convolutions and pools move them over an image.
#pragma once

#include <utility>

#include "symshape/pack.hpp"

namespace symshape {

// A shape, split into batch, channels and the sizes that a window slides along.
struct Image {
  Dim batch;
  Dim channels;
  Shape spatial;
  bool channels_last = false;

  static Image of(const Shape& shape, bool channels_last = false) {
    if (channels_last) return {shape[0], shape[-1], shape.slice(1, -1), true};
    return {shape[0], shape[1], shape.slice(2), false};
  }
  [[nodiscard]] Shape shape() const {
    Shape result;
    result.reserve(spatial.size() + 2);
    result.push_back(batch);
    for (const Dim size : spatial) result.push_back(size);
    result.insert(channels_last ? -1 : 1, channels);
    return result;
  }
};

// A window along one axis.
struct Window {
  Dim size = 1;
  Dim stride = 1;
  Dim dilation = 1;
  Dim pad_before = 0;
  Dim pad_after = 0;

  // How far it reaches, with the gaps of its dilation.
  [[nodiscard]] Dim extent() const { return dilation * (size - 1) + 1; }
};

using Windows = List<Window>;

// What a kernel does about a window that hangs over the end of the padded input.
enum class Overhang {
  drop,      // leaves it out, and needs one window that fits
  truncate,  // leaves it out, but divides as C does: an input that is a little too short gives 1, and then 0
  keep,      // counts it
};

inline void require_positive_steps(Op& op, const Window& window) {
  op.require(window.stride > 0, "strides must be positive");
  op.require(window.dilation > 0, "dilations must be positive");
}

// The total padding that gives ceil(input / stride) windows. It is negative where the last one ends early.
inline Dim same_padding(Op& op, Dim input, const Window& window) {
  require_positive_steps(op, window);
  return (ceil_div(input, window.stride) - 1) * window.stride + window.extent() - input;
}

// How many places the window takes along an axis of this size.
inline Dim count_windows(Op& op, Dim input, const Window& window, Overhang overhang) {
  constexpr const char* kTooSmall = "the input is too small for the window";
  require_positive_steps(op, window);
  const Dim stride = window.stride;
  const Dim room = input + (window.pad_before + window.pad_after - window.extent());
  if (overhang == Overhang::keep) {
    op.require(room > -2 * stride, kTooSmall);
    return ceil_div(room, stride) + 1;
  }
  const Cond fits = room >= 0;
  const Dim whole = floor_div(room + stride, stride);
  if (overhang == Overhang::drop) {
    op.require(fits, kTooSmall);
    return whole;
  }
  if (fits.proved()) return whole;
  op.require(room > -2 * stride, kTooSmall);
  if (stride.is(1) || (room % stride).is(0)) return whole;
  const Cond nonempty = room > -stride;
  return nonempty.proved() ? max(whole, 1) : select(nonempty, max(whole, 1), 0);
}

inline Shape count_windows(Op& op, Shape spatial, const Windows& windows, Overhang overhang) {
  for (int64_t axis = 0; axis < spatial.size(); ++axis) {
    spatial[axis] = count_windows(op, spatial[axis], windows[axis], overhang);
  }
  return spatial;
}

// The size that `count` windows cover, less the padding: what a transposed convolution or an unpooling gives.
inline Dim cover_windows(Op& op, Dim count, const Window& window) {
  require_positive_steps(op, window);
  return (count - 1) * window.stride + (window.extent() - window.pad_before - window.pad_after);
}

}  // namespace symshape
