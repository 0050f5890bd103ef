// Reads the syntax that Printer writes.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/algebra/algebra.hpp"

namespace symshape::core {

// Gives the expression that a name stands for, or throws. `x[2]` is passed as one name.
using NameResolver = std::function<Expr(std::string_view name)>;

// These throw Error with Fault::bad_argument, naming the column.
Expr parse_formula(Algebra& algebra, std::string_view text, const NameResolver& resolve);
Expr parse_formula_or_condition(Algebra& algebra, std::string_view text, const NameResolver& resolve);
Cond parse_condition(Algebra& algebra, std::string_view text, const NameResolver& resolve);

// How far a formula that stands in other text reaches.
enum class FormulaPart {
  size,
  bound,      // a size that ends before `if`
  condition,  // likewise
  conjunct,   // a condition that also ends before `and` and `or`
};

struct FormulaMistake {
  size_t offset;
  std::string cause;
};

// Reads from `at`, and moves that past the formula. Names are views of the text, and a call of a function that formulas
// lack, such as `len(x)`, is passed as one. Throws FormulaMistake.
Expr parse_formula_part(Algebra& algebra, std::string_view text, size_t& at, FormulaPart part,
                        const NameResolver& resolve);

}  // namespace symshape::core
