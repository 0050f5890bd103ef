// How ONNX's convolutions and pools spell their windows.
#pragma once

#include "common/images.hpp"

namespace symshape::onnx {

enum class AutoPad { none, valid, same };

inline AutoPad auto_pad(Op& op) {
  const std::string_view mode = op.attr("auto_pad").text("NOTSET");
  if (mode == "NOTSET" || mode.empty()) return AutoPad::none;
  if (mode == "VALID") return AutoPad::valid;
  op.require(mode == "SAME_UPPER" || mode == "SAME_LOWER", "auto_pad must be NOTSET, VALID, SAME_UPPER or SAME_LOWER");
  return AutoPad::same;
}

// Windows of these sizes, from `strides`, `dilations` and, unless `mode` overrides it, `pads`.
inline Windows padded_windows(Op& op, const Shape& sizes, AutoPad mode) {
  Windows windows = images::strided_windows(op, sizes);
  return mode == AutoPad::none ? images::pad_starts_then_ends(op, std::move(windows), "pads") : windows;
}

}  // namespace symshape::onnx
