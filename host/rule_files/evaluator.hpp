// Computes a signature's formulas for one op, through the pack ABI.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "host/rule_files/signature.hpp"
#include "symshape/pack.hpp"

namespace symshape::host::rule_files {

// By variable; a number is a list of one. An operand that is absent, or of unknown rank, leaves some without a value.
using Bindings = std::vector<std::optional<Shape>>;

template <class T>
struct Evaluated {
  T value;
  Cond is_defined;           // false where it divides by zero, for one
  const Mention* bad_index;  // the first that is past its list's end
  bool is_lost;              // a float in it rounds to no int64
};

// Every variable that the formula mentions must have a value.
Evaluated<Dim> evaluate_size(const Signature& signature, const Bindings& bindings, const Formula& formula);
// Of the parts that must all hold, as in `(a and b)` or `x < y <= z`, it leaves out those with a variable that has
// none.
Evaluated<Cond> evaluate_condition(const Signature& signature, const Bindings& bindings, const Formula& formula);

}  // namespace symshape::host::rule_files
