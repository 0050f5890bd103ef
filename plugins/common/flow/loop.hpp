// Loops of both frameworks.
//
// Turns that are sure to run are walked one by one, up to a limit. All later turns are then walked at once, with a
// symbol for the turn's number and a Forecast for each carried value, until the forecasts hold.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "common/flow/branch.hpp"
#include "common/flow/forecast.hpp"

namespace symshape::flow {

// What one pass over a loop's body gives.
struct Turn {
  Cond again = true;
  List<Value> carried;
  List<Value> collected{};  // stacked into the loop's further outputs
};

struct Loop {
  int64_t region = 0;
  Cond starts = true;
  std::optional<Dim> most_turns{};
  List<Value> carried{};
  int64_t yield_count = 0;
  // The body's arguments in the turn with this number. It must require nothing, since that turn may never run.
  std::function<List<Value>(Dim number, const List<Value>& carried)> arguments{};
  std::function<Turn(const List<Value>& yields, const List<Value>& carried)> read{};
};

struct LoopResult {
  List<Value> carried;
  Dim turns;
  // Of each turn that was walked by itself. These describe the values only where `turns` is positive.
  List<List<Value>> collected;
};

class LoopWalk {
 public:
  LoopWalk(Op& op, const Loop& loop)
      : op_(op), loop_(loop), starts_(loop.starts && within_most(0)), allowance_(allowance_of_next_loop) {}
  LoopWalk(const LoopWalk&) = delete;
  LoopWalk& operator=(const LoopWalk&) = delete;
  ~LoopWalk() { allowance_of_next_loop = allowance_; }

  LoopResult run() {
    if (allowance_ <= 1) return run_cheaply();
    List<Value> before = loop_.carried;
    for (;; before = last_.carried) {
      if (!walk_next_turn(before)) return {loop_.carried, 0, {}};
      more_ = last_.again && within_most(walked_);
      if (!worth_unrolling(before)) break;
    }
    if ((starts_ && more_).refuted()) return after_walked_turns();
    return run_later_turns(before);
  }

 private:
  static constexpr int64_t kMaxUnrolledTurns = 64;
  static constexpr int64_t kMaxRetries = 8;

  // Each pass over a body walks the loops inside it again. To keep that from growing exponentially with depth, pass p
  // gives them 1/4p of this loop's allowance, and a loop with none to spare makes do with run_cheaply().
  static constexpr int64_t kOutermostAllowance = 256;
  static inline thread_local int64_t allowance_of_next_loop = kOutermostAllowance;

  [[nodiscard]] Cond within_most(Dim number) const { return loop_.most_turns ? number < *loop_.most_turns : true; }

  // None if the body can never run where the guard holds. Otherwise `needs` is set too.
  std::optional<Turn> walk(Dim number, Cond guard, const List<Value>& carried, Pass pass) {
    ++passes_;
    const int64_t least = allowance_ > 1 || passes_ == 1 ? std::min<int64_t>(allowance_, 1) : 0;
    allowance_of_next_loop = std::max(allowance_ / (4 * passes_), least);
    const RegionResult body = op_.infer_region(loop_.region, guard, loop_.arguments(number, carried), pass);
    expect_yields(op_, body, loop_.yield_count);
    needs_ = body.can_run ? body.needs : false;
    return body.can_run ? std::optional(loop_.read(body.yields, carried)) : std::nullopt;
  }

  void require_last_pass_where(Cond runs) { op_.require(!runs || needs_, "the loop's body must be able to run"); }

  bool walk_next_turn(const List<Value>& carried) {
    std::optional<Turn> turn = walk(walked_++, starts_, carried, Pass::add);
    require_last_pass_where(starts_);
    if (!turn) return false;
    last_ = std::move(*turn);
    collected_.push_back(last_.collected);
    return true;
  }

  [[nodiscard]] bool worth_unrolling(const List<Value>& before) const {
    const int64_t limit = std::min(kMaxUnrolledTurns, allowance_);
    if (walked_ >= limit || !starts_.proved() || !more_.proved()) return false;
    // Exporters write a huge trip count for a loop that only its condition ends.
    if (loop_.most_turns && !(*loop_.most_turns >= INT32_MAX).proved()) return (*loop_.most_turns <= limit).proved();
    return !std::equal(before.begin(), before.end(), last_.carried.begin(), last_.carried.end(), same_description);
  }

  [[nodiscard]] LoopResult after_walked_turns() const {
    LoopResult result{last_.carried, select(starts_, walked_, 0), collected_};
    for (int64_t index = 0; index < result.carried.size(); ++index) {
      result.carried[index] = either(starts_, last_.carried[index], loop_.carried[index]);
    }
    return result;
  }

  LoopResult run_later_turns(const List<Value>& before) {
    List<Forecast> forecasts;
    for (int64_t index = 0; index < before.size(); ++index) forecasts.push_back({before[index], last_.carried[index]});
    // Once a pass suggests where the loop ends, the next assumes it, which is part of the induction.
    std::optional<Dim> assumed_end;
    bool may_assume_end = true;
    for (int64_t retries = 0;; ++retries) {
      const Dim number = unknown_size(walked_);
      const Cond guard =
          starts_ && more_ && within_most(number) && (assumed_end ? number < turns_until(*assumed_end) : true);
      List<Value> carried;
      for (const Forecast& forecast : forecasts) carried.push_back(forecast.after(number - walked_));
      const std::optional<Turn> turn = walk(number, guard, carried, retries == 0 ? Pass::add : Pass::retry);
      if (!turn) {
        require_last_pass_where(starts_ && more_);
        return after_walked_turns();
      }
      const std::optional<Dim> end = find_end(turn->again, number, guard);
      List<Forecast> wider = forecasts;
      if (assumed_end && !(end && end->is(*assumed_end))) {
        assumed_end.reset();
      } else if (!widen(wider, turn->carried, number - walked_ + 1, guard)) {
        require_last_pass_where(starts_ && more_);
        return after_all_turns(forecasts, end);
      } else if (end && std::exchange(may_assume_end, false)) {
        assumed_end = end;
      } else {
        forecasts = std::move(wider);
        if (retries >= kMaxRetries) give_up_on(forecasts, /*only_numbers=*/retries < kMaxRetries + 2);
      }
    }
  }

  // The number of the first turn that does not run, if the later turns decide it from the sizes alone.
  [[nodiscard]] std::optional<Dim> find_end(Cond again, Dim number, Cond guard) const {
    if (const std::optional<Dim> last = find_limit(again, number)) {
      return loop_.most_turns ? min(*last + 1, *loop_.most_turns) : *last + 1;
    }
    return (!guard || again).proved() ? loop_.most_turns : std::nullopt;
  }

  static bool widen(List<Forecast>& forecasts, const List<Value>& found, Dim turns, Cond guard) {
    for (const auto revise : {&Forecast::drop_wrong_steps, &Forecast::widen}) {
      bool changed = false;
      for (int64_t index = 0; index < found.size(); ++index)
        changed |= (forecasts[index].*revise)(found[index], turns, guard);
      if (changed) return true;
    }
    return false;
  }

  static void give_up_on(List<Forecast>& forecasts, bool only_numbers) {
    for (Forecast& forecast : forecasts) {
      forecast.open_all_numbers();
      if (!only_numbers) forecast = Forecast(Value::unknown(), Value::unknown());
    }
  }

  static bool proved_equivalent(Cond a, Cond b, Cond given) {
    return a.raw().handle == b.raw().handle || ((given && a && !b).refuted() && (given && b && !a).refuted());
  }

  // Where the loop starts.
  [[nodiscard]] Dim turns_until(Dim end) const {
    if (proved_equivalent(more_, walked_ < end, starts_)) return max(end, walked_);
    return select(more_, max(end, walked_ + 1), walked_);
  }

  [[nodiscard]] Dim all_turns(std::optional<Dim> end) const {
    if (!end) return unknown_turns(select(starts_, walked_, 0));
    const bool only_counts =
        walked_ == 1 && proved_equivalent(starts_, 0 < *end, true) && proved_equivalent(more_, 1 < *end, starts_);
    return only_counts ? max(*end, 0) : select(starts_, turns_until(*end), 0);
  }

  [[nodiscard]] Dim unknown_turns(Dim least) const {
    return unknown_size(least, loop_.most_turns ? std::optional(max(*loop_.most_turns, 0)) : std::nullopt);
  }

  [[nodiscard]] LoopResult after_all_turns(List<Forecast> forecasts, std::optional<Dim> end) const {
    LoopResult result{{}, all_turns(end), collected_};
    for (int64_t index = 0; index < forecasts.size(); ++index) {
      const Value& initial = loop_.carried[index];
      const Value final_value = forecasts[index].after(result.turns - walked_);
      // A loop that may not start has walked one turn, so its initial values stand at -1 in the forecasts.
      const bool covers_no_turns = starts_.proved() || !forecasts[index].widen(initial, -1, true);
      result.carried.push_back(covers_no_turns ? final_value : either(starts_, final_value, initial));
    }
    return result;
  }

  // Keeps the shapes if one pass shows that the body does, and otherwise knows nothing.
  LoopResult run_cheaply() {
    const auto shape_only = [](const Value& value) { return value.is_tensor() ? value.like() : value; };
    const auto keeps = [&](const Value& given, const Value& found) {
      return same_description(given, shape_only(found));
    };
    List<Value> carried = loop_.carried;
    for (bool hopeful = allowance_ == 1;; hopeful = false) {
      for (Value& value : carried) value = hopeful ? shape_only(value) : Value::unknown();
      const Dim number = unknown_size();
      const std::optional<Turn> turn =
          walk(number, starts_ && within_most(number), carried, passes_ == 0 ? Pass::add : Pass::retry);
      if (turn && hopeful && !std::equal(carried.begin(), carried.end(), turn->carried.begin(), keeps)) continue;
      require_last_pass_where(starts_);
      if (!turn) return {loop_.carried, 0, {}};
      return {carried, unknown_turns(select(starts_, 1, 0)), {turn->collected}};
    }
  }

  Op& op_;
  const Loop& loop_;
  const Cond starts_;
  const int64_t allowance_;
  int64_t passes_ = 0;
  Cond needs_ = true;  // of the latest pass

  // The turns that were walked by themselves.
  int64_t walked_ = 0;
  Turn last_;
  Cond more_ = false;  // whether another follows them
  List<List<Value>> collected_;
};

inline LoopResult run_loop(Op& op, const Loop& loop) { return LoopWalk(op, loop).run(); }

}  // namespace symshape::flow
