// Whether two graphs are the same model.
#pragma once

#include "core/graph/graph.hpp"

namespace symshape::core {

// The same ops in the same order, with the same attributes, types and small constants. Inner names do not count, and
// neither do the contents of weights, which are not read.
bool is_same_graph(const Graph& a, const Graph& b);

}  // namespace symshape::core
