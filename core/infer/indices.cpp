#include "core/infer/indices.hpp"

#include <vector>

#include "core/infer/element_bounds.hpp"

namespace symshape::core {
namespace {

// How to speak of elements that are not proved in range.
struct Wording {
  std::string_view needed;
  std::string_view on_data;
  std::string_view lost;
};
constexpr Wording kOnAxis{"an index must lie within its axis", "has an index that depends on data",
                          "has an index that is not known to lie within its axis"};
constexpr Wording kWithoutEnd{"an element is below the least that the op takes",
                              "has an operand that the data could make too small, as with a divisor of 0",
                              "has an operand that may be too small, as with a divisor of 0"};

// `less <= greater`, with a condition for each of the numbers that a max or min stands for.
std::vector<Cond> in_order(Algebra& algebra, Expr less, Expr greater) {
  if (algebra.as_constant(less) == INT64_MAX || algebra.as_constant(greater) == INT64_MIN) return {kFalse};
  std::vector<Cond> conditions;
  for (const Expr low : algebra.kind(less) == Kind::max ? algebra.operands(less) : std::span(&less, 1)) {
    for (const Expr high : algebra.kind(greater) == Kind::min ? algebra.operands(greater) : std::span(&greater, 1)) {
      conditions.push_back(algebra.at_least(high, low));
    }
  }
  return conditions;
}

}  // namespace

void require_indices(ShapeContext& context, const Site& site, DerivationId indices, Expr least, Expr greatest,
                     Cond unchecked) {
  Algebra& algebra = context.algebra();
  Solver& solver = context.solver();
  const Value& value = *context.analysis().derivations[indices].value;
  for (const Expr size : value.dims) {
    if (solver.bounds(size).lower < 1) unchecked = algebra.either(unchecked, algebra.is_zero(size));
  }
  unchecked = solver.simplify(unchecked);
  if (unchecked == kTrue) return;

  const bool has_end = algebra.as_constant(greatest) != INT64_MAX;
  const Wording& wording = has_end ? kOnAxis : kWithoutEnd;
  ElementRange range;
  std::vector<Cond> needed, enough;
  {
    // Where there is an index to check, more is known of the sizes.
    const Solver::Scope scope(solver);
    if (unchecked != kFalse && !solver.assume(algebra.negate(unchecked))) return;
    range = ElementBounds(context, site.node).of(indices);
    const auto ask = [&](Expr less, Expr greater, bool is_exact) {
      for (const Cond condition : in_order(algebra, less, greater)) {
        if (solver.decide(condition) != Truth::proved) (is_exact ? needed : enough).push_back(condition);
      }
    };
    if (range.integers) {
      ask(least, range.integers->lower.value, range.integers->lower.reached);
      if (has_end) ask(range.integers->upper.value, greatest, range.integers->upper.reached);
    } else if (range.inputs.empty()) {
      enough.push_back(kFalse);
    }
    if (needed.empty() && value.has_rank) ask(least, greatest, true);  // some number must be an index at all
  }
  for (const Cond condition : needed) context.require(site, algebra.either(unchecked, condition), wording.needed);
  if (!enough.empty()) {
    context.doubt(site, range.on_data ? Cause::data : Cause::lost, range.on_data ? wording.on_data : wording.lost,
                  solver.simplify(algebra.either(unchecked, algebra.all(enough))));
  }
  for (const InputUse& use : range.inputs) {
    const bool is_whole = use.certain && (!use.element || context.analysis().inputs[use.input]->elements.size() == 1);
    context.analysis().duties.push_back({site.node, use.input, is_whole && context.region_depth == 0, least, greatest});
  }
}

}  // namespace symshape::core
