// Checks a request and sizes its buffers, with no allocation and no lock.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/plan/compiler.hpp"

namespace symshape::core {

// One input of a request.
struct InputView {
  std::span<const int64_t> shape;
  std::span<const int64_t> elements{};  // may be left empty; read only where Plan::reads_elements
  bool is_given = true;                 // false for an input of unknown rank that a request by name leaves out
};

enum class Verdict : uint8_t {
  valid,
  invalid,    // an op would fail, or an input is not as declared or stated
  undecided,  // nothing is known to fail, but there is a doubt
};

// A request that is malformed, rather than refused.
enum class PlanError : uint8_t { none, input_count, element_count, negative_size, overflow, small_scratch };

// A sentence with static storage.
const char* plan_error_message(PlanError error);

struct PlanOutcome {
  PlanError error = PlanError::none;
  Verdict verdict = Verdict::invalid;
  Cause cause = Cause::none;   // of an undecided verdict
  bool is_past_guard = false;  // the formulas do not hold here, so it is undecided and all sizes are unbounded
  bool is_void = false;        // likewise, since a doubt stands that voids an op's shapes
  // Whether the scratch now holds the chosen values' sizes.
  [[nodiscard]] bool has_sizes() const { return error == PlanError::none && verdict != Verdict::invalid; }
};

// A size or a count of bytes.
struct Extent {
  static constexpr int64_t kUnbounded = -1;
  int64_t most = kUnbounded;
  bool exact = false;  // otherwise `most` is an upper bound
};

// Constant once made, so any number of threads may run it, each with its own scratch. It outlives the analysis.
class Plan {
 public:
  struct Tensor {
    uint32_t first = 0;  // index into slots() of the sizes, which an input's elements follow
    uint32_t rank = 0;
    uint32_t element_count = 0;
    int32_t bits = 0;
    symshape_dtype dtype = SYMSHAPE_DTYPE_UNKNOWN;
    bool has_rank = false;
  };
  struct GuardedCell {
    Slot slot;
    Interval range;
  };
  struct Test {
    Slot slot;
    Cause cause;  // if it is not known to hold
  };

  // It also works out the `further` formulas, which have no say in the verdict. Throws Error if a chosen id is not one
  // of the graph's values.
  Plan(const Analysis& analysis, std::span<const ValueId> chosen, std::span<const Expr> further = {});

  [[nodiscard]] size_t input_count() const { return inputs_.size(); }
  // Whether a condition or a chosen size depends on this input's contents.
  [[nodiscard]] bool reads_elements(size_t input) const { return inputs_[input].element_count != 0; }
  [[nodiscard]] size_t value_count() const { return values_.size(); }
  // None for a list, an unknown rank, or a shape that rests on what the file declares.
  [[nodiscard]] std::optional<size_t> rank(size_t value) const {
    return values_[value].has_rank ? std::optional<size_t>(values_[value].rank) : std::nullopt;
  }
  [[nodiscard]] symshape_dtype dtype(size_t value) const { return values_[value].dtype; }
  // In cells.
  [[nodiscard]] size_t scratch_size() const { return program_.cell_count() + values_.size(); }

  // `input_at(i)` gives the InputView for Graph::inputs[i]; it is ignored for an input that is no tensor. Writes only
  // to the scratch, so a caller that copies results out only if has_sizes() leaves its outputs untouched on error.
  template <class InputAt>
  PlanOutcome run(size_t count, InputAt input_at, std::span<Interval> scratch) const {
    if (count != inputs_.size()) return {PlanError::input_count};
    if (scratch.size() < scratch_size()) return {PlanError::small_scratch};
    program_.reset(scratch);
    bool fits = true;
    for (size_t i = 0; i < count; ++i) {
      const PlanError error = bind(inputs_[i], input_at(i), scratch, fits);
      if (error != PlanError::none) return {error};
    }
    return fits ? finish(scratch) : PlanOutcome{};
  }
  PlanOutcome run(std::span<const InputView> inputs, std::span<Interval> scratch) const {
    return run(
        inputs.size(), [inputs](size_t i) { return inputs[i]; }, scratch);
  }

  // These read the scratch of a run that has_sizes().
  [[nodiscard]] Extent size(size_t value, size_t axis, std::span<const Interval> scratch) const {
    return extent(scratch[slots_[values_[value].first + axis]]);
  }
  [[nodiscard]] Extent bytes(size_t value, std::span<const Interval> scratch) const {
    return extent(scratch[program_.cell_count() + value]);
  }
  [[nodiscard]] const std::vector<Slot>& further_slots() const { return further_slots_; }

  // What it is made of, for a guard to write out. The conditions are the analysis's deciding_conditions, in order.
  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
  [[nodiscard]] const std::vector<Test>& conditions() const { return conditions_; }
  [[nodiscard]] const std::vector<Test>& doubts() const { return doubts_; }
  [[nodiscard]] const std::vector<Test>& voiding_doubts() const { return voiding_doubts_; }
  [[nodiscard]] const std::vector<GuardedCell>& guards() const { return guards_; }
  [[nodiscard]] const std::vector<Tensor>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Tensor>& values() const { return values_; }

 private:
  static Extent extent(Interval cell) {
    return is_exact(cell) || cell.has_upper() ? Extent{cell.upper, is_exact(cell)} : Extent{};
  }
  Tensor add_tensor(const Value& value, Compiler& compiler);
  PlanError bind(const Tensor& tensor, InputView input, std::span<Interval> cells, bool& fits) const;
  [[nodiscard]] PlanOutcome finish(std::span<Interval> cells) const;

  Program program_;
  std::vector<Slot> slots_;
  std::vector<Slot> further_slots_;
  std::vector<Test> conditions_;
  std::vector<Test> doubts_;
  std::vector<Test> voiding_doubts_;
  std::vector<GuardedCell> guards_;
  std::vector<Tensor> inputs_;
  std::vector<Tensor> values_;
};

}  // namespace symshape::core
