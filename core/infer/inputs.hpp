// Gives the inputs their symbols, under the caller's options.
#pragma once

#include <string_view>
#include <unordered_map>

#include "core/infer/context.hpp"
#include "core/infer/options.hpp"

namespace symshape::core {

// The symbol for each name that the file gives to a dimension of an input.
using NamedDims = std::unordered_map<std::string_view, Expr>;

// Fills in Analysis::inputs, premises and assumptions. Throws Error with Fault::bad_argument for a bad option.
NamedDims bind_inputs(ShapeContext& context, const Options& options);

}  // namespace symshape::core
