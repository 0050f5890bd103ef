// Reads the format of Paddle 1 and 2: a .pdmodel or __model__ file.
#pragma once

#include <memory>
#include <string_view>

#include "core/graph/graph.hpp"

namespace symshape::host {

// Throws core::Error. The graph does not refer to `bytes`.
std::unique_ptr<core::Graph> read_pdmodel(std::string_view bytes);

}  // namespace symshape::host
