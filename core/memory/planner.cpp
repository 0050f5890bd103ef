#include "core/memory/planner.hpp"

#include <set>
#include <utility>

#include "core/base/error.hpp"
#include "core/infer/infer.hpp"
#include "core/memory/order_search.hpp"

namespace symshape::core {

Planner::Planner(const Analysis& analysis, const Analysis* from_zero, std::span<const ValueId> chosen,
                 std::optional<int64_t> alignment) {
  const Timeline timeline = alignment ? timeline_of(analysis, from_zero) : Timeline{};
  const Blocks blocks(timeline);
  std::vector<StackingOrder> orders;
  for (const Analysis* source : {&analysis, from_zero}) {
    if (source == nullptr) continue;
    const BlockSizes sizes(*source, timeline, blocks);
    std::vector<Expr> dims;
    for (const BlockSizes::Formula& formula : sizes.formulas)
      dims.insert(dims.end(), formula.dims.begin(), formula.dims.end());
    Stage& stage = stages_.emplace_back(Stage{Plan(*source, chosen, dims)});
    cell_count_ = std::max(cell_count_, stage.plan.scratch_size());
    if (!alignment) continue;
    if (orders.empty()) orders = search_orders(analysis, blocks, sizes, *alignment);
    stage.arena.emplace(blocks, sizes, stage.plan.further_slots(), orders, *alignment);
    stage.keeps_views = source == &analysis || keeps_views(analysis, *source);
    arena_words_ = std::max(arena_words_, stage.arena->scratch_words());
  }
}

bool keeps_views(const Analysis& first, const Analysis& second) {
  std::set<std::pair<ValueId, ValueId>> kept;
  for (const View view : second.views) kept.emplace(view.result, view.operand);
  return std::ranges::all_of(first.views, [&](View view) { return kept.contains({view.result, view.operand}); });
}

std::optional<ArenaLayout> arena_for(const Analysis& analysis, std::span<const InputView> inputs) {
  const Planner planner(analysis, infer_from_zero(analysis).get(), {}, kDefaultAlignment);
  std::vector<Interval> cells(planner.cell_count());
  const Planner::Outcome outcome = planner.run(
      inputs.size(), [inputs](size_t i) { return inputs[i]; }, cells);
  if (outcome.error != PlanError::none) throw Error(Fault::bad_argument, plan_error_message(outcome.error));
  if (!outcome.has_sizes()) return std::nullopt;
  std::vector<int64_t> words(planner.arena_words());
  const ArenaTotals totals = outcome.stage->place(outcome, cells.data(), words.data());
  if (totals.bytes == INT64_MAX) throw Error(Fault::bad_argument, plan_error_message(PlanError::overflow));
  const int64_t* sizes = words.data() + outcome.stage->arena->value_count();
  return ArenaLayout{
      totals, {std::as_const(words).data(), sizes}, {sizes, sizes + outcome.stage->arena->value_count()}};
}

}  // namespace symshape::core
