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

// Gives every op the attribute "paddle_release", numbered as Paddle does it: 3002000 is 3.2.
void record_release(core::Graph& graph, Release release);

}  // namespace symshape::host::paddle
