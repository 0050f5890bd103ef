// What still holds a size to one value, after the caller has freed it from the value that the file fixes.
#pragma once

#include <string>
#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

struct Pin {
  SymbolId size;
  int64_t value;
  NodeId node;
  std::vector<std::string> constants;  // the op's operands that are fixed: "shape: int64[2] {1, -1}". Safe to print
};

// In the order of the ops. An op that sees the size only through one of these is not found until that one is mended.
std::vector<Pin> pins(const Analysis& analysis);

}  // namespace symshape::core
