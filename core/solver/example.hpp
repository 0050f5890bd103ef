// Tries a few plain sizes, since most questions that have no proof are seen at once to have a counterexample.
#pragma once

#include "core/algebra/algebra.hpp"
#include "core/solver/facts.hpp"

namespace symshape::core {

// The facts that an example must meet.
enum class Heed : uint8_t {
  all_facts,
  most_facts,  // of a symbol that is in many, only the comparisons
  comparisons,
};

// Whether it finds sizes that meet those facts and at which the formula's value is in the range. True is 1.
bool has_example(const Algebra& algebra, const Facts& facts, Expr e, Interval wanted, Heed heed);

}  // namespace symshape::core
