// What a formula comes to at given sizes, apart from any model.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>

namespace symshape::core {

struct FormulaValue {
  int64_t number;  // a condition's is 0 or 1
  bool is_condition;
};

// Throws Error with Fault::bad_argument if the text is malformed, has no value there, or needs a size that is not
// given.
FormulaValue formula_value(std::string_view text, const std::map<std::string_view, int64_t>& sizes);

}  // namespace symshape::core
