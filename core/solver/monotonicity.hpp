// Which way each symbol must move for a condition to come true.
#pragma once

#include <vector>

#include "core/algebra/algebra.hpp"

namespace symshape::core {

struct Move {
  SymbolId symbol;
  bool up;
  friend auto operator<=>(const Move&, const Move&) = default;
};

// The moves that may make the condition true, sorted and each once. No other can, so no other's opposite makes it
// false.
std::vector<Move> helpful_moves(const Algebra& algebra, Cond condition);

}  // namespace symshape::core
