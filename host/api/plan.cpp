// The C API's plans. The caller's scratch holds the core plan's cells, the chosen values' sizes, and the arena's words.
#include "core/infer/infer.hpp"
#include "core/memory/fixed_layout.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/request.hpp"
#include "symshape/arena.h"

using namespace symshape;
using api::guarded;
using api::non_null;

struct symshape_plan {
  core::Planner planner;
  std::vector<int32_t> reads_elements{};
  symshape_plan_info info{};
};

struct symshape_layout {
  core::ArenaLayout layout;
  symshape_arena arena{};
};

static_assert(SYMSHAPE_OFFSET_NONE == core::kNeedsNoRoom && SYMSHAPE_OFFSET_RUNTIME == core::kLeftToRuntime &&
              SYMSHAPE_DEFAULT_ALIGNMENT == core::kDefaultAlignment);

namespace {

std::vector<core::ValueId> chosen_values(const symshape_analysis& analysis, const char* const* names, size_t count) {
  std::vector<core::ValueId> chosen;
  if (names == nullptr) {
    for (const core::Port& output : analysis.analysis->graph->outputs) chosen.push_back(output.value);
  }
  const std::scoped_lock lock(analysis.records.mutex);
  for (const char* name : api::array(names, count, "values")) {
    chosen.push_back(analysis.records.value_id(non_null(name, "a value's name")));
  }
  return chosen;
}

size_t scratch_bytes_of(const core::Plan& plan) {
  size_t bytes = plan.scratch_size() * sizeof(core::Interval);
  for (size_t value = 0; value < plan.value_count(); ++value) bytes += plan.rank(value).value_or(0) * sizeof(int64_t);
  return bytes;
}

void fill_info(symshape_plan& plan) {
  const core::Plan& first = plan.planner.stages().front().plan;
  const core::Plan& wider = plan.planner.stages().back().plan;
  for (size_t input = 0; input < first.input_count(); ++input) {
    plan.reads_elements.push_back(first.reads_elements(input) || wider.reads_elements(input) ? 1 : 0);
  }
  const size_t arena_bytes = plan.planner.arena_words() * sizeof(int64_t);
  plan.info = {first.input_count(), first.value_count(),
               std::max(scratch_bytes_of(first), scratch_bytes_of(wider)) + arena_bytes, plan.reads_elements.data()};
}

symshape_plan* new_plan(const symshape_analysis* analysis, const char* const* values, size_t value_count,
                        std::optional<int64_t> alignment) {
  const std::vector<core::ValueId> chosen = chosen_values(*non_null(analysis, "analysis"), values, value_count);
  const core::Analysis& source = *analysis->analysis;
  std::unique_ptr<symshape_plan> made(
      new symshape_plan{core::Planner(source, core::infer_from_zero(source).get(), chosen, alignment)});
  fill_info(*made);
  return made.release();
}

symshape_arena public_arena(core::ArenaTotals totals, std::span<const int64_t> offsets, const int64_t* sizes) {
  return {totals.bytes, totals.live_bytes, totals.is_complete ? 1 : 0, offsets.size(), offsets.data(), sizes};
}

void fill_buffers(const core::Plan& plan, std::span<core::Interval> cells, std::span<symshape_buffer> buffers) {
  auto* next_size = reinterpret_cast<int64_t*>(cells.data() + cells.size());
  for (size_t value = 0; value < buffers.size(); ++value) {
    const std::optional<size_t> rank = plan.rank(value);
    const int64_t* shape = next_size;
    bool exact = rank.has_value();
    for (size_t axis = 0; axis < rank.value_or(0); ++axis) {
      const core::Extent size = plan.size(value, axis, cells);
      *next_size++ = size.most;
      exact = exact && size.exact;
    }
    buffers[value] = {plan.dtype(value), exact ? 1 : 0, rank ? static_cast<int64_t>(*rank) : SYMSHAPE_UNKNOWN_RANK,
                      shape, plan.bytes(value, cells).most};
  }
}

symshape_status refuse_run(const char* message) { return api::fail(SYMSHAPE_BAD_ARGUMENT, message); }

// `arena` may be null.
symshape_status run_plan(const symshape_plan* plan, const symshape_input* inputs, size_t input_count, void* scratch,
                         size_t scratch_bytes, symshape_buffer* buffers, size_t buffer_count, symshape_arena* arena,
                         symshape_verdict* verdict) {
  if (plan == nullptr || verdict == nullptr) return refuse_run("'plan' and 'verdict' must not be null");
  if ((inputs == nullptr && input_count != 0) || (scratch == nullptr && scratch_bytes != 0) ||
      (buffers == nullptr && buffer_count != 0)) {
    return refuse_run("'inputs', 'scratch' or 'buffers' is null though its count is not 0");
  }
  if (input_count != plan->info.input_count) return refuse_run(core::plan_error_message(core::PlanError::input_count));
  if (api::has_null_array({inputs, input_count})) return refuse_run(api::kNullInputArray);
  if (buffer_count != 0 && buffer_count != plan->info.value_count) {
    return refuse_run("the count of buffers must be the plan's count of values, or 0");
  }
  if (scratch_bytes < plan->info.scratch_bytes || reinterpret_cast<uintptr_t>(scratch) % alignof(int64_t) != 0) {
    return refuse_run("the scratch must have the plan's scratch_bytes, and be aligned as int64_t is");
  }

  auto* const cells = static_cast<core::Interval*>(scratch);
  const auto input_at = [inputs](size_t index) { return api::input_view(inputs[index]); };
  const core::Planner::Outcome outcome = plan->planner.run(input_count, input_at, {cells, plan->planner.cell_count()});
  if (outcome.error != core::PlanError::none) return refuse_run(core::plan_error_message(outcome.error));
  const core::Planner::Stage& stage = *outcome.stage;
  if (outcome.has_sizes() && arena != nullptr) {
    int64_t* const words =
        static_cast<int64_t*>(scratch) + plan->info.scratch_bytes / sizeof(int64_t) - plan->planner.arena_words();
    const core::ArenaTotals totals = stage.place(outcome, cells, words);
    if (totals.bytes == INT64_MAX) return refuse_run(core::plan_error_message(core::PlanError::overflow));
    *arena = public_arena(totals, {words, stage.arena->value_count()}, words + stage.arena->value_count());
  }
  if (outcome.has_sizes()) fill_buffers(stage.plan, {cells, stage.plan.scratch_size()}, {buffers, buffer_count});
  *verdict = api::public_verdict(outcome.verdict);
  return SYMSHAPE_OK;
}

}  // namespace

symshape_status symshape_plan_create(const symshape_analysis* analysis, const char* const* values, size_t value_count,
                                     symshape_plan** plan) {
  return guarded([&] {
    non_null(plan, "plan");
    *plan = new_plan(analysis, values, value_count, std::nullopt);
  });
}

symshape_status symshape_plan_create_arena(const symshape_analysis* analysis, const char* const* values,
                                           size_t value_count, size_t alignment, symshape_plan** plan) {
  return guarded([&] {
    non_null(plan, "plan");
    *plan = new_plan(analysis, values, value_count, core::checked_alignment(alignment));
  });
}

void symshape_plan_free(symshape_plan* plan) { delete plan; }

symshape_status symshape_plan_describe(const symshape_plan* plan, const symshape_plan_info** info) {
  return guarded([&] { *non_null(info, "info") = &non_null(plan, "plan")->info; });
}

symshape_status symshape_plan_run(const symshape_plan* plan, const symshape_input* inputs, size_t input_count,
                                  void* scratch, size_t scratch_bytes, symshape_buffer* buffers, size_t buffer_count,
                                  symshape_verdict* verdict) {
  return run_plan(plan, inputs, input_count, scratch, scratch_bytes, buffers, buffer_count, nullptr, verdict);
}

symshape_status symshape_plan_run_arena(const symshape_plan* plan, const symshape_input* inputs, size_t input_count,
                                        void* scratch, size_t scratch_bytes, symshape_buffer* buffers,
                                        size_t buffer_count, symshape_arena* arena, symshape_verdict* verdict) {
  if (arena == nullptr) return refuse_run("'arena' must not be null");
  if (plan != nullptr && !plan->planner.stages()[0].arena) {
    return refuse_run("the plan has no arena; make it with symshape_plan_create_arena");
  }
  return run_plan(plan, inputs, input_count, scratch, scratch_bytes, buffers, buffer_count, arena, verdict);
}

symshape_status symshape_layout_create(const symshape_analysis* analysis, size_t alignment, symshape_layout** layout) {
  return guarded([&] {
    non_null(layout, "layout");
    std::unique_ptr<symshape_layout> made(new symshape_layout{
        core::fixed_layout(*non_null(analysis, "analysis")->analysis, core::checked_alignment(alignment))});
    made->arena = public_arena(made->layout, made->layout.offsets, made->layout.sizes.data());
    *layout = made.release();
  });
}

void symshape_layout_free(symshape_layout* layout) { delete layout; }

symshape_status symshape_layout_describe(const symshape_layout* layout, const symshape_arena** arena) {
  return guarded([&] { *non_null(arena, "arena") = &non_null(layout, "layout")->arena; });
}
