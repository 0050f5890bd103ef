// A value's elements in messages. A shape is made of such elements, and they say more than their count.
#pragma once

#include <string>

#include "core/infer/value.hpp"

namespace symshape::core {

// As describe(), with the elements of a short integer tensor: "int64[2] {N, -1}".
std::string describe_with_elements(const Value& value, Printer& print);

}  // namespace symshape::core
