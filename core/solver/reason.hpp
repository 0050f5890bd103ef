// Why the solver left a question undecided.
#pragma once

#include <cstdint>
#include <string>

namespace symshape::core {

enum class Reason : uint8_t {
  open_outcome,  // sizes that meet the facts show that there was nothing to prove
  nonlinear,     // it has a product, a quotient or a rounding of sizes, for which no method is complete
  // One of limits.hpp ran out.
  search_steps,
  depth,
  operands,
  linear_steps,
  nearby_facts,
  large_numbers,
};

constexpr bool is_limit(Reason reason) { return reason != Reason::open_outcome && reason != Reason::nonlinear; }

// A clause for users, in the words of docs/limits.md: "the solver used up its 400 steps of search".
std::string describe(Reason reason);

}  // namespace symshape::core
