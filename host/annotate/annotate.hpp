// Writes an analysis into the ONNX model that it was made from: dtypes and shapes, with formulas as dim_param.
// Both functions throw core::Error, with Fault::bad_argument if the model is another one or is not ONNX.
#pragma once

#include <string>
#include <string_view>

#include "core/infer/analysis.hpp"

namespace symshape::host {

std::string annotate_bytes(std::string_view model, const core::Analysis& analysis);

// Streams the weights. `output_path` may be `model_path`; a failure or an interrupt leaves the old file there whole.
void annotate_file(const std::string& model_path, const core::Analysis& analysis, const std::string& output_path);

}  // namespace symshape::host
