// What simplifying knows of single ops: when one does nothing, and what other operand would do the same.
#pragma once

#include <optional>
#include <vector>

#include "host/rewrite/simplify/facts.hpp"

namespace symshape::host::onnx {

// Which operand the node's one result is, if it does nothing.
std::optional<size_t> passed_through(FactsSoFar& facts, core::NodeId node);

struct Spelling {
  Sizes sizes;
  std::optional<bool> allows_zero{};  // for a Reshape
};

// Contents for an operand with which the node gives the same results, and fails in the same cases. Those likely to
// take the fewest nodes come first.
std::vector<Spelling> other_spellings(FactsSoFar& facts, core::NodeId node, size_t operand);

}  // namespace symshape::host::onnx
