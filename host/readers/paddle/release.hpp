// The release of Paddle that wrote a file, for the ops whose meaning has changed since.
#pragma once

#include <cstdint>

#include "core/graph/graph.hpp"

namespace symshape::host::paddle {

struct Release {
  int64_t major;
  int64_t minor;
  bool is_stated = true;  // by the file
};

// Gives every op the attribute "paddle_release", numbered as Paddle does it: 3002000 is 3.2. Before 3.0 they also
// get "paddle_before_3". Call it once all ops are read.
void record_release(core::Graph& graph, Release release);

}  // namespace symshape::host::paddle
