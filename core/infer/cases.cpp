#include "core/infer/cases.hpp"

#include <algorithm>
#include <array>

#include "core/base/limits.hpp"
#include "core/base/restored.hpp"
#include "core/infer/walk.hpp"

namespace symshape::core {
namespace {

size_t count_cases(const Value& value) {
  return value.cases.empty() ? 1 : count_cases(*value.cases[0]) + count_cases(*value.cases[1]);
}

// What one tensor can say of two of the same rank.
const Value* merged_tensor(ShapeContext& context, Cond condition, const Value& a, const Value& b,
                           symshape_dtype dtype) {
  const auto choose = [&](Expr x, Expr y) {
    const Expr chosen = context.solver().simplify(context.algebra().select(condition, x, y));
    if (context.algebra().written_size(chosen) > kMaxFormulaSize) throw Unrepresentable();
    return chosen;
  };
  std::vector<Expr> dims(a.dims.size());
  std::ranges::transform(a.dims, b.dims, dims.begin(), choose);
  std::vector<Element> elements;
  if (dtype != SYMSHAPE_DTYPE_UNKNOWN && !a.elements.empty() && !b.elements.empty() &&
      std::ranges::equal(a.dims, b.dims)) {
    elements.resize(std::max(a.elements.size(), b.elements.size()));
    for (size_t i = 0; i < elements.size(); ++i) {
      const Element &x = a.elements[i % a.elements.size()], &y = b.elements[i % b.elements.size()];
      if (x.kind != SYMSHAPE_ELEMENT_INTEGER || y.kind != SYMSHAPE_ELEMENT_INTEGER) continue;
      elements[i] = {SYMSHAPE_ELEMENT_INTEGER, choose(x.value, y.value)};
    }
  }
  return context.tensor(dtype, dims, elements);
}

}  // namespace

const Value* either(ShapeContext& context, Cond condition, const Value* if_true, const Value* if_false) {
  condition = context.solver().simplify(condition);
  if (condition == kTrue || if_true == if_false) return if_true;
  if (condition == kFalse) return if_false;
  const Value &a = *if_true, &b = *if_false;
  if (a.kind != Value::Kind::tensor || b.kind != Value::Kind::tensor) return context.unknown();

  const symshape_dtype dtype = a.dtype == b.dtype ? a.dtype : SYMSHAPE_DTYPE_UNKNOWN;
  const bool has_one_rank = a.has_rank && b.has_rank && a.dims.size() == b.dims.size();
  const Value* merged = has_one_rank ? merged_tensor(context, condition, a, b, dtype) : context.unranked(dtype);
  // The shapes of two cases are vectors of two lengths, which must stay apart to keep their elements.
  const bool loses_elements = merged->elements.empty() && !(a.elements.empty() && b.elements.empty());
  const size_t count = count_cases(a) + count_cases(b);
  const auto is_followed = [](const Value& value) { return value.has_rank || !value.cases.empty(); };
  if ((has_one_rank && !loses_elements && count == 2) || count > kMaxCases || !is_followed(a) || !is_followed(b))
    return merged;
  const std::array cases{if_true, if_false};
  Value both = *merged;
  both.choice = condition;
  both.cases = cases;
  return context.analysis().value_table.intern(both);
}

// Applies the rule where `choice` is as `holds` says, and logs what it needs under that guard. Gives the reason if the
// op cannot run there.
std::optional<Requirement> Walk::apply_in_case(Site& site, Cond choice, bool holds, std::span<const Value*> results,
                                               Passes& passes) {
  const Cond guard = holds ? choice : context_.algebra().negate(choice);
  Passes own;
  own.log_start = analysis_.requirements.size();
  own.doubts_start = analysis_.doubts.size();
  const size_t charges_start = analysis_.charges.size();
  const Solver::Scope scope(context_.solver());
  if (!context_.solver().assume(guard)) return Requirement{kFalse, site.node, "no sizes give it this rank", {}, false};
  const Restored depth(context_.region_depth, context_.region_depth + 1);
  const Restored pass_doubt(pass_doubt_, pass_doubt_);
  Site inner{site.node, operands_in_case(site.operands, choice, holds), site.assumed};
  try {
    apply_by_cases(inner, results, passes);
  } catch (const Refusal& refusal) {
    return refusal.entry();
  }
  site.assumed |= inner.assumed;
  guard_entries(own, guard);
  guard_charges(context_, charges_start, guard);
  return std::nullopt;
}

std::span<const Value* const> Walk::operands_in_case(std::span<const Value* const> operands, Cond choice, bool holds) {
  const std::span<const Value*> chosen = scratch_.allocate<const Value*>(operands.size());
  std::ranges::transform(operands, chosen.begin(), [&](const Value* value) {
    return context_.refreshed(!value->cases.empty() && value->choice == choice ? value->cases[holds ? 0 : 1] : value);
  });
  return chosen;
}

void Walk::apply_by_cases(Site& site, std::span<const Value*> results, Passes& passes) {
  const auto split = std::ranges::find_if(site.operands, [](const Value* value) { return !value->cases.empty(); });
  if (split == site.operands.end() || case_depth_ >= kMaxCaseDepth) {
    if (analysis_.options.counts_costs) return apply_rule_with_account(site, results, passes);
    follow_rule(site, results, passes);
    return;
  }
  const Restored depth(case_depth_, case_depth_ + 1);
  const Cond choice = (*split)->choice;
  const size_t log_start = analysis_.requirements.size(), doubts_start = analysis_.doubts.size();
  const size_t trail_start = trail_.size(), charges_start = analysis_.charges.size();

  std::array<std::span<const Value*>, 2> outcomes;
  for (const bool holds : {true, false}) {
    std::span<const Value*>& own = outcomes[holds ? 0 : 1];
    own = scratch_.allocate<const Value*>(results.size());
    std::ranges::fill(own, nullptr);
    --visits_left_;
    const std::optional<Requirement> refusal = apply_in_case(site, choice, holds, own, passes = Passes());
    if (!refusal) continue;
    // The other case is all that is left, and it needs no guard.
    analysis_.requirements.erase(analysis_.requirements.begin() + static_cast<ptrdiff_t>(log_start),
                                 analysis_.requirements.end());
    analysis_.doubts.erase(analysis_.doubts.begin() + static_cast<ptrdiff_t>(doubts_start), analysis_.doubts.end());
    analysis_.charges.resize(charges_start);
    undo_records(trail_start);
    const Site failing{site.node, refusal->node == site.node ? refusal->operands : site.operands, site.assumed};
    context_.require(failing, holds ? context_.algebra().negate(choice) : choice, refusal->message);
    Site rest{site.node, operands_in_case(site.operands, choice, !holds), site.assumed};
    apply_by_cases(rest, results, passes = Passes());
    site.assumed = rest.assumed;
    return;
  }
  adopt_requirements(log_start);
  for (size_t i = 0; i < results.size(); ++i) {
    const ValueId id = graph_.nodes[site.node].results[i];
    if (id == kNoValue) continue;
    analysis_.derivation_of[id] = kNoDerivation;
    try {
      const bool is_known = outcomes[0][i] != nullptr && outcomes[1][i] != nullptr;
      results[i] =
          is_known ? context_.with_named_elements(site.node, either(context_, choice, outcomes[0][i], outcomes[1][i]))
                   : nullptr;
    } catch (const Unrepresentable&) {
      context_.warn_of_large_formula(site.node);
    }
  }
}

}  // namespace symshape::core
