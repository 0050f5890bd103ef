#include "core/solver/linear_problem.hpp"

#include <algorithm>
#include <cassert>

namespace symshape::core {
namespace {

constexpr omega::Range kZero{0, 0};
constexpr omega::Range kNonnegative{0, omega::kNoBound};

bool is_opaque(const Algebra& algebra, Expr e) {
  switch (algebra.kind(e)) {
    case Kind::product:
    case Kind::rounded:
    case SYMSHAPE_REAL_KINDS: return true;
    case Kind::floor_div: return !algebra.constant_divisor(e);
    case Kind::constant:
    case Kind::symbol:
    case Kind::sum:
    case Kind::min:
    case Kind::max:
    case Kind::broadcast:
    case Kind::select:
    case SYMSHAPE_CONDITION_KINDS: return false;
  }
  unreachable_kind();
}

}  // namespace

bool is_piecewise_linear(const Algebra& algebra, Expr e) {
  const std::span<const Expr> operands = algebra.operands(e);
  return !is_opaque(algebra, e) &&
         std::all_of(operands.begin(), operands.end(), [&](Expr part) { return is_piecewise_linear(algebra, part); });
}

omega::Row LinearProblem::difference(const Sum& a, const Sum& b, omega::Range range) {
  omega::Row row{{}, range};
  row.entries.reserve(a.entries.size() + b.entries.size());
  row.entries = a.entries;
  for (const auto [variable, coefficient] : b.entries) row.entries.push_back({variable, -coefficient});
  if (range.lower != -omega::kNoBound) row.range.lower += b.constant - a.constant;
  if (range.upper != omega::kNoBound) row.range.upper += b.constant - a.constant;
  return row;
}

LinearProblem::Split LinearProblem::unequal(const Sum& a, const Sum& b) {
  Split sides(2);
  sides[0].rows.push_back(difference(a, b, {1, omega::kNoBound}));
  sides[1].rows.push_back(difference(b, a, {1, omega::kNoBound}));
  return sides;
}

LinearProblem::Split LinearProblem::equal_to_one_of(const Sum& a, const std::vector<Sum>& others) {
  Split cases(others.size());
  for (size_t i = 0; i < others.size(); ++i) cases[i].rows.push_back(difference(a, others[i], kZero));
  return cases;
}

void LinearProblem::add(Cond condition, Case& where) {
  const std::span<const Expr> operands = algebra_.operands(condition);
  switch (algebra_.kind(condition)) {
    case Kind::truth: return where.rows.push_back(difference({{}, algebra_.value(condition)}, {}, {1, 1}));
    case Kind::is_zero: return where.rows.push_back(difference(sum_of(operands[0], where), {}, kZero));
    case Kind::is_nonnegative: return where.rows.push_back(difference(sum_of(operands[0], where), {}, kNonnegative));
    case Kind::is_nonzero: return where.splits.push_back(unequal(sum_of(operands[0], where), {}));
    case Kind::all:
      for (const Cond part : operands) add(part, where);
      return;
    case Kind::any: {
      Split cases(operands.size());
      for (size_t i = 0; i < operands.size(); ++i) add(operands[i], cases[i]);
      return where.splits.push_back(std::move(cases));
    }
    case Kind::broadcastable: {
      const Sum common{{{static_cast<uint32_t>(system_.variables.size()), 1}}};
      system_.variables.emplace_back();
      for (const Sum& size : sums_of(operands, where)) where.splits.push_back(equal_to_one_of(size, {common, {{}, 1}}));
      return;
    }
    case Kind::not_broadcastable: return add_clash(sums_of(operands, where), where);
    case SYMSHAPE_NUMBER_KINDS: break;
  }
  unreachable_kind();
}

// Two of the sizes differ, and neither is 1.
void LinearProblem::add_clash(const std::vector<Sum>& sizes, Case& where) {
  const Sum one{{}, 1};
  Split pairs;
  for (auto a = sizes.begin(); a != sizes.end(); ++a) {
    for (auto b = sizes.begin(); b != a; ++b) {
      allowance_.spend(4 * (a->entries.size() + b->entries.size()));
      pairs.push_back({{}, {unequal(*a, *b), unequal(*a, one), unequal(*b, one)}});
    }
  }
  where.splits.push_back(std::move(pairs));
}

LinearProblem::Sum LinearProblem::sum_of(Expr e, Case& where) {
  allowance_.spend(1);
  if (algebra_.kind(e) == Kind::constant) return {{}, algebra_.value(e)};
  if (algebra_.kind(e) != Kind::sum) return {{{variable_of(e, where), 1}}};
  const std::span<const Expr> monomials = algebra_.operands(e);
  allowance_.spend(monomials.size());
  Sum sum{std::vector<omega::Entry>(monomials.size()), algebra_.value(e)};
  for (size_t i = 0; i < monomials.size(); ++i) {
    sum.entries[i] = {variable_of(monomials[i], where), algebra_.coefficients(e)[i]};
  }
  return sum;
}

std::vector<LinearProblem::Sum> LinearProblem::sums_of(std::span<const Expr> operands, Case& where) {
  std::vector<Sum> sums;
  sums.reserve(operands.size());
  for (const Expr operand : operands) sums.push_back(sum_of(operand, where));
  return sums;
}

// What is always defined is defined once. Anything else is defined in each case that needs its value, and in no other.
uint32_t LinearProblem::variable_of(Expr monomial, Case& where) {
  const auto [found, is_new] = variables_.try_emplace(monomial.id, system_.variables.size());
  const uint32_t variable = found->second;
  const bool is_partial = algebra_.is_partial(monomial);
  if (!is_new && !is_partial) return variable;
  if (is_new) system_.variables.emplace_back();
  if (!algebra_.constant_divisor(monomial)) {  // whose definition implies its bounds
    const Interval known = bounds_(monomial);
    const omega::Range range{known.has_lower() ? known.lower : -omega::kNoBound,
                             known.has_upper() ? known.upper : omega::kNoBound};
    if (is_partial) {
      where.rows.push_back({{{variable, 1}}, range});
    } else {
      system_.variables[variable] = range;
    }
  }
  if (is_opaque(algebra_, monomial)) {
    has_opaque_part_ = true;
  } else if (algebra_.kind(monomial) != Kind::symbol) {
    define(monomial, {{{variable, 1}}}, is_partial ? where : root_);
  }
  return variable;
}

void LinearProblem::define(Expr monomial, const Sum& variable, Case& where) {
  const std::span<const Expr> operands = algebra_.operands(monomial);
  const Kind kind = algebra_.kind(monomial);
  if (const std::optional<int64_t> divisor = algebra_.constant_divisor(monomial)) {
    const Sum multiple{{{variable.entries[0].variable, *divisor}}};
    return where.rows.push_back(difference(sum_of(operands[0], where), multiple, {0, *divisor - 1}));
  }
  if (kind == Kind::select) {
    Split cases(2);
    for (size_t side = 0; side < 2; ++side) {
      add(side == 0 ? operands[0] : algebra_.negate(operands[0]), cases[side]);
      cases[side].rows.push_back(difference(variable, sum_of(operands[1 + side], cases[side]), kZero));
    }
    return where.splits.push_back(std::move(cases));
  }
  assert(kind == Kind::min || kind == Kind::max || kind == Kind::broadcast);
  const std::vector<Sum> choices = sums_of(operands, where);
  for (const Sum& choice : choices) {
    if (kind == Kind::min) where.rows.push_back(difference(choice, variable, kNonnegative));
    if (kind == Kind::max) where.rows.push_back(difference(variable, choice, kNonnegative));
    if (kind == Kind::broadcast) where.splits.push_back(equal_to_one_of(choice, {variable, {{}, 1}}));
  }
  where.splits.push_back(equal_to_one_of(variable, choices));
}

bool LinearProblem::has_solution() { return search(root_, {}); }

bool LinearProblem::is_met(const Split& split, const omega::Point& point) {
  const auto meets_row = [&](const omega::Row& row) {
    allowance_.spend(row.entries.size());
    return omega::holds(row, point);
  };
  const auto meets_split = [&](const Split& inner) { return is_met(inner, point); };
  return std::any_of(split.begin(), split.end(), [&](const Case& one) {
    return std::all_of(one.rows.begin(), one.rows.end(), meets_row) &&
           std::all_of(one.splits.begin(), one.splits.end(), meets_split);
  });
}

bool LinearProblem::search(const Case& chosen, std::vector<const Split*> open) {
  const size_t outer_rows = system_.rows.size();
  system_.rows.insert(system_.rows.end(), chosen.rows.begin(), chosen.rows.end());
  for (const Split& split : chosen.splits) open.push_back(&split);
  bool found = false;
  if (const std::optional<omega::Point> point = omega::solve(system_, allowance_)) {
    assert(std::all_of(system_.rows.begin(), system_.rows.end(),
                       [&](const omega::Row& row) { return omega::holds(row, *point); }));
    const auto missed =
        std::find_if(open.begin(), open.end(), [&](const Split* split) { return !is_met(*split, *point); });
    found = missed == open.end();
    if (!found) {
      const Split& cases = **missed;
      open.erase(missed);
      found = std::any_of(cases.begin(), cases.end(), [&](const Case& one) { return search(one, open); });
    }
  }
  system_.rows.resize(outer_rows);
  return found;
}

}  // namespace symshape::core
