// Where the solver keeps what it has been told, indexed for look-up, with the means to take it back.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/base/limits.hpp"
#include "core/solver/integer_set.hpp"
#include "core/solver/monotonicity.hpp"

namespace symshape::core {

class Facts {
 public:
  // Names the current set of facts. It returns to an earlier value only when the facts do.
  [[nodiscard]] uint64_t epoch() const { return epoch_; }

  [[nodiscard]] const IntegerSet& domain(SymbolId symbol) const { return about(symbol).domain; }
  [[nodiscard]] std::optional<Expr> replacement(SymbolId symbol) const { return about(symbol).replacement; }
  // What Solver::confine put the symbol between.
  using Ends = std::array<std::optional<Expr>, 2>;
  [[nodiscard]] const Ends& ends(SymbolId symbol) const { return about(symbol).ends; }
  // The latest facts that mention the symbol.
  [[nodiscard]] std::span<const Cond> mentions(SymbolId symbol) const {
    return latest(about(symbol).mentions, kMaxRevisitedFacts);
  }
  // Whether a fact ties the symbol to another, or says more of it than its domain does.
  [[nodiscard]] bool is_related(SymbolId symbol) const { return about(symbol).related; }
  [[nodiscard]] bool has_periodic_domain() const { return periodic_; }
  [[nodiscard]] bool holds(Cond condition) const { return !truths_.empty() && truths_.contains(condition.id); }
  // Of a sum of terms with no constant, no common factor and a positive first term.
  [[nodiscard]] Interval range(Expr linear_part) const;
  [[nodiscard]] bool has_ranges() const { return !ranges_.empty(); }
  // The latest comparisons with the atom in one of their terms, and broadcastable sets with it as a member.
  [[nodiscard]] std::span<const Cond> relations(Expr atom) const;
  // The facts that this move may make false. The symbol's domain and the dormant facts are not among them.
  [[nodiscard]] std::span<const Cond> opposing(Move move) const { return about(move.symbol).opposing[move.up]; }
  [[nodiscard]] bool has_equations() const { return has_equations_; }
  // Whether a simpler form has since been assumed in its place.
  [[nodiscard]] bool is_retired(Cond fact) const { return retired_.contains(fact.id); }

  // This alone is never taken back.
  void declare(SymbolId symbol, Interval range) { about(symbol).domain = IntegerSet(range); }
  void narrow(SymbolId symbol, IntegerSet domain);
  void replace(SymbolId symbol, Expr replacement);
  void set_ends(SymbolId symbol, Ends ends);
  void add_mention(SymbolId symbol, Cond fact, bool relates);
  void add_truth(Cond fact) { insert(truths_, fact); }
  void narrow_range(Expr linear_part, Interval range);
  void add_relation(Expr atom, Cond fact, bool is_equation);
  void retire(Cond fact) { insert(retired_, fact); }
  void add_opposing(Move move, Cond fact);
  // Likewise, for what follows from the facts, so the epoch stays.
  void add_lemma(Move move, Cond lemma);
  // A bound on a symbol of which nothing else is known. It says nothing of other symbols until that changes.
  void add_dormant(SymbolId symbol, Cond bound);
  std::vector<Cond> take_dormant(SymbolId symbol);
  // Takes the latest changes to have left every answer from that epoch as it was.
  void resume(uint64_t epoch);

  // All changes after open() are undone by close() with its result.
  size_t open();
  void close(size_t mark);

 private:
  struct SymbolFacts {
    IntegerSet domain;
    std::optional<Expr> replacement;
    std::vector<Cond> mentions;
    std::array<std::vector<Cond>, 2> opposing;  // a move down, and up
    std::vector<Cond> dormant;
    Ends ends;
    bool related = false;
  };

  // Older facts are still true, but leaving them out bounds the work of each question.
  static std::span<const Cond> latest(std::span<const Cond> all, size_t count) {
    return all.size() > count ? all.last(count) : all;
  }
  [[nodiscard]] const SymbolFacts& about(SymbolId symbol) const {
    return symbol < symbols_.size() ? symbols_[symbol] : undeclared_;
  }
  SymbolFacts& about(SymbolId symbol);
  void insert(std::unordered_set<uint32_t>& set, Cond fact);
  template <class Undo>
  void changed(Undo undo);

  SymbolFacts undeclared_;
  std::vector<SymbolFacts> symbols_;
  std::unordered_set<uint32_t> truths_;
  std::unordered_set<uint32_t> retired_;
  std::unordered_map<uint32_t, Interval> ranges_;
  std::unordered_map<uint32_t, std::vector<Cond>> relations_;
  bool periodic_ = false;
  bool has_equations_ = false;

  uint64_t epoch_ = 1;
  uint64_t last_epoch_ = 1;
  uint64_t outer_epoch_ = 0;                  // at which the innermost scope was opened
  std::vector<std::function<void()>> trail_;  // empty outside any scope
};

}  // namespace symshape::core
