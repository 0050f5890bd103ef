// Reads the syntax that Printer writes.
#pragma once

#include <functional>
#include <string_view>

#include "core/algebra/algebra.hpp"

namespace symshape::core {

// Gives the expression that a name stands for, or throws. `x[2]` is passed as one name.
using NameResolver = std::function<Expr(std::string_view name)>;

// These throw Error with Fault::bad_argument, naming the column.
Expr parse_formula(Algebra& algebra, std::string_view text, const NameResolver& resolve);
Expr parse_formula_or_condition(Algebra& algebra, std::string_view text, const NameResolver& resolve);
Cond parse_condition(Algebra& algebra, std::string_view text, const NameResolver& resolve);

}  // namespace symshape::core
