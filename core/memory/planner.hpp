// All that a runtime asks of a request: its verdict, the chosen values' sizes and, if wanted, its arena.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "core/memory/arena_plan.hpp"
#include "core/plan/plan.hpp"

namespace symshape::core {

// Constant once made, so any number of threads may run it, each with its own scratch. It outlives the analyses.
class Planner {
 public:
  // What is compiled from one analysis.
  struct Stage {
    Plan plan;
    std::optional<ArenaPlan> arena{};
    bool keeps_views = true;  // otherwise a view of the first stage is none here, so its arena does not hold

    // After a run of the plan that has_sizes(). `words` is the arena's scratch.
    ArenaTotals place(PlanOutcome outcome, const Interval* cells, int64_t* words) const {
      return keeps_views && !outcome.is_past_guard && !outcome.is_void ? arena->run(cells, words)
                                                                       : arena->leave_to_runtime(words);
    }
  };
  struct Outcome : PlanOutcome {
    const Stage* stage;
  };

  // `from_zero` is what infer_from_zero gives. With an alignment, it has arenas. Throws Error.
  Planner(const Analysis& analysis, const Analysis* from_zero, std::span<const ValueId> chosen,
          std::optional<int64_t> alignment);

  // The second, if any, is slower, so it is only for a request that the first refuses and that has an empty input.
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  // The greatest of any stage.
  [[nodiscard]] size_t cell_count() const { return cell_count_; }
  [[nodiscard]] size_t arena_words() const { return arena_words_; }

  // As Plan::run.
  template <class InputAt>
  Outcome run(size_t count, InputAt input_at, std::span<Interval> cells) const {
    const PlanOutcome outcome = stages_[0].plan.run(count, input_at, cells);
    for (size_t i = 0; outcome.verdict == Verdict::invalid && stages_.size() > 1 && i < count; ++i) {
      if (std::ranges::count(input_at(i).shape, 0) > 0)
        return {stages_[1].plan.run(count, input_at, cells), &stages_[1]};
    }
    return {outcome, stages_.data()};
  }

 private:
  std::vector<Stage> stages_;
  size_t cell_count_ = 0;
  size_t arena_words_ = 0;
};

// Whether each view of the first analysis is one in the second, which is of the same graph.
bool keeps_views(const Analysis& first, const Analysis& second);

struct ArenaLayout : ArenaTotals {
  std::vector<int64_t> offsets;  // for each of the timeline's lives
  std::vector<int64_t> sizes;    // likewise, its bytes there
};

// What a planner gives for one request, or nothing if that is invalid. Throws Error.
std::optional<ArenaLayout> arena_for(const Analysis& analysis, std::span<const InputView> inputs);

}  // namespace symshape::core
