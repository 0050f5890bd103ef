// Gives the inputs their symbols, under the caller's options.
#pragma once

#include <string_view>
#include <unordered_map>

#include "core/infer/context.hpp"
#include "core/infer/options.hpp"

namespace symshape::core {

// The symbol for each name that the file gives to a dimension of an input.
using NamedDims = std::unordered_map<std::string_view, Expr>;

struct BoundInputs {
  NamedDims named;
  Options on_data;  // the ranges and conditions that name an open symbol, which has no name yet
};

// Fills in Analysis::inputs, premises and assumptions. It takes what is stated about data out of Analysis::options,
// since another inference may number the open symbols otherwise. Throws Error with Fault::bad_argument for a bad
// option.
BoundInputs bind_inputs(ShapeContext& context, const Options& options);

// Narrows the open symbols' bounds, once they have their names. Throws likewise.
void bound_data_sizes(ShapeContext& context, const Options& on_data);

}  // namespace symshape::core
