#include "core/solver/monotonicity.hpp"

#include <algorithm>

namespace symshape::core {
namespace {

// Whether it never falls as an operand grows, with true above false. A sum goes by its coefficients.
bool rises_with_operands(const Algebra& algebra, Expr e) {
  switch (algebra.kind(e)) {
    case Kind::symbol:
    case Kind::sum:
    case Kind::min:
    case Kind::max:
    case Kind::is_nonnegative:
    case Kind::all:
    case Kind::any: return true;
    case Kind::floor_div: return algebra.constant_divisor(e).has_value();
    case Kind::constant:
    case Kind::product:
    case Kind::broadcast:
    case Kind::select:
    case Kind::rounded:
    case SYMSHAPE_REAL_KINDS:
    case Kind::truth:
    case Kind::is_zero:
    case Kind::is_nonzero:
    case Kind::broadcastable:
    case Kind::not_broadcastable: return false;
  }
  unreachable_kind();
}

// Adds the moves that may raise `e` if `up`, and those that may lower it if `down`.
void add_moves(const Algebra& algebra, Expr e, bool up, bool down, std::vector<Move>& moves) {
  const SymbolId symbol = algebra.sole_symbol(e);
  if (symbol == Algebra::kNoSymbol) return;
  if (!rises_with_operands(algebra, e)) up = down = true;
  if (algebra.kind(e) == Kind::symbol || (symbol != Algebra::kManySymbols && up && down)) {
    if (down) moves.push_back({symbol, false});
    if (up) moves.push_back({symbol, true});
    return;
  }
  const std::span<const Expr> operands = algebra.operands(e);
  for (size_t i = 0; i < operands.size(); ++i) {
    const bool is_negated = algebra.kind(e) == Kind::sum && algebra.coefficients(e)[i] < 0;
    add_moves(algebra, operands[i], is_negated ? down : up, is_negated ? up : down, moves);
  }
}

}  // namespace

std::vector<Move> helpful_moves(const Algebra& algebra, Cond condition) {
  std::vector<Move> moves;
  moves.reserve(8);
  add_moves(algebra, condition, true, false, moves);
  std::sort(moves.begin(), moves.end());
  moves.erase(std::unique(moves.begin(), moves.end()), moves.end());
  return moves;
}

}  // namespace symshape::core
