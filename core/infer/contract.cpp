#include "core/infer/contract.hpp"

#include <algorithm>
#include <map>

#include "core/base/limits.hpp"
#include "core/infer/advice.hpp"
#include "core/infer/product_split.hpp"
#include "core/solver/linear_problem.hpp"
#include "core/solver/set_condition.hpp"
#include "core/solver/solver.hpp"

namespace symshape::core {
namespace {

// Every step keeps the conjunction of the clauses the same, under the premises.
class ContractBuilder {
 public:
  explicit ContractBuilder(Analysis& analysis) : analysis_(analysis), algebra_(analysis.algebra), solver_(algebra_) {}

  Contract build() {
    if (!analysis_.requirements.empty()) {
      assume_premises(analysis_, solver_);
      sort_log();
      merge_one_symbol_clauses();
      // Dropping and shortening can leave new clauses on one symbol.
      for (int round = 0; round < kMaxContractRounds && reduce(); ++round) merge_one_symbol_clauses();
      drop_through_products();
      add_advice();
      add_assumed();
    }
    add_caveats();
    return std::move(contract_);
  }

 private:
  void add_conjuncts(std::vector<Clause>& clauses, const Clause& clause) {
    const Cond whole = clause.condition;
    const bool splits = algebra_.kind(whole) == Kind::all && algebra_.sole_symbol(whole) == Algebra::kManySymbols;
    for (const Cond part : splits ? algebra_.operands(whole) : std::span(&whole, 1)) {
      if (part == kTrue || algebra_.is_open(part)) continue;
      clauses.push_back({part, clause.requirements, "", clause.assumed, clause.limit});
    }
  }

  void sort_log() {
    for (uint32_t index = 0; index < analysis_.requirements.size(); ++index) {
      const Requirement& entry = analysis_.requirements[index];
      if (algebra_.is_open(entry.condition)) contract_.on_data.push_back(index);
      add_conjuncts(entry.assumed ? assumed_ : clauses_, {entry.condition, {index}, "", entry.assumed});
    }
  }

  // All that is asked of one symbol becomes one clause, which names the entries that are not superseded.
  void merge_one_symbol_clauses() {
    struct Merged {
      IntegerSet valid;
      std::vector<Cond> conditions;
      std::vector<uint32_t> requirements;
    };
    std::map<SymbolId, Merged> by_symbol;
    std::vector<Clause> others;
    for (auto clause = clauses_.rbegin(); clause != clauses_.rend(); ++clause) {
      const SymbolId symbol = algebra_.sole_symbol(clause->condition);
      if (symbol < Algebra::kManySymbols) {
        Merged& merged =
            by_symbol.try_emplace(symbol, Merged{IntegerSet(analysis_.symbols[symbol].range), {}, {}}).first->second;
        if (std::optional<IntegerSet> valid = members_where(algebra_, clause->condition, merged.valid)) {
          if (valid->period() == merged.valid.period() && valid->runs() == merged.valid.runs()) continue;
          merged.valid = std::move(*valid);
          merged.conditions.push_back(clause->condition);
          merged.requirements.insert(merged.requirements.end(), clause->requirements.begin(),
                                     clause->requirements.end());
          continue;
        }
      }
      others.push_back(std::move(*clause));
    }
    clauses_.clear();
    for (auto& [id, merged] : by_symbol) {
      if (merged.conditions.empty()) continue;
      const Symbol& symbol = analysis_.symbols[id];
      std::sort(merged.requirements.begin(), merged.requirements.end());
      merged.requirements.erase(std::unique(merged.requirements.begin(), merged.requirements.end()),
                                merged.requirements.end());
      clauses_.push_back(
          {shorter(set_condition(algebra_, symbol.expr, merged.valid, symbol.range), algebra_.all(merged.conditions)),
           std::move(merged.requirements), ""});
    }
    merged_count_ = clauses_.size();
    clauses_.insert(clauses_.end(), std::make_move_iterator(others.rbegin()), std::make_move_iterator(others.rend()));
  }

  // Residues read better than nested divisions, even at some cost in length.
  Cond shorter(std::optional<Cond> as_set, Cond as_required) {
    const bool is_long = as_set && algebra_.written_size(*as_set) >
                                       std::max(kMaxResidueListSize, 3 * algebra_.written_size(as_required));
    return as_set && !is_long ? *as_set : as_required;
  }

  // Simplifies each clause under all the others. True if one was rewritten.
  bool reduce() {
    if (clauses_.size() == merged_count_ && analysis_.premises.empty()) return false;
    rewritten_ = false;
    reduce_range(0, clauses_.size());
    std::vector<Clause> kept;
    for (const Clause& clause : clauses_) add_conjuncts(kept, clause);
    clauses_ = std::move(kept);
    return rewritten_;
  }

  // It comes last, since a product is split with the help of the very clauses that it drops.
  void drop_through_products() {
    const auto is_curved = [&](const Clause& clause) { return !is_piecewise_linear(algebra_, clause.condition); };
    const std::span<const Clause> all(clauses_);
    if (all.size() > kNearbyFacts || std::ranges::none_of(all, is_curved)) return;
    // A clause may be defined only thanks to the one that would go.
    if (std::ranges::any_of(all, [&](const Clause& clause) { return algebra_.is_partial(clause.condition); })) return;
    merge_one_symbol_clauses();
    drops_through_products_ = true;
    reduce();
  }

  // The solver knows the clauses outside the range. Halving it assumes each clause only log n times.
  void reduce_range(size_t first, size_t last) {
    if (last - first > 1) {
      const size_t middle = first + (last - first) / 2;
      reduce_given(middle, last, first, middle);
      reduce_given(first, middle, middle, last);
    } else if (first < last) {
      Cond& condition = clauses_[first].condition;
      Cond simpler = solver_.simplify(condition);
      clauses_[first].limit = limit_on_proving(condition);
      if (first < merged_count_ && drops_through_products_ && cannot_break(simpler)) simpler = kTrue;
      const std::optional<Cond> split = split_product(algebra_, solver_, simpler);
      const bool is_shorter =
          split || (first >= merged_count_ && algebra_.written_size(simpler) < algebra_.written_size(condition));
      simpler = split.value_or(simpler);
      if (simpler == kFalse || (simpler != kTrue && !is_shorter)) return;
      rewritten_ |= simpler != kTrue;
      condition = simpler;
    }
  }

  // That a product implies a clause on one of its symbols shows only once that symbol is taken to break the clause.
  bool cannot_break(Cond condition) {
    const Solver::Scope scope(solver_);
    if (!solver_.assume(algebra_.negate(condition))) return true;
    return std::ranges::any_of(std::span(clauses_).subspan(merged_count_),
                               [&](const Clause& other) { return solver_.simplify(other.condition) == kFalse; });
  }

  std::optional<Reason> limit_on_proving(Cond condition) {
    if (!solver_.limit_on_simplifying(condition)) return std::nullopt;
    const Reason reason = solver_.why_unproved(condition);
    // Many like conditions on one size are ordinary, as for a decoder's caches, and seldom imply one another.
    return is_limit(reason) && reason != Reason::nearby_facts ? std::optional(reason) : std::nullopt;
  }

  void reduce_given(size_t first, size_t last, size_t first_given, size_t last_given) {
    const Solver::Scope scope(solver_);
    for (size_t given = first_given; given < last_given; ++given) {
      // A clause that is defined only thanks to an earlier one must not be the reason to drop that one.
      if (given >= last && algebra_.is_partial(clauses_[given].condition)) continue;
      if (!solver_.assume(clauses_[given].condition)) return;
    }
    reduce_range(first, last);
  }

  void add_advice() {
    std::map<SymbolId, size_t> uses;
    for (const Clause& clause : clauses_) {
      for (const SymbolId symbol : algebra_.symbols_in(clause.condition)) ++uses[symbol];
    }
    for (Clause& clause : clauses_) {
      const std::vector<SymbolId> symbols = algebra_.symbols_in(clause.condition);
      const bool stands_alone = std::all_of(symbols.begin(), symbols.end(), [&](SymbolId id) { return uses[id] == 1; });
      clause.advice = advice_for(analysis_, solver_, clause, stands_alone);
    }
    contract_.clauses = std::move(clauses_);
  }

  void add_assumed() {
    if (assumed_.empty()) return;
    bool consistent = true;
    for (const Clause& clause : contract_.clauses) consistent = consistent && solver_.assume(clause.condition);
    for (Clause& clause : assumed_) {
      if (consistent && solver_.decide(clause.condition) == Truth::proved) continue;
      consistent = consistent && solver_.assume(clause.condition);
      contract_.clauses.push_back(std::move(clause));
    }
  }

  void add_caveats() {
    std::vector<Doubt> doubts = analysis_.doubts;
    for (const uint32_t entry : contract_.on_data)
      doubts.push_back(doubt_about(analysis_, analysis_.requirements[entry]));
    contract_.caveats = doubt_sentences(*analysis_.graph, doubts);
  }

  Analysis& analysis_;
  Algebra& algebra_;
  Solver solver_;
  Contract contract_;
  std::vector<Clause> clauses_;  // the merged ones first
  std::vector<Clause> assumed_;
  size_t merged_count_ = 0;
  bool rewritten_ = false;
  bool drops_through_products_ = false;
};

}  // namespace

Contract derive_contract(Analysis& analysis) { return ContractBuilder(analysis).build(); }

}  // namespace symshape::core
