// What the caller states about a model's inputs.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/solver/interval.hpp"

namespace symshape::core {

// The values that some input sizes take.
struct StatedRange {
  std::string name;  // as in a formula: a symbol or INPUT[AXIS]. It is a glob unless something has just that name
  Interval range;
};

using Number = std::variant<int64_t, double>;

// The contents of a small input.
struct StatedContents {
  std::string input;
  std::vector<Number> elements;
};

struct Options {
  std::vector<StatedRange> dims{};     // of two that name one size, the later counts
  std::vector<std::string> assumes{};  // conditions on the inputs' symbols, as formulas
  std::vector<StatedContents> values{};
  bool ignore_declared = false;  // use the declared types of inputs and weights only
  bool separate_names = false;   // input dimensions with equal names are not taken to be equal
  int64_t least_size = 1;        // of a dynamic input size whose range is not stated
  bool looks_past_pins = false;  // a condition that pins a freed size is logged, but is no fact
  bool equal_names = false;  // the caller states what is otherwise assumed of equal names, so a rewrite may rely on it
  // Spells out wrapping and rounding wherever they are not ruled out, fills in Analysis::first_found, and derives no
  // contract.
  bool for_rewriting = false;
  bool counts_costs = false;  // fills in Analysis::charges
};

}  // namespace symshape::core
