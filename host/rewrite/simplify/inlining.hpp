// Puts functions' bodies in place of their calls, since each call has sizes of its own.
#pragma once

#include "host/rewrite/simplify/tree.hpp"

namespace symshape::host::onnx {

// Only functions with an op that simplifying could remove, and with opsets that the model can import. The model must
// have been read, which refuses recursion and bounds the expansion. Afterwards each value's name is unique.
void inline_functions(ModelTree& model);

}  // namespace symshape::host::onnx
