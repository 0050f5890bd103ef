// Each clause is met in the simplest way that can be proved. A short comparison stands as it is, and a broadcast
// becomes an equality. Clauses that divide several sizes are met by a common multiple, or else by equal sizes. What is
// left of one size is solved exactly. The last resort is one size that works.
#include "core/queries/working_sizes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/algebra/printer.hpp"
#include "core/base/limits.hpp"
#include "core/queries/progression.hpp"
#include "core/queries/size_space.hpp"

namespace symshape::core {
namespace {

constexpr uint32_t kShortCondition = 24;  // operators and operands
constexpr int64_t kUsualSize = 256;       // where only single sizes can be named, they are near this

class FamilyFinder {
 public:
  explicit FamilyFinder(const Analysis& analysis) : analysis_(analysis), algebra_(analysis.algebra), solver_(algebra_) {
    assume_premises(analysis, solver_);
    for (const Clause& clause : analysis.contract.clauses) {
      if (!clause.assumed) unmet_.push_back(clause.condition);
    }
  }

  std::optional<WorkingSizes> simplest() && {
    for (const Cond clause : std::vector(unmet_)) try_as_relation(clause);
    refresh();
    for (const std::vector<SymbolId>& sizes : tied_sizes()) {
      if (!try_multiples(sizes, false) && !try_multiples(sizes, true)) try_equal(sizes);
    }
    refresh();
    solve_single_sizes();
    refresh();
    return std::move(*this).finished();
  }

  // Fixes the sizes of the clauses that are still unmet.
  std::optional<WorkingSizes> finished() && {
    if (!is_possible_) return std::nullopt;
    std::vector<Cond> conditions = deciding_conditions(analysis_);
    conditions.push_back(family());
    SizeSpace space(analysis_, algebra_, conditions);
    const std::optional<Box> sample =
        unmet_.empty() ? space.smallest(space.hull()).sizes
                       : space.nearest(std::vector(space.hull().size(), kUsualSize), space.hull()).sizes;
    if (!sample) return std::nullopt;
    for (const Cond clause : unmet_) {
      for (const SymbolId id : algebra_.symbols_in(clause)) steps_[id] = {1, (*sample)[id]};
    }
    drop_implied_relations();
    return WorkingSizes{text(), Printer(algebra_, analysis_.symbol_names)(family())};
  }

 private:
  [[nodiscard]] Expr size(SymbolId id) const { return analysis_.symbols[id].expr; }
  [[nodiscard]] bool has_one_size(Cond condition) const {
    return algebra_.sole_symbol(condition) < Algebra::kManySymbols;
  }

  // Of all its divisions together, or 0 if that is too long.
  int64_t period_of(Expr e) {
    if (const auto known = periods_.find(e.id); known != periods_.end()) return known->second;
    const auto capped = [](int64_t period) { return period > kMaxFamilyPeriod ? 0 : period; };
    int64_t period = 1;
    for (const Expr operand : algebra_.operands(e)) period = capped(std::lcm(period, period_of(operand)));
    return periods_[e.id] = capped(period * capped(algebra_.constant_divisor(e).value_or(1)));
  }

  // A comparison, or a few, that implies the condition and leaves the sizes the most room.
  std::optional<Cond> as_relation(Cond condition) {
    const std::span<const Expr> parts = algebra_.operands(condition);
    std::vector<Cond> relations;
    if (algebra_.kind(condition) == Kind::broadcastable) {
      for (const Expr part : parts.subspan(1)) relations.push_back(algebra_.equal(parts[0], part));
    } else if (algebra_.kind(condition) == Kind::all || algebra_.kind(condition) == Kind::any) {
      for (const Cond part : parts) {
        const std::optional<Cond> relation = as_relation(part);
        if (relation && solver_.decide(*relation) != Truth::refuted) relations.push_back(*relation);
      }
      const auto narrowness = [&](Cond each) {
        return std::pair(has_one_size(each), algebra_.kind(each) != Kind::is_nonnegative);
      };
      if (algebra_.kind(condition) == Kind::any && !relations.empty())
        return std::ranges::min(relations, {}, narrowness);
      if (relations.size() < parts.size()) return std::nullopt;
    } else {
      relations = {condition};
    }
    const auto is_short = [&](Cond each) { return algebra_.written_size(each) <= kShortCondition; };
    return std::ranges::all_of(relations, is_short) ? std::optional(algebra_.all(relations)) : std::nullopt;
  }

  void try_as_relation(Cond clause) {
    const Cond rest = solver_.simplify(clause);
    if (rest == kTrue || has_one_size(rest)) return;
    if (period_of(rest) != 1 && algebra_.kind(rest) != Kind::is_nonnegative) return;
    // The solver may have put another size in the place of one that the reader knows better.
    const std::optional<Cond> relation = as_relation(algebra_.written_size(clause) <= kShortCondition ? clause : rest);
    if (!relation || solver_.decide(*relation) == Truth::refuted) return;
    add_relation(*relation);
    std::erase(unmet_, clause);
  }

  void add_relation(Cond relation) {
    const bool splits = algebra_.kind(relation) == Kind::all;
    for (const Cond part : splits ? algebra_.operands(relation) : std::span(&relation, 1)) relations_.push_back(part);
    is_possible_ = is_possible_ && solver_.assume(relation);
  }

  void set_steps(SymbolId id, Progression progression) {
    steps_[id] = progression;
    is_possible_ = is_possible_ &&
                   solver_.assume(progression_condition(algebra_, size(id), progression, analysis_.symbols[id].range));
  }

  void refresh() {
    for (Cond& clause : unmet_) clause = is_possible_ ? solver_.simplify(clause) : kFalse;
    std::erase(unmet_, kTrue);
  }

  // The sizes that unmet clauses tie together.
  std::vector<std::vector<SymbolId>> tied_sizes() {
    std::vector<std::vector<SymbolId>> groups;
    for (const Cond clause : unmet_) {
      const std::vector<SymbolId> own = algebra_.symbols_in(clause);
      std::set<SymbolId> tied(own.begin(), own.end());
      if (tied.size() < 2) continue;
      std::erase_if(groups, [&](const std::vector<SymbolId>& group) {
        if (std::ranges::find_first_of(group, own) == group.end()) return false;
        tied.insert(group.begin(), group.end());
        return true;
      });
      groups.emplace_back(tied.begin(), tied.end());
    }
    return groups;
  }

  std::vector<Cond> clauses_on(std::span<const SymbolId> sizes) {
    std::vector<Cond> clauses;
    std::ranges::copy_if(unmet_, std::back_inserter(clauses), [&](Cond clause) {
      return std::ranges::find_first_of(sizes, algebra_.symbols_in(clause)) != sizes.end();
    });
    return clauses;
  }

  void drop_clauses(std::span<const Cond> met) {
    std::erase_if(unmet_, [&](Cond clause) { return std::ranges::count(met, clause) > 0; });
  }

  // What the clauses of one size and the facts so far leave of it.
  Interval hull_of(SymbolId id) {
    IntegerSet valid(solver_.bounds(size(id)));
    for (const Cond clause : unmet_) {
      if (algebra_.sole_symbol(clause) == id) valid = members_where(algebra_, clause, valid).value_or(valid);
    }
    return valid.hull();
  }

  // Most steps fail at once on a few numbers, which is far quicker to see than a failed proof.
  static bool holds_on_samples(Evaluator& cells, std::span<const Cond> clauses, Box box,
                               std::span<const SymbolId> sizes, std::span<const Interval> counts, int64_t step,
                               bool are_equal) {
    constexpr int64_t kOffsets[] = {0, 0, 1, 1, 0, 2, 5, 3, 12, 7, 0, 30};
    for (size_t sample = 0; sample < std::size(kOffsets); ++sample) {
      for (size_t i = 0; i < sizes.size(); ++i) {
        const size_t turn = are_equal ? 0 : i;
        const int64_t count =
            std::min(counts[turn].lower + kOffsets[(sample + turn) % std::size(kOffsets)], counts[turn].upper);
        box[sizes[i]] = point_at(step * count);
      }
      cells.run(box);
      if (!std::ranges::all_of(clauses, [&](Cond clause) { return is_true(cells[cells.add(clause)]); })) return false;
    }
    return true;
  }

  // With each size written as the step times a count, the divisions come out.
  bool proves_multiples(std::span<const Cond> clauses, std::span<const SymbolId> sizes,
                        std::span<const Interval> counts, int64_t step, bool are_equal) {
    Solver solver(algebra_);
    for (size_t i = sizes.size(); i-- > 0;) solver.declare(sizes[i], counts[i]);
    return std::ranges::all_of(clauses, [&](Cond clause) {
      for (size_t i = 0; i < sizes.size(); ++i) {
        clause = algebra_.substitute(clause, size(sizes[i]), algebra_.multiply(size(sizes[are_equal ? 0 : i]), step));
      }
      return solver.decide(clause) == Truth::proved;
    });
  }

  bool try_multiples(std::span<const SymbolId> sizes, bool are_equal) {
    const std::vector<Cond> clauses = clauses_on(sizes);
    Evaluator cells(analysis_, algebra_);
    for (const Cond clause : clauses) cells.add(clause);
    std::vector<Interval> hulls;
    for (const SymbolId id : sizes) hulls.push_back(intersect(hull_of(id), {1, INT64_MAX}));
    if (are_equal) std::ranges::fill(hulls, std::reduce(hulls.begin(), hulls.end(), Interval{}, intersect));
    const int64_t period = period_of(algebra_.all(clauses));
    int proofs_left = kMaxFamilyProofs;
    for (int64_t step = 1; step <= (period == 0 ? kMaxPeriod : period) && proofs_left > 0; ++step) {
      if (period % step != 0) continue;
      for (const int64_t least : {1, 2, 3, 4, 8, 16, 64, 256}) {
        std::vector<Interval> counts;
        for (const Interval each : hulls) {
          counts.push_back(
              {std::max(least, (each.lower - 1) / step + 1), each.has_upper() ? each.upper / step : INT64_MAX});
        }
        if (std::ranges::any_of(counts, [](Interval each) { return each.lower >= each.upper; })) break;
        if (!holds_on_samples(cells, clauses, stated_box(analysis_), sizes, counts, step, are_equal)) continue;
        if (proofs_left-- <= 0 || !proves_multiples(clauses, sizes, counts, step, are_equal)) break;
        if (are_equal) make_equal(sizes);
        for (size_t i = 0; i < sizes.size(); ++i) set_steps(sizes[i], {step, counts[i] * point_at(step)});
        drop_clauses(clauses);
        return true;
      }
    }
    return false;
  }

  void make_equal(std::span<const SymbolId> sizes) {
    for (const SymbolId id : sizes.subspan(1)) add_relation(algebra_.equal(size(sizes[0]), size(id)));
  }

  void try_equal(std::span<const SymbolId> sizes) {
    const std::vector<Cond> clauses = clauses_on(sizes);
    Cond condition = algebra_.all(clauses);
    Interval allowed;
    for (const SymbolId id : sizes) {
      condition = algebra_.substitute(condition, size(id), size(sizes[0]));
      allowed = intersect(allowed, solver_.bounds(size(id)));
    }
    std::optional<IntegerSet> valid = members_where(algebra_, condition, IntegerSet(allowed));
    if (!valid) valid = members_where(algebra_, condition, IntegerSet(intersect(allowed, {1, kMaxEqualSizeTried})));
    if (!valid || valid->empty()) return;
    make_equal(sizes);
    for (const SymbolId id : sizes) set_steps(id, widest_progression(*valid));
    drop_clauses(clauses);
  }

  void solve_single_sizes() {
    std::map<SymbolId, std::vector<Cond>> by_size;
    for (const Cond clause : unmet_) {
      if (has_one_size(clause) && !steps_.contains(algebra_.sole_symbol(clause)))
        by_size[algebra_.sole_symbol(clause)].push_back(clause);
    }
    for (const auto& [id, clauses] : by_size) {
      const Cond condition = algebra_.all(clauses);
      // The relations' own bounds on it need no saying.
      IntegerSet domain(analysis_.symbols[id].range);
      std::optional<IntegerSet> valid = members_where(algebra_, condition, domain);
      if (!valid)
        valid = members_where(algebra_, condition, IntegerSet(intersect(domain.hull(), {1, kMaxEqualSizeTried})));
      if (!is_possible_ || !valid || valid->empty()) continue;
      set_steps(id, widest_progression(*valid));
      drop_clauses(clauses);
    }
  }

  std::vector<Cond> step_conditions() {
    std::vector<Cond> parts;
    for (const auto& [id, progression] : steps_) {
      parts.push_back(progression_condition(algebra_, size(id), progression, analysis_.symbols[id].range));
    }
    return parts;
  }

  Cond family() {
    std::vector<Cond> parts = step_conditions();
    parts.insert(parts.end(), relations_.begin(), relations_.end());
    return algebra_.all(parts);
  }

  void drop_implied_relations() {
    Solver solver(algebra_);
    assume_premises(analysis_, solver);
    if (!solver.assume(algebra_.all(step_conditions()))) return;
    std::erase_if(relations_, [&](Cond relation) { return solver.decide(relation) == Truth::proved; });
  }

  std::string text() {
    constexpr size_t kMostShown = 8;
    std::vector<std::pair<std::string, std::vector<SymbolId>>> alike;
    for (const auto& [id, progression] : steps_) {
      const std::string words = progression_text(progression, analysis_.symbols[id].range, true);
      const auto same = std::ranges::find_if(alike, [&](const auto& entry) { return entry.first == words; });
      if (!words.empty()) (same == alike.end() ? alike.emplace_back(words, 0) : *same).second.push_back(id);
    }
    std::vector<std::string> phrases;
    for (const auto& [words, ids] : alike) {
      std::vector<std::string> names;
      for (const SymbolId id : ids) names.push_back(analysis_.symbol_names[id]);
      phrases.push_back(in_words(names) + ' ' +
                        progression_text(steps_[ids[0]], analysis_.symbols[ids[0]].range, ids.size() > 1));
    }
    Printer print(algebra_, analysis_.symbol_names);
    for (const Cond relation : relations_) phrases.push_back(print(relation));
    std::string line;
    for (size_t i = 0; i < std::min(phrases.size(), kMostShown); ++i) line += (i == 0 ? "" : ", ") + phrases[i];
    if (phrases.size() > kMostShown)
      line += " (and " + std::to_string(phrases.size() - kMostShown) + " more conditions)";
    return line.empty() ? "any sizes" : line;
  }

  const Analysis& analysis_;
  Algebra algebra_;
  Solver solver_;  // knows the family so far
  bool is_possible_ = true;
  std::vector<Cond> unmet_;
  std::vector<Cond> relations_;
  std::map<SymbolId, Progression> steps_;
  std::map<uint32_t, int64_t> periods_;  // by expression
};

}  // namespace

std::optional<WorkingSizes> working_sizes(const Analysis& analysis) {
  if (analysis.contract.clauses.empty()) return WorkingSizes{"any sizes", "True"};
  try {
    if (std::optional<WorkingSizes> simple = FamilyFinder(analysis).simplest()) return simple;
  } catch (const Unrepresentable&) {
    // One size that works needs no new formula.
  }
  return FamilyFinder(analysis).finished();
}

}  // namespace symshape::core
