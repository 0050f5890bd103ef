#include "core/infer/data_bounds.hpp"

#include <algorithm>

namespace symshape::core {
namespace {

// From `e >= 0`.
bool bound_by(Analysis& analysis, Expr e) {
  Algebra& algebra = analysis.algebra;
  if (!algebra.is_open(e)) return false;
  const SymbolId id = algebra.symbols_in(e).back();
  Symbol& symbol = analysis.symbols[id];
  const Linear form = algebra.linear(e);
  const auto term = std::ranges::find(form.terms, symbol.expr, &Term::monomial);
  if (term == form.terms.end()) return false;
  const int64_t factor = term->coefficient;
  const Expr rest = algebra.subtract(e, algebra.multiply(symbol.expr, factor));
  if (std::ranges::binary_search(algebra.symbols_in(rest), id)) return false;

  const Expr bound =
      factor < 0 ? algebra.floor_div(rest, -factor) : algebra.multiply(algebra.floor_div(rest, factor), -1);
  const std::optional<int64_t> number = algebra.as_constant(bound);
  if (factor < 0) {
    symbol.upper = symbol.upper ? algebra.min(*symbol.upper, bound) : bound;
    symbol.range.upper = std::min(symbol.range.upper, number.value_or(INT64_MAX));
  } else {
    symbol.lower = symbol.lower ? algebra.max(*symbol.lower, bound) : bound;
    symbol.range.lower = std::max(symbol.range.lower, number.value_or(INT64_MIN));
  }
  return !symbol.range.empty();
}

}  // namespace

bool bound_open_size(Analysis& analysis, Cond condition) {
  Algebra& algebra = analysis.algebra;
  const std::span<const Expr> parts = algebra.operands(condition);
  if (algebra.kind(condition) == Kind::all) {
    return std::ranges::all_of(parts, [&](Cond part) { return bound_open_size(analysis, part); });
  }
  if (algebra.kind(condition) == Kind::is_zero) {
    return bound_by(analysis, parts[0]) && bound_by(analysis, algebra.multiply(parts[0], -1));
  }
  return algebra.kind(condition) == Kind::is_nonnegative && bound_by(analysis, parts[0]);
}

}  // namespace symshape::core
