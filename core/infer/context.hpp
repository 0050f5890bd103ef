// The shape context: the symbols, the facts and the log of requirements while a model is inferred.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/infer/analysis.hpp"
#include "core/solver/solver.hpp"

namespace symshape::core {

// An op cannot run under the facts so far.
class Refusal : public Error {
 public:
  Refusal(const std::string& message, const Requirement& entry) : Error(Fault::cannot_run, message), entry_(entry) {}
  [[nodiscard]] const Requirement& entry() const { return entry_; }

 private:
  Requirement entry_;
};

// The op on whose behalf the context is asked.
struct Site {
  NodeId node = kNoNode;
  std::span<const Value* const> operands;
  bool assumed = false;
  mutable std::span<const Value* const> kept_operands{};  // the one copy that all its entries share
};

class ShapeContext {
 public:
  explicit ShapeContext(Analysis& analysis);

  Analysis& analysis() { return analysis_; }
  Algebra& algebra() { return analysis_.algebra; }
  Solver& solver() { return solver_; }
  GuardLog& guards() { return guards_; }
  [[nodiscard]] const Graph& graph() const { return *analysis_.graph; }
  [[nodiscard]] const Value* absent() const { return absent_; }
  [[nodiscard]] const Value* unknown() const { return unknown_; }

  Expr add_symbol(Symbol symbol, std::string name);
  Expr open_symbol(NodeId origin, Interval range, Cause cause = Cause::lost);
  Expr bounded_symbol(const Site& site, std::optional<Expr> lower, std::optional<Expr> upper);
  // Stands in for a formula that is too large to keep, with a warning.
  Expr open_in_place_of_formula(NodeId origin, Interval range);
  void warn_of_large_formula(NodeId origin);
  // Open symbols that are made while this is above 0 are nested.
  int region_depth = 0;

  // Logs the condition and makes it a fact. Throws Refusal if it cannot hold.
  void require(const Site& site, Cond condition, std::string_view message);
  [[noreturn]] void refuse(const Site& site, std::string_view message);
  [[noreturn]] void refuse(const Requirement& entry);
  // Logs that the op may fail, unless the condition holds. `what` must be static.
  void doubt(const Site& site, Cause cause, std::string_view what, Cond unless = kFalse);

  // These throw Error past a limit.
  const Value* tensor(symshape_dtype dtype, std::span<const Expr> dims, std::span<const Element> elements = {});
  const Value* unranked(symshape_dtype dtype);
  const Value* list(symshape_dtype dtype_if_empty, std::span<const Value* const> items);
  const Value* pattern_list(Expr length, const Value* pattern);
  // The number of elements, if it is a constant; it saturates.
  [[nodiscard]] std::optional<uint64_t> constant_size(std::span<const Expr> dims) const;

  // The value with its formulas simplified by the facts so far.
  const Value* refreshed(const Value* value) {
    const bool is_current = value->id < stamps_.size() && stamps_[value->id].refreshed_at == solver_.epoch();
    return is_current ? stamps_[value->id].refreshed : refresh(value);
  }
  // Requires that no size is negative, and gives the unknown elements of a short vector their symbols.
  const Value* settled(const Site& site, const Value* value);
  const Value* with_named_elements(NodeId origin, const Value* value);

 private:
  struct Stamps {
    uint64_t refreshed_at = 0;
    uint64_t settled_at = 0;
    const Value* refreshed = nullptr;
  };
  Stamps& stamps(const Value* value);
  const Value* refresh(const Value* value);
  void guard_elements(NodeId op, const Value* value);
  void require_sizes(const Site& site, const Value* value);
  const Value* intern_list(const Value& list);
  Cond apart_from_data(Cond condition, Cond remaining);
  Requirement entry(const Site& site, Cond condition, std::string_view message);

  Analysis& analysis_;
  Solver solver_;
  GuardLog guards_{analysis_, solver_};
  std::optional<Solver> input_solver_;
  std::vector<Cond> input_facts_;  // until there is an input_solver_
  const Value* absent_;
  const Value* unknown_;
  std::vector<Stamps> stamps_;              // by Value::id
  std::unordered_set<uint32_t> set_aside_;  // conditions that are logged but not facts, by id
  std::unordered_set<std::string_view> messages_;
  bool warned_of_size_ = false;
};

// Whether it is long, and has cases over several sizes. Where each layer of a model has inputs of its own, which may be
// empty or broadcast, such formulas would multiply with the depth.
bool is_unwieldy(const Algebra& algebra, Expr formula);

// The values that an integer or bool type holds; nothing for other types.
std::optional<Interval> integer_range(symshape_dtype dtype);

}  // namespace symshape::core
