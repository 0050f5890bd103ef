#include "core/infer/product_split.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace symshape::core {
namespace {

constexpr int64_t kMaxSplitCoefficient = 256;  // each of its divisors is tried

using FactorPair = std::array<Expr, 2>;

// The two factors, in the order of their symbols, if each has a symbol of its own.
std::optional<FactorPair> factors_by_symbol(const Algebra& algebra, Expr monomial) {
  const std::span<const Expr> factors = algebra.operands(monomial);
  if (algebra.kind(monomial) != Kind::product || factors.size() != 2) return std::nullopt;
  const SymbolId first = algebra.sole_symbol(factors[0]), second = algebra.sole_symbol(factors[1]);
  if (first == second || std::max(first, second) >= Algebra::kManySymbols) return std::nullopt;
  return first < second ? FactorPair{factors[0], factors[1]} : FactorPair{factors[1], factors[0]};
}

}  // namespace

std::optional<Cond> split_product(Algebra& algebra, Solver& solver, Cond condition) {
  if (algebra.kind(condition) != Kind::is_zero) return std::nullopt;
  const Linear difference = algebra.linear(algebra.operands(condition)[0]);
  if (difference.constant != 0 || difference.terms.size() != 2) return std::nullopt;
  Term plain = difference.terms[0], scaled = difference.terms[1];
  if (plain.coefficient != 1 && plain.coefficient != -1) std::swap(plain, scaled);
  if (plain.coefficient != 1 && plain.coefficient != -1) return std::nullopt;
  if (scaled.coefficient < -kMaxSplitCoefficient || scaled.coefficient > kMaxSplitCoefficient) return std::nullopt;
  const std::optional<FactorPair> left = factors_by_symbol(algebra, plain.monomial);
  const std::optional<FactorPair> right = factors_by_symbol(algebra, scaled.monomial);
  if (!left || !right) return std::nullopt;

  const auto dominates = [&](const FactorPair& greater, const FactorPair& less) {
    const auto is_ordered = [&](size_t i) {
      return solver.bounds(less[i]).lower >= 1 && solver.decide(algebra.at_least(greater[i], less[i])) == Truth::proved;
    };
    return is_ordered(0) && is_ordered(1);
  };
  const int64_t scale = -plain.coefficient * scaled.coefficient;
  for (int64_t divisor = 1; divisor <= scale; ++divisor) {
    if (scale % divisor != 0) continue;
    const FactorPair shared{algebra.multiply((*right)[0], algebra.constant(divisor)),
                            algebra.multiply((*right)[1], algebra.constant(scale / divisor))};
    if (dominates(*left, shared) || dominates(shared, *left)) {
      return algebra.both(algebra.equal((*left)[0], shared[0]), algebra.equal((*left)[1], shared[1]));
    }
  }
  return std::nullopt;
}

}  // namespace symshape::core
