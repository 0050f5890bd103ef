// Rewrites a formula under the facts, from its leaves up.
#include <algorithm>
#include <cassert>
#include <utility>

#include "core/base/interrupt.hpp"
#include "core/base/limits.hpp"
#include "core/solver/reasoner.hpp"

namespace symshape::core {
namespace {

// Drops each operand that one of the others makes needless.
template <class Covers>
std::vector<Expr> without_covered(std::span<const Expr> operands, Covers covers) {
  std::vector<Expr> kept(operands.begin(), operands.end());
  for (size_t at = kept.size(); at-- > 0;) {
    const Expr candidate = kept[at];
    if (std::any_of(kept.begin(), kept.end(),
                    [&](Expr other) { return other != candidate && covers(other, candidate); })) {
      kept.erase(kept.begin() + static_cast<ptrdiff_t>(at));
    }
  }
  kept.resize(operands.size(), kept[0]);  // as Algebra::rebuild wants; repeats fall away
  return kept;
}

// Whether its form shows that, as min(n, n*k)'s does of n.
bool is_multiple(const Algebra& algebra, Expr e, Expr factor) {
  if (e == factor) return true;
  const std::span<const Expr> parts = algebra.operands(e);
  const auto has_factor = [&](Expr part) { return is_multiple(algebra, part, factor); };
  const Kind kind = algebra.kind(e);
  if (kind == Kind::product) return std::any_of(parts.begin(), parts.end(), has_factor);
  return (kind == Kind::min || kind == Kind::max) && std::all_of(parts.begin(), parts.end(), has_factor);
}

}  // namespace

Expr Reasoner::simplify(Expr e) {
  if (algebra_.sole_symbol(e) == Algebra::kNoSymbol) return e;
  if (const Memo& known = memo(e); known.simplified_at == facts_.epoch()) {
    if (known.limit) ran_out(*known.limit);
    return known.simplified;
  }
  if (depth_ >= kMaxSolverDepth) {
    ran_out(Reason::depth);
    return e;
  }
  if (depth_ == 0) stop_if_asked();
  const Level level(depth_);
  const auto remember = [&, epoch = facts_.epoch()](Expr answer) {
    assert(facts_.epoch() == epoch && "a question leaves the facts as they were");
    Memo& known = memo(e);
    known.simplified_at = epoch;
    known.simplified = answer;
    known.limit = limit_reached_;
  };
  const std::optional<Reason> outer_limit = std::exchange(limit_reached_, std::nullopt);
  Expr result = e;
  remember(result);  // what a cycle of rewritings sees
  try {
    const Expr simpler = simplify_afresh(e);
    assert(is_condition(algebra_.kind(simpler)) == is_condition(algebra_.kind(e)));
    if (algebra_.written_size(simpler) <= std::max(algebra_.written_size(e), kMaxFormulaSize)) result = simpler;
  } catch (const Unrepresentable&) {
    ran_out(Reason::large_numbers);
  }
  if (algebra_.sole_symbol(result) == Algebra::kNoSymbol) limit_reached_.reset();  // nothing is simpler
  remember(result);
  if (outer_limit) limit_reached_ = outer_limit;
  return result;
}

Expr Reasoner::with_simplified_operands(Expr e) {
  const std::span<const Expr> operands = algebra_.operands(e);
  SmallVector<Expr> simplified;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Expr operand = simplify(operands[i]);
    if (operand == operands[i]) continue;
    if (simplified.empty()) simplified.assign(operands.begin(), operands.end());
    simplified[i] = operand;
  }
  return simplified.empty() ? e : algebra_.rebuild(e, span_of(simplified));
}

Expr Reasoner::simplify_afresh(Expr e) {
  const Kind kind = algebra_.kind(e);
  if (is_condition(kind)) return simplify_condition(e);
  if (kind == Kind::symbol) {
    if (const std::optional<Expr> replacement = facts_.replacement(algebra_.sole_symbol(e)))
      return simplify(*replacement);
  }
  if (kind == Kind::select) {
    const Cond test = simplify(algebra_.operands(e)[0]);
    if (algebra_.kind(test) == Kind::truth) return simplify(algebra_.operands(e)[test == kTrue ? 1 : 2]);
  }
  if (const Expr rebuilt = with_simplified_operands(e); rebuilt != e) return simplify(rebuilt);
  if (is_real(kind)) return e;
  if (const Interval range = bounds(e); range.is_point()) return algebra_.constant(range.lower);
  if (kind == Kind::symbol || !spend()) return e;
  if (const Expr fitted = simplest_staircase(e); fitted != e) return simplify(fitted);

  switch (kind) {
    case Kind::sum:
      if (const Expr joined = with_pieces_joined(e); joined != e) return simplify(joined);
      [[fallthrough]];
    case Kind::product: return simplify(simplify_polynomial(e));
    case Kind::floor_div: return simplify(simplify_polynomial(simplify_quotient(e)));
    case Kind::min:
    case Kind::max: return simplify(simplify_polynomial(simplify_extremum(e)));
    case Kind::broadcast: return simplify(simplify_broadcast(e));
    case Kind::select: return simplify(simplify_choice(e));
    case Kind::rounded:
    case SYMSHAPE_REAL_KINDS:
    case Kind::constant:
    case Kind::symbol:
    case SYMSHAPE_CONDITION_KINDS: return e;
  }
  unreachable_kind();
}

// Each branch is simplified where it is taken. If the other gives the same there, the other alone will do.
Expr Reasoner::simplify_choice(Expr select) {
  const std::span<const Expr> parts = algebra_.operands(select);
  std::array<Expr, 2> branches{parts[1], parts[2]};
  for (size_t taken = 0; taken < 2 && may_suppose(); ++taken) {
    const Expr other = parts[2 - taken];
    const Supposition supposition(*this, taken == 0 ? parts[0] : algebra_.negate(parts[0]));
    if (!supposition.possible()) return other;
    const Expr here = simplify(branches[taken]);
    if (!algebra_.is_partial(other) && simplify(algebra_.subtract(here, other)) == algebra_.constant(0)) return other;
    if (algebra_.written_size(here) < algebra_.written_size(branches[taken])) branches[taken] = here;
  }
  return algebra_.select(parts[0], branches[0], branches[1]);
}

bool Reasoner::may_compare_operands(Expr e) {
  const bool are_few = algebra_.operands(e).size() <= kMaxComparedOperands;
  if (!are_few) ran_out(Reason::operands);
  return are_few;
}

Expr Reasoner::simplify_extremum(Expr extremum) {
  if (!may_compare_operands(extremum)) return extremum;
  const bool is_min = algebra_.kind(extremum) == Kind::min;
  return algebra_.rebuild(
      extremum, without_covered(algebra_.operands(extremum), [&](Expr other, Expr candidate) {
        return is_nonnegative(is_min ? algebra_.subtract(candidate, other) : algebra_.subtract(other, candidate));
      }));
}

Expr Reasoner::simplify_broadcast(Expr broadcast) {
  const std::span<const Expr> sizes = algebra_.operands(broadcast);
  const Expr one = algebra_.constant(1);
  std::optional<Expr> stretched;
  for (const Expr size : sizes) {
    const bool is_shorter = !stretched || algebra_.written_size(size) < algebra_.written_size(*stretched);
    if (is_shorter && proves(algebra_.not_equal(size, one))) stretched = size;
  }
  if (stretched) return *stretched;
  if (!may_compare_operands(broadcast)) return broadcast;
  // A size adds nothing if another is 1 only when it is.
  const auto covers = [&](Expr other, Expr candidate) { return is_one_only_with(other, candidate); };
  return algebra_.rebuild(broadcast, without_covered(sizes, covers));
}

bool Reasoner::is_one_only_with(Expr size, Expr other) {
  const Cond size_is_one = algebra_.equal(size, algebra_.constant(1));
  const Cond other_is_one = algebra_.equal(other, algebra_.constant(1));
  if (facts_.holds(algebra_.either(other_is_one, algebra_.equal(other, size)))) return true;
  const Cond implication = algebra_.either(algebra_.negate(size_is_one), other_is_one);
  if (algebra_.sole_symbol(implication) != Algebra::kManySymbols) return proves(implication);
  return bounds(other).lower >= 1 &&
         (is_multiple(algebra_, size, other) || is_nonnegative(algebra_.subtract(size, other)));
}

}  // namespace symshape::core
