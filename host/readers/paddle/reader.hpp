// Reads Paddle's PIR JSON.
#pragma once

#include <memory>
#include <string_view>

#include "core/graph/graph.hpp"

namespace symshape::host {

// Throws core::Error. The graph does not refer to `bytes`.
std::unique_ptr<core::Graph> read_paddle(std::string_view bytes);

}  // namespace symshape::host
