// The C API's plans. The caller's scratch holds the core plan's cells, and then the chosen values' sizes.
#include "core/infer/infer.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/request.hpp"

using namespace symshape;
using api::guarded;
using api::non_null;

struct symshape_plan {
  core::Plan core;
  std::optional<core::Plan> from_zero{};  // slower, so only for a request that the first refuses for an empty input
  std::vector<int32_t> reads_elements{};
  symshape_plan_info info{};
};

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
  const core::Plan& wider = plan.from_zero ? *plan.from_zero : plan.core;
  for (size_t input = 0; input < plan.core.input_count(); ++input) {
    plan.reads_elements.push_back(plan.core.reads_elements(input) || wider.reads_elements(input) ? 1 : 0);
  }
  plan.info = {plan.core.input_count(), plan.core.value_count(),
               std::max(scratch_bytes_of(plan.core), scratch_bytes_of(wider)), plan.reads_elements.data()};
}

bool has_empty_input(std::span<const symshape_input> inputs) {
  return std::ranges::any_of(inputs, [](const symshape_input& input) {
    return std::find(input.shape, input.shape + input.rank, 0) != input.shape + input.rank;
  });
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

}  // namespace

symshape_status symshape_plan_create(const symshape_analysis* analysis, const char* const* values, size_t value_count,
                                     symshape_plan** plan) {
  return guarded([&] {
    non_null(plan, "plan");
    const std::vector<core::ValueId> chosen = chosen_values(*non_null(analysis, "analysis"), values, value_count);
    std::unique_ptr<symshape_plan> made(new symshape_plan{core::Plan(*analysis->analysis, chosen)});
    if (const auto wider = core::infer_from_zero(*analysis->analysis)) made->from_zero.emplace(*wider, chosen);
    fill_info(*made);
    *plan = made.release();
  });
}

void symshape_plan_free(symshape_plan* plan) { delete plan; }

symshape_status symshape_plan_describe(const symshape_plan* plan, const symshape_plan_info** info) {
  return guarded([&] { *non_null(info, "info") = &non_null(plan, "plan")->info; });
}

symshape_status symshape_plan_run(const symshape_plan* plan, const symshape_input* inputs, size_t input_count,
                                  void* scratch, size_t scratch_bytes, symshape_buffer* buffers, size_t buffer_count,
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

  const auto cells = [&](const core::Plan& of) {
    return std::span(static_cast<core::Interval*>(scratch), of.scratch_size());
  };
  const auto input_at = [inputs](size_t index) { return api::input_view(inputs[index]); };
  const core::Plan* used = &plan->core;
  core::PlanOutcome outcome = used->run(input_count, input_at, cells(*used));
  if (outcome.verdict == core::Verdict::invalid && plan->from_zero && has_empty_input({inputs, input_count})) {
    used = &*plan->from_zero;
    outcome = used->run(input_count, input_at, cells(*used));
  }
  if (outcome.error != core::PlanError::none) return refuse_run(core::plan_error_message(outcome.error));
  if (outcome.has_sizes()) fill_buffers(*used, cells(*used), {buffers, buffer_count});
  *verdict = api::public_verdict(outcome.verdict);
  return SYMSHAPE_OK;
}
