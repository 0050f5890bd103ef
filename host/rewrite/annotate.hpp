// Writes dtypes and shapes into an ONNX model, with formulas as dim_param.
#pragma once

#include <string>
#include <string_view>

#include "host/readers/onnx/reader.hpp"
#include "host/rewrite/editor.hpp"
#include "host/rewrite/safe_analysis.hpp"

namespace symshape::host::onnx {

// The edit that annotates the model which `analysis`, that must outlive it, was made from. It takes only the graph,
// rules and options from there. Both throw core::Error, with Fault::bad_argument if the model is another or not ONNX.
Edit annotation(const core::Analysis& analysis);

// `listing` is that of `outline`.
std::string annotated(std::string_view outline, const OnnxListing& listing, const SafeAnalysis& safe);

}  // namespace symshape::host::onnx
