// Evenly spaced sizes: the simplest way to name many values of one size.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/solver/integer_set.hpp"

namespace symshape::core {

struct Progression {
  int64_t step = 1;
  Interval range{};  // the lower end is a member
  friend bool operator==(Progression, Progression) = default;
};

// The one within the set that has the most members, with a liking for plain multiples. The set is not empty.
Progression widest_progression(const IntegerSet& set);

// That the size is a member. What `allowed` says already is left out, here and below.
Cond progression_condition(Algebra& algebra, Expr size, Progression progression, Interval allowed);

// "multiples of 32 from 64", "at most 512", "= 4", or nothing.
std::string progression_text(Progression progression, Interval allowed, bool is_plural);

}  // namespace symshape::core
