// Reads ONNX's wire format.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/graph/graph.hpp"

namespace symshape::host {

// Never touches the bytes of large weights, so `bytes` may be a mapped file. Small constants in external data are read
// only from inside `folder`; with an empty one, from nowhere. Throws core::Error. The graph does not refer to `bytes`.
std::unique_ptr<core::Graph> read_onnx(std::string_view bytes, const std::string& folder);

}  // namespace symshape::host
