// Whether two graphs are the same model, and two ops have the same attributes.
#pragma once

#include "core/graph/graph.hpp"

namespace symshape::core {

bool same_attribute(const Attribute& a, const Attribute& b);
// Equal for lists of the same attributes.
uint64_t hash_of(std::span<const Attribute> attributes);

// The same ops in the same order, with the same attributes, types and small constants. Inner names do not count, and
// neither do the contents of weights, which are not read.
bool is_same_graph(const Graph& a, const Graph& b);

}  // namespace symshape::core
