// Holds the solver against Z3 on random systems of piecewise linear constraints. With SYMSHAPE_PROPERTY_ROUNDS=250
// there are 100,000 of them.
#include <gtest/gtest.h>
#include <z3.h>

#include <iostream>

#include "core/solver/solver.hpp"
#include "core/tests/random_formulas.hpp"

namespace symshape::core::formulas {
namespace {

std::string smt_number(int64_t number) {
  return number < 0 ? "(- " + std::to_string(-number) + ")" : std::to_string(number);
}

// SMT-LIB's div and mod are Python's for a positive divisor.
std::string smt_text(const Tree& tree) {
  if (tree.op == '#') return smt_number(tree.number);
  if (tree.op == 's') return "s" + std::to_string(tree.number);
  constexpr std::string_view kOps = "+-*/%<>=g&|!?";
  constexpr std::array kNames{"+", "-", "*", "div", "mod", "least", "greatest", "=", ">=", "and", "or", "not", "ite"};
  std::string text = std::string("(") + kNames[kOps.find(tree.op)];
  for (const Tree& operand : tree.operands) text += " " + smt_text(operand);
  return text + ")";
}

class Z3 {
 public:
  Z3() {
    Z3_config config = Z3_mk_config();
    context_ = Z3_mk_context(config);
    Z3_del_config(config);
    std::string preamble =
        "(define-fun least ((a Int) (b Int)) Int (ite (< a b) a b))"
        "(define-fun greatest ((a Int) (b Int)) Int (ite (< a b) b a))";
    for (int64_t id = 0; id < kMostSymbols; ++id) preamble += "(declare-const s" + std::to_string(id) + " Int)";
    Z3_eval_smtlib2_string(context_, preamble.c_str());
  }
  ~Z3() { Z3_del_context(context_); }
  Z3(const Z3&) = delete;
  Z3& operator=(const Z3&) = delete;

  // Nothing if Z3 gives up. Its limit is on work, not time, so that every run counts the same.
  std::optional<bool> can_hold(const std::string& conditions) {
    const std::string script =
        "(push)(assert (and true " + conditions + "))(set-option :rlimit 200000)(check-sat)(set-option :rlimit 0)(pop)";
    const std::string answer = Z3_eval_smtlib2_string(context_, script.c_str());
    if (answer == "unknown\n") return std::nullopt;
    if (answer != "sat\n" && answer != "unsat\n") throw std::runtime_error(answer);
    return answer == "sat\n";
  }

 private:
  Z3_context context_;
};

// Each comparison just holds or just fails at one hidden point, so about as many systems are impossible as not, and
// few of them plainly.
class SystemSource {
 public:
  explicit SystemSource(uint64_t seed) : source_(seed, 0, false) {
    constexpr std::array<int64_t, 4> kMagnitudes{12, 1'000, int64_t{1} << 31, int64_t{1} << 36};
    const int64_t scale = kMagnitudes[between(0, kMagnitudes.size() - 1)];
    for (int64_t count = between(2, kMostSymbols); count > 0; --count) {
      const int64_t hidden = between(scale / 8, 2 * scale);
      const int64_t reach = between(0, 1) == 0 ? between(0, 20) : between(0, scale);
      hidden_[ranges.size()] = hidden;
      const int64_t lower = between(0, 2) == 0 ? hidden - reach : between(0, 1);
      ranges.push_back({between(0, 9) == 0 ? INT64_MIN : lower, between(0, 1) == 0 ? hidden + reach : INT64_MAX});
    }
  }

  int64_t between(int64_t lower, int64_t upper) { return source_.between(lower, upper); }

  Tree formula(int depth) {
    Tree total = term(depth);
    for (int64_t more = between(0, 2); more > 0; --more)
      total = {between(0, 1) == 0 ? '+' : '-', 0, {total, term(depth)}};
    return total;
  }

  Tree condition() {
    if (between(0, 9) == 0) return {'|', 0, {comparison(), comparison()}};
    return comparison();
  }

  std::vector<Interval> ranges;

 private:
  static Tree literal(int64_t number) { return {'#', number}; }

  Tree term(int depth) {
    constexpr std::array<int64_t, 10> kDivisors{2, 2, 3, 4, 5, 7, 8, 16, 32, 1'000};
    const int64_t choice = depth == 0 ? 9 : between(0, 11);
    Tree atom{'s', between(0, static_cast<int64_t>(ranges.size()) - 1)};
    if (choice < 2) {
      const int64_t divisor = between(0, 39) == 0 ? int64_t{1} << 31 : kDivisors[between(0, kDivisors.size() - 1)];
      atom = {choice == 0 ? '/' : '%', 0, {{'+', 0, {formula(depth - 1), literal(between(0, 7))}}, literal(divisor)}};
    } else if (choice < 4) {
      const Tree first = formula(depth - 1);
      atom = {choice == 2 ? '<' : '>', 0, {first, between(0, 1) == 0 ? near(first) : term(depth - 1)}};
    }
    return between(0, 2) == 0 ? Tree{'*', 0, {atom, literal(between(2, 9))}} : atom;
  }

  Tree near(const Tree& tree) { return literal(static_cast<int64_t>(*value_at(tree, hidden_)) + between(-2, 2)); }

  Tree comparison() {
    const Tree left = formula(between(0, 5) == 0 ? 2 : 1);
    const Tree right = near(left);
    const int64_t choice = between(0, 11);
    if (choice < 2) return {'=', 0, {left, right}};
    if (choice == 2) return {'!', 0, {{'=', 0, {left, right}}}};
    return choice % 2 == 0 ? Tree{'g', 0, {left, right}} : Tree{'g', 0, {right, left}};
  }

  Source source_;
  Point hidden_{};
};

struct Tally {
  int systems = 0;
  int impossible = 0;
  int refuted = 0;
  int beyond_z3 = 0;
};

// What the solver says of one more condition.
void check_questions(SystemSource& source, Algebra& algebra, Solver& solver, Z3& z3, const std::string& facts) {
  const Tree question = source.condition();
  const Cond condition = build(algebra, question);
  const std::string negated = " (not " + smt_text(question) + ")";
  const Truth truth = solver.decide(condition);
  RC_LOG() << "asked " << smt_text(question) << '\n';
  if (truth != Truth::undecided) {
    RC_ASSERT(z3.can_hold(facts + (truth == Truth::proved ? negated : smt_text(question))) != true);
  } else if (solver.why_unproved(condition) == Reason::open_outcome) {
    RC_ASSERT(z3.can_hold(facts + negated) != false);
  }
}

void check_system(uint64_t seed, Z3& z3, Tally& tally) {
  SystemSource source(seed);
  Algebra algebra;
  Solver solver(algebra);
  std::string facts;
  for (SymbolId id = 0; id < source.ranges.size(); ++id) {
    const Interval range = source.ranges[id];
    algebra.symbol(id);
    solver.declare(id, range);
    if (range.has_lower()) facts += "(>= s" + std::to_string(id) + " " + smt_number(range.lower) + ")";
    if (range.has_upper()) facts += "(<= s" + std::to_string(id) + " " + smt_number(range.upper) + ")";
  }
  bool is_refuted = false;
  for (int64_t count = source.between(3, 8); count > 0 && !is_refuted; --count) {
    const Tree fact = source.condition();
    facts += smt_text(fact);
    is_refuted = !solver.assume(build(algebra, fact));
  }
  RC_LOG() << facts << '\n';
  const std::optional<bool> possible = z3.can_hold(facts);
  RC_ASSERT(!(is_refuted && possible == true));
  ++tally.systems;
  if (!possible) ++tally.beyond_z3;
  if (possible == false) ++tally.impossible;
  if (possible == false && is_refuted) ++tally.refuted;
  if (possible == true) check_questions(source, algebra, solver, z3, facts);
}

TEST(Solver, AgreesWithZ3OnRandomSystems) {
  Z3 z3;
  Tally tally;
  EXPECT_TRUE(holds_for_seeds(400, [&](uint64_t seed) { check_system(seed, z3, tally); }));
  std::cout << tally.systems << " systems, " << tally.beyond_z3 << " too hard for Z3, " << tally.impossible
            << " impossible, of which " << tally.refuted << " were refuted\n";
  EXPECT_GT(tally.impossible, tally.systems / 4);
  EXPECT_GE(100 * tally.refuted, 99 * tally.impossible);
}

}  // namespace
}  // namespace symshape::core::formulas
