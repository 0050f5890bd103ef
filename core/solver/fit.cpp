// Finds a plainer formula that agrees with one of a single symbol at every member of its domain.
#include <algorithm>

#include "core/algebra/exact.hpp"
#include "core/solver/reasoner.hpp"
#include "core/solver/set_condition.hpp"

namespace symshape::core {
namespace {

struct Staircase {
  int64_t rise = 0;  // on average, over `run`
  int64_t run = 1;
  int floors = 0;
};

// Of a formula that has only sums and divisions by constants.
std::optional<Staircase> staircase_of(const Algebra& algebra, Expr e) {
  if (algebra.kind(e) == Kind::symbol) return Staircase{1, 1};
  Staircase total;
  if (const std::optional<int64_t> divisor = algebra.constant_divisor(e)) {
    const std::optional<Staircase> inner = staircase_of(algebra, algebra.operands(e)[0]);
    if (!inner) return std::nullopt;
    total = {inner->rise, exact_product(inner->run, *divisor), inner->floors + 1};
  } else if (algebra.kind(e) == Kind::sum) {
    for (size_t i = 0; i < algebra.operands(e).size(); ++i) {
      const std::optional<Staircase> term = staircase_of(algebra, algebra.operands(e)[i]);
      if (!term) return std::nullopt;
      const int64_t run = exact_product(total.run / std::gcd(total.run, term->run), term->run);
      const int64_t rise = exact_product(exact_product(term->rise, run / term->run), algebra.coefficients(e)[i]);
      total = {exact_sum(exact_product(total.rise, run / total.run), rise), run, total.floors + term->floors};
    }
  } else {
    return std::nullopt;
  }
  if (total.rise == INT64_MIN) throw Unrepresentable();
  const int64_t shared = std::gcd(total.rise, total.run);
  return Staircase{total.rise / shared, total.run / shared, total.floors};
}

}  // namespace

// Several floors often add up to one: x - x // 2 is (x + 1) // 2, and x + x % 2 is 2*((x + 1) // 2). How far the
// formula strays from its trend says which.
Expr Reasoner::simplest_staircase(Expr e) {
  const SymbolId symbol = algebra_.sole_symbol(e);
  if (symbol == Algebra::kManySymbols || algebra_.written_size(e) < 5) return e;
  const std::optional<Staircase> trend = staircase_of(algebra_, e);
  const bool is_one_step =
      trend && trend->floors == 1 && (algebra_.kind(e) != Kind::sum || algebra_.operands(e).size() == 1);
  if (!trend || trend->rise == 0 || is_one_step) return e;
  const IntegerSet& domain = facts_.domain(symbol);
  const Expr x = algebra_.symbol(symbol);
  const Expr stray = algebra_.sum(0, {{Term{e, trend->run}, Term{x, -trend->rise}}});
  const std::optional<Interval> range = exact_range(algebra_, stray, domain);
  if (!range || !range->has_lower() || !range->has_upper()) return e;
  const int64_t width = exact_sum(range->upper, -range->lower);

  Expr fitted = e;
  if (width < trend->run) {
    fitted = algebra_.floor_div(algebra_.sum(range->upper, {{Term{x, trend->rise}}}), trend->run);
  } else if (trend->rise > 0 && width % trend->rise == 0 && (width / trend->rise + 1) % trend->run == 0) {
    const int64_t period = width / trend->rise + 1;
    const auto edges = members_where(algebra_, algebra_.equal(stray, algebra_.constant(range->upper)), domain);
    if (!edges || edges->empty()) return e;
    const int64_t offset =
        period - 1 - static_cast<int64_t>(floor_remainder<Wide>(Wide{edges->runs()[0].last} - 1, period));
    const Expr steps = algebra_.multiply(algebra_.floor_div(algebra_.add(x, offset), period),
                                         exact_product(trend->rise, period / trend->run));
    const std::optional<Interval> gap = exact_range(algebra_, algebra_.subtract(e, steps), domain);
    if (gap && gap->is_point()) fitted = algebra_.add(steps, gap->lower);
  }
  return algebra_.written_size(fitted) <= algebra_.written_size(e) + 2 ? fitted : e;
}

Cond Reasoner::simplest_for_one_symbol(Cond condition) {
  if (algebra_.written_size(condition) <= 3) return condition;
  const SymbolId symbol = algebra_.sole_symbol(condition);
  const IntegerSet& domain = facts_.domain(symbol);
  const std::optional<IntegerSet> members = members_where(algebra_, condition, domain);
  // Listing residues is left to the contract.
  if (!members || members->period() != 1) return condition;
  const std::optional<Cond> ranges = set_condition(algebra_, algebra_.symbol(symbol), *members, domain.hull());
  return ranges && algebra_.written_size(*ranges) < algebra_.written_size(condition) ? *ranges : condition;
}

}  // namespace symshape::core
