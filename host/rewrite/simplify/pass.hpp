// One pass of simplifying over a model whose shapes are known.
#pragma once

#include <string_view>

#include "host/rewrite/safe_analysis.hpp"
#include "host/rewrite/simplify/tree.hpp"

namespace symshape::host::onnx {

// `safe` is the analysis of `outline`, in which each value's name is unique.
ModelTree simplified_once(std::string_view outline, const SafeAnalysis& safe);

}  // namespace symshape::host::onnx
