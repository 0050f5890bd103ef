// Models that more than one fuzz program uses.
#pragma once

#include "host/tests/onnx_writer.hpp"

namespace symshape::onnx_writer {

// Has named and unnamed sizes, a periodic condition, and an input whose contents set a shape.
inline Bytes pyramid_model() {
  const Bytes halve = ints_attribute("kernel_shape", {1, 1}) + ints_attribute("strides", {2, 2});
  const Bytes scales = tensor("scales", SYMSHAPE_FLOAT32, {4}, field(9, raw<float>({1, 1, 2, 2})));
  return model(input("x", tensor_type({"batch", "3", "H", ""})) + input("target", tensor_type({"2"}, SYMSHAPE_INT64)) +
               initializer(scales) + node("MaxPool", {"x"}, {"small"}, halve) +
               node("Resize", {"small", "", "scales"}, {"large"}) + node("Add", {"x", "large"}, {"sum"}) +
               node("Reshape", {"sum", "target"}, {"y"}) + output("y"));
}

}  // namespace symshape::onnx_writer
