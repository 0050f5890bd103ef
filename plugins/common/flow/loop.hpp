// Loops of both frameworks.
//
// A few turns that are sure to run are walked one by one. All later turns are then walked at once, with a symbol for
// the turn's number and a Forecast for each carried value, until the forecasts hold by induction.
//
// If that leaves a size open, or a requirement on the turn's number, the last turn is walked by itself. It is the one
// that takes a short chunk, and its requirements are often the strictest, so that they prove those of the others.
//
// If the result is still inexact and the count and the shapes are constants, the turns are followed one by one after
// all.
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
  List<Value> collected{};  // in the first turn; none if that cannot run
  // The sizes may decide more than is known. The rule must leave the op open, once it has set the outputs.
  bool gave_up = false;
};

class LoopWalk {
 public:
  LoopWalk(Op& op, const Loop& loop)
      : op_(op),
        loop_(loop),
        starts_(loop.starts && within_most(0)),
        allowance_(allowance_of_next_loop),
        carried_(loop.carried) {}
  LoopWalk(const LoopWalk&) = delete;
  LoopWalk& operator=(const LoopWalk&) = delete;
  ~LoopWalk() { allowance_of_next_loop = allowance_; }

  LoopResult run() {
    if (allowance_ <= 1) return run_cheaply();
    do {
      if (!walk_next_turn(Pass::add)) return {loop_.carried, 0};
    } while (worth_unrolling());
    if (goes_on().refuted()) return after_walked_turns();
    Summary summary = summarize();
    if (summary.is_exact || !can_follow(summary.all.end)) return conclude(summary);

    // These turns are sure to run, so one that cannot refuses the op.
    walk_next_turn(Pass::retry);
    while (goes_on_concretely() && walked_ < followed_limit()) walk_next_turn(Pass::add);
    return goes_on().refuted() ? after_walked_turns() : conclude(summarize());
  }

 private:
  static constexpr int64_t kMaxUnrolledTurns = 64;
  static constexpr int64_t kMaxRetries = 12;
  // Each pass over a body walks the loops inside it again. To keep that from growing exponentially with depth, pass p
  // gives them 1/4p of this loop's allowance, down to 1/32, and a loop with none to spare makes do with run_cheaply().
  static constexpr int64_t kOutermostAllowance = 256;
  static constexpr int64_t kFollowedTurnsPerAllowance = 16;
  static inline thread_local int64_t allowance_of_next_loop = kOutermostAllowance;

  // One pass that stands for many turns.
  struct LaterTurns {
    Dim number;
    Cond guard;
    Cond any_runs;
    std::optional<Turn> turn;  // none if the body cannot run in them
  };

  // Forecasts that a pass has proved.
  struct Induction {
    List<Forecast> forecasts;
    std::optional<Dim> end;
    LaterTurns proof;
  };

  // Of all the turns after the walked ones.
  struct Summary {
    Induction all;
    LaterTurns latest_pass;
    std::optional<Turn> last_turn{};  // if that was walked by itself
    bool is_exact = false;
  };

  [[nodiscard]] Cond within_most(Dim number) const { return loop_.most_turns ? number < *loop_.most_turns : true; }
  // Whether a turn follows the walked ones.
  [[nodiscard]] Cond goes_on() const { return starts_ && more_; }
  [[nodiscard]] int64_t followed_limit() const { return allowance_ * kFollowedTurnsPerAllowance; }

  // None if the body can never run where the guard holds. Otherwise `needs` is set too.
  std::optional<Turn> walk(Dim number, Cond guard, const List<Value>& carried, Pass pass, bool by_itself = false) {
    ++passes_;
    const int64_t least = allowance_ > 1 || passes_ == 1 ? std::min<int64_t>(allowance_, 1) : 0;
    allowance_of_next_loop = std::max(allowance_ / (4 * std::min<int64_t>(passes_, 8)), least);
    const List<Value> arguments = loop_.arguments(number, carried);
    const RegionResult body = by_itself ? op_.infer_turn(loop_.region, guard, arguments, pass)
                                        : op_.infer_region(loop_.region, guard, arguments, pass);
    expect_yields(op_, body, loop_.yield_count);
    needs_ = body.can_run ? body.needs : false;
    return body.can_run ? std::optional(loop_.read(body.yields, carried)) : std::nullopt;
  }

  // Whether a turn collects as many elements as the first, which is all that ONNX Runtime asks.
  Cond collects_alike(const Turn& turn) {
    Cond alike = true;
    for (int64_t index = 0; index < collected_.size(); ++index) {
      const Value &first = collected_[index], &found = turn.collected[index];
      if (first.has_rank() && found.has_rank()) {
        alike = alike && product(first.shape()) == product(found.shape());
      } else {
        gave_up_ = true;
      }
    }
    return alike;
  }

  // Of the latest pass.
  void require_turns(const std::optional<Turn>& turn, Cond guard, Cond any_runs) {
    op_.require(!any_runs || needs_, "the loop's body must be able to run");
    if (turn) op_.require(!guard || collects_alike(*turn), "a scan output must have the same size in every turn");
  }

  bool walk_next_turn(Pass pass) {
    const std::optional<Turn> turn = walk(walked_++, starts_, carried_, pass, /*by_itself=*/true);
    runs_once_if(op_, starts_);
    require_turns(turn, starts_, starts_);
    if (!turn) return false;
    if (walked_ == 1) collected_ = turn->collected;
    carried_before_ = std::exchange(carried_, turn->carried);
    more_ = turn->again && within_most(walked_);
    return true;
  }

  [[nodiscard]] bool worth_unrolling() const {
    const int64_t limit = std::min(kMaxUnrolledTurns, allowance_);
    if (walked_ >= limit || !starts_.proved() || !more_.proved()) return false;
    // Exporters write a huge trip count for a loop that only its condition ends.
    if (loop_.most_turns && !(*loop_.most_turns >= INT32_MAX).proved()) return (*loop_.most_turns <= limit).proved();
    return !std::equal(carried_before_.begin(), carried_before_.end(), carried_.begin(), carried_.end(),
                       same_description);
  }

  // Whether the next turn is sure to run on constant shapes. Formulas would only grow from turn to turn.
  [[nodiscard]] bool goes_on_concretely() const {
    const auto is_concrete = [](const Value& value) {
      return value.is_list() ? value.length().constant().has_value() : !value.has_rank() || has_constant_shape(value);
    };
    return goes_on().proved() && std::all_of(carried_.begin(), carried_.end(), is_concrete);
  }

  [[nodiscard]] bool has_constant_count(std::optional<Dim> end) const {
    return goes_on_concretely() && (end ? *end : loop_.most_turns.value_or(0)).constant().has_value();
  }

  [[nodiscard]] bool can_follow(std::optional<Dim> end) const {
    return has_constant_count(end) && walked_ < followed_limit() && (end.value_or(0) <= followed_limit()).proved();
  }

  [[nodiscard]] LoopResult after_walked_turns() const {
    LoopResult result{carried_, select(starts_, walked_, 0), collected_, gave_up_};
    for (int64_t index = 0; index < result.carried.size(); ++index) {
      result.carried[index] = either(starts_, carried_[index], loop_.carried[index]);
    }
    return result;
  }

  [[nodiscard]] List<Value> carried_into(Dim number, const List<Forecast>& forecasts) const {
    List<Value> carried;
    for (const Forecast& forecast : forecasts) carried.push_back(forecast.after(number - walked_));
    return carried;
  }

  // The turns after the walked ones, up to but without `stop`.
  LaterTurns walk_later_turns(const List<Forecast>& forecasts, std::optional<Dim> stop, Pass pass) {
    const Dim number = unknown_size(walked_);
    const Cond guard = goes_on() && within_most(number) && (stop ? number < *stop : true);
    const Cond any_runs = goes_on() && (stop ? walked_ < *stop : true);
    return {number, guard, any_runs, walk(number, guard, carried_into(number, forecasts), pass)};
  }

  // Without a `stop`, it covers all later turns and looks for their end.
  Induction induct(std::optional<Dim> stop, Pass pass) {
    List<Forecast> forecasts;
    for (int64_t index = 0; index < carried_.size(); ++index)
      forecasts.push_back({carried_before_[index], carried_[index]});
    // Once a pass suggests where the loop ends, the next assumes it, which is part of the induction.
    std::optional<Dim> assumed_end;
    bool may_assume_end = true;
    for (int64_t retries = 0;; ++retries) {
      const LaterTurns later =
          walk_later_turns(forecasts, assumed_end ? turns_until(*assumed_end) : stop, std::exchange(pass, Pass::retry));
      if (!later.turn) return {forecasts, std::nullopt, later};
      const std::optional<Dim> end = stop ? std::nullopt : find_end(later.turn->again, later.number, later.guard);
      List<Forecast> wider = forecasts;
      if (assumed_end && !(end && end->is(*assumed_end))) {
        assumed_end.reset();
      } else if (!widen(wider, later)) {
        return {forecasts, end, later};
      } else if (end && std::exchange(may_assume_end, false)) {
        assumed_end = end;
      } else {
        forecasts = std::move(wider);
        if (retries >= kMaxRetries) give_up_on(forecasts, /*only_numbers=*/retries < kMaxRetries + 2);
      }
    }
  }

  static bool any(const List<Forecast>& forecasts, bool (Forecast::*test)() const) {
    return std::any_of(forecasts.begin(), forecasts.end(), std::mem_fn(test));
  }

  // Whether the latest pass needs something in one turn that it does not need in another.
  bool needs_vary(const LaterTurns& later) {
    return later.turn &&
           (op_.region_needs_mention(later.number) || !(!later.guard || collects_alike(*later.turn)).proved());
  }

  Summary summarize() {
    const Induction all = induct(std::nullopt, Pass::add);
    Summary summary{all, all.proof};
    if (!all.proof.turn) summary.is_exact = true;
    if (!all.end) return summary;
    const bool loses_size = any(all.forecasts, &Forecast::loses_size);
    if (!loses_size && !needs_vary(all.proof)) {
      summary.is_exact = !any(all.forecasts, &Forecast::loses_constant);
      return summary;
    }

    const Dim last = (ends_only_at(*all.end) ? *all.end : max(*all.end, walked_ + 1)) - 1;
    const Induction before_last = loses_size ? induct(last, Pass::retry) : all;
    const List<Forecast>& forecasts = (before_last.proof.turn ? before_last : all).forecasts;
    const bool loses_constant = any(forecasts, &Forecast::loses_constant);
    // Following the turns after a pass over the last would count that one twice.
    if ((loses_constant || op_.wants_cost()) && can_follow(all.end)) return summary;
    summary.last_turn = walk(last, goes_on(), carried_into(last, forecasts), Pass::retry);
    runs_once_if(op_, goes_on());
    require_turns(summary.last_turn, goes_on(), goes_on());
    summary.latest_pass = walk_later_turns(forecasts, last, Pass::add);
    summary.is_exact = !loses_constant && !needs_vary(summary.latest_pass);
    return summary;
  }

  LoopResult conclude(const Summary& summary) {
    const LaterTurns& later = summary.latest_pass;
    require_turns(later.turn, later.guard, later.any_runs);
    gave_up_ |= !summary.is_exact && has_constant_count(summary.all.end);
    op_.set_region_runs(0);
    if (goes_on().refuted() || !summary.all.proof.turn) return after_walked_turns();
    LoopResult result = after_all_turns(summary.all.forecasts, summary.all.end);
    if (op_.wants_cost())
      op_.set_region_runs(max(result.turns - walked_ - (summary.last_turn ? 1 : 0), 0), later.number);
    for (int64_t index = 0; summary.last_turn && index < result.carried.size(); ++index) {
      const Forecast& forecast = summary.all.forecasts[index];
      if (!forecast.loses_size() && !forecast.loses_constant()) continue;
      const Value if_started = either(more_, summary.last_turn->carried[index], carried_[index]);
      result.carried[index] = either(starts_, if_started, loop_.carried[index]);
    }
    return result;
  }

  // The number of the first turn that does not run, if the later turns decide it from the sizes alone.
  [[nodiscard]] std::optional<Dim> find_end(Cond again, Dim number, Cond guard) const {
    if (const std::optional<Dim> last = find_limit(again, number)) {
      return loop_.most_turns ? min(*last + 1, *loop_.most_turns) : *last + 1;
    }
    return (!guard || again).proved() ? loop_.most_turns : std::nullopt;
  }

  bool widen(List<Forecast>& forecasts, const LaterTurns& later) const {
    for (const auto revise : {&Forecast::drop_wrong_steps, &Forecast::guess_later_steps, &Forecast::widen}) {
      bool changed = false;
      for (int64_t index = 0; index < forecasts.size(); ++index) {
        changed |= (forecasts[index].*
                    revise)({later.turn->carried[index], later.number - walked_ + 1, later.guard, later.number});
      }
      if (changed) return true;
    }
    return false;
  }

  static void give_up_on(List<Forecast>& forecasts, bool only_numbers) {
    for (Forecast& forecast : forecasts) {
      if (!only_numbers) forecast = Forecast(Value::unknown(), Value::unknown());
      forecast.open_all_numbers();
    }
  }

  static bool proved_equivalent(Cond a, Cond b, Cond given) {
    return a.raw().handle == b.raw().handle || ((given && a && !b).refuted() && (given && b && !a).refuted());
  }

  // Whether the walked turns go on just where a later one with their number would.
  [[nodiscard]] bool ends_only_at(Dim end) const { return proved_equivalent(more_, walked_ < end, starts_); }

  // Where the loop starts.
  [[nodiscard]] Dim turns_until(Dim end) const {
    if (ends_only_at(end)) return max(end, walked_);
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
    LoopResult result{{}, all_turns(end), collected_, gave_up_};
    for (int64_t index = 0; index < forecasts.size(); ++index) {
      const Value& initial = loop_.carried[index];
      const Value final_value = forecasts[index].after(result.turns - walked_);
      // A loop that may not start has walked one turn, so its initial values stand at -1 in the forecasts.
      const bool covers_no_turns = starts_.proved() || !forecasts[index].widen({initial, -1, true, 0});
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
      for (Value& value : carried) value = hopeful ? description_of(shape_only(value)) : Value::unknown();
      const Dim number = unknown_size();
      const std::optional<Turn> turn =
          walk(number, starts_ && within_most(number), carried, passes_ == 0 ? Pass::add : Pass::retry);
      if (turn && hopeful && !std::equal(carried.begin(), carried.end(), turn->carried.begin(), keeps)) continue;
      require_turns(turn, starts_, starts_);
      if (!turn) return {loop_.carried, 0};
      return {carried, unknown_turns(select(starts_, 1, 0)), turn->collected, true};
    }
  }

  Op& op_;
  const Loop& loop_;
  const Cond starts_;
  const int64_t allowance_;
  int64_t passes_ = 0;
  Cond needs_ = true;  // of the latest pass

  bool gave_up_ = false;

  // The turns that were walked by themselves.
  int64_t walked_ = 0;
  List<Value> carried_;         // out of the last of them
  List<Value> carried_before_;  // into it
  Cond more_ = false;           // whether another follows them
  List<Value> collected_;       // in the first
};

inline LoopResult run_loop(Op& op, const Loop& loop) { return LoopWalk(op, loop).run(); }

// Sets the first outputs to the carried values. Call it last, as it may leave the op open.
inline void finish_loop(Op& op, const LoopResult& result) {
  set_outputs(op, result.carried);
  if (result.gave_up) leave_open();
}

}  // namespace symshape::flow
