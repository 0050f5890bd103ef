// Values at concrete input sizes.
#pragma once

#include <string>
#include <vector>

#include "core/queries/evaluator.hpp"

namespace symshape::core {

struct SizedValue {
  const Value* value;
  std::vector<Interval> dims{};     // each a point, unless it depends on data
  std::vector<SizedValue> items{};  // of a list
};

std::vector<SizedValue> sized_values(const Analysis& analysis, std::span<const Value* const> values, const Box& box);

// "3", "0..100", "0.." with no upper bound, or "?".
std::string range_text(Interval range);

// "[1, 0..100, 4]", "([2], [3])" for a list, or "[...]" for an unknown rank.
std::string shape_text(const SizedValue& sized);

// Likewise, with a tensor's dtype before it.
std::string type_text(const SizedValue& sized);

}  // namespace symshape::core
