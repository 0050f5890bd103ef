// A model that ONNX Runtime's optimiser has saved may pad its channels to blocks of 8 or 16, as suited that processor.
// The file does not say which, but its filters show it.
#pragma once

#include "core/graph/graph.hpp"

namespace symshape::host::onnx {

// Gives each ReorderInput that feeds a convolution the attribute symshape.padded_channels.
void note_padded_channels(core::Graph& graph);

}  // namespace symshape::host::onnx
