// Copies a model, with new types for the results of its nodes.
#pragma once

#include <string_view>

#include "core/infer/analysis.hpp"
#include "host/annotate/pieces.hpp"

namespace symshape::host::onnx {

// The pieces refer to `model`. Throws core::Error.
Pieces rewrite_model(std::string_view model, const core::Analysis& analysis);

}  // namespace symshape::host::onnx
