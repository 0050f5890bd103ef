// How Paddle's ops on images spell their layouts and windows.
#pragma once

#include "common/images.hpp"
#include "common/paddle.hpp"

namespace symshape::paddle {

// Kernels disagree on which values of `data_format` put the channels last.
enum class Last { nhwc, nhwc_or_ndhwc, all_but_nchw };

inline Image image_of(Op& op, const Shape& shape, Last last, const char* attribute = "data_format") {
  const std::string_view format = op.attr(attribute).text("NCHW");
  if (last == Last::all_but_nchw) return Image::of(shape, format != "NCHW");
  return Image::of(shape, format == "NHWC" || (last == Last::nhwc_or_ndhwc && format == "NDHWC"));
}

inline bool pads_to_same(Op& op) { return op.attr("padding_algorithm").text("EXPLICIT") == "SAME"; }

// Windows of these sizes over `spatial`, from `strides`, `dilations`, `paddings` and `padding_algorithm`.
inline Windows padded_windows(Op& op, const Shape& spatial, const Shape& sizes) {
  op.require(sizes.size() == spatial.size(), "the window must have one size for each spatial axis");
  Windows windows = images::strided_windows(op, sizes);
  const std::string_view algorithm = op.attr("padding_algorithm").text("EXPLICIT");
  const Integers pads = op.attr("paddings").integers(Integers::filled(sizes.size(), 0));
  const bool symmetric = pads.size() == sizes.size();
  op.require(symmetric || pads.size() == 2 * sizes.size(), "paddings must have one or two entries for each axis");
  for (int64_t axis = 0; axis < sizes.size() && algorithm != "VALID"; ++axis) {
    Window& window = windows[axis];
    if (algorithm == "SAME") {
      window.dilation = 1;
      window.pad_after = same_padding(op, spatial[axis], window);
      if (!(window.size >= window.stride).proved()) window.pad_after = max(window.pad_after, 0);
    } else {
      window.pad_before = pads[symmetric ? axis : 2 * axis];
      window.pad_after = pads[symmetric ? axis : 2 * axis + 1];
    }
  }
  return windows;
}

// The spatial sizes after a convolution, or a pool that is not in ceil mode.
inline Shape slide(Op& op, Shape spatial, const Shape& sizes) {
  const Windows windows = padded_windows(op, spatial, sizes);
  const bool same = pads_to_same(op);
  for (int64_t axis = 0; axis < spatial.size(); ++axis) {
    Dim& size = spatial[axis];
    // The general count is equal, but spells out the padding.
    const bool by_stride = same && (size > 0).proved();
    size =
        by_stride ? ceil_div(size, windows[axis].stride) : count_windows(op, size, windows[axis], Overhang::truncate);
  }
  return spatial;
}

// The dtype in which a norm keeps its statistics.
inline DType statistics_dtype(DType dtype) {
  return dtype == DType::float16 || dtype == DType::bfloat16 ? DType::float32 : dtype;
}

}  // namespace symshape::paddle
