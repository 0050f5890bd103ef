// A simple, wide family of input sizes that is proved to meet the whole contract.
#pragma once

#include <optional>
#include <string>

#include "core/infer/analysis.hpp"

namespace symshape::core {

struct WorkingSizes {
  std::string text;   // "height and width multiples of 32, sequence at most 512", or "any sizes"
  std::string holds;  // the same as a condition, which with the stated ranges and premises implies the contract
};

// The family is not empty. Nothing if no sizes that work are found.
std::optional<WorkingSizes> working_sizes(const Analysis& analysis);

}  // namespace symshape::core
