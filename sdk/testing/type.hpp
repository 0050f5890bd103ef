// A value's type as the test kit holds it, whether a test wrote it or the engine gave it.
#pragma once

#include <functional>

#include "formula.hpp"
#include "symshape/symshape.h"

namespace symshape::testing {

struct Type {
  enum class Kind { anything, none, unknown, tensor, list, pattern_list };

  Kind kind = Kind::unknown;
  symshape_dtype dtype = SYMSHAPE_DTYPE_UNKNOWN;
  bool has_rank = false;
  std::vector<Formula> dims{};  // of a tensor; or a pattern list's length
  std::vector<Formula> elements{};
  std::vector<Type> items{};        // or the one pattern
  std::vector<Formula> extremes{};  // none, or the least and the greatest
};

std::string_view trimmed(std::string_view text);

// Throws std::invalid_argument.
Type parse_type(std::string_view text);
Type from_record(const symshape_type_info& record);
std::string to_text(const Type& type);

// Every size, length, element and extreme, in items too.
void for_each_formula(Type& type, const std::function<void(Formula&)>& visit);

}  // namespace symshape::testing
