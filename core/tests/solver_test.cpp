#include "core/solver/solver.hpp"

#include <gtest/gtest.h>

#include "core/solver/set_condition.hpp"
#include "core/tests/random_formulas.hpp"

namespace symshape::core::formulas {
namespace {

// The points of a small box that meet the facts so far. The solver is told a wider range than the box at times.
struct Witnesses {
  Witnesses(Source& source, Solver& solver, size_t symbols) {
    const int64_t width = symbols == 1 ? 80 : symbols == 2 ? 11 : 5;
    points.push_back({});
    for (SymbolId id = 0; id < symbols; ++id) {
      const int64_t lower = source.between(0, 3) == 0 ? source.between(-4, 3) : source.between(0, 1);
      solver.declare(
          id, {source.between(0, 7) == 0 ? INT64_MIN : lower, source.between(0, 2) == 0 ? lower + width : INT64_MAX});
      std::vector<Point> more;
      for (Point point : points) {
        for (point[id] = lower; point[id] <= lower + width; ++point[id]) more.push_back(point);
      }
      points = std::move(more);
    }
  }

  // False once none is left.
  bool assume(Algebra& algebra, Solver& solver, Cond fact) {
    RC_LOG() << "given " << text_of(algebra, fact) << '\n';
    std::erase_if(points, [&](const Point& point) { return value_at(algebra, fact, point) != 1; });
    if (!solver.assume(fact) && !points.empty()) RC_FAIL("refuted, but holds at " + rc::toString(points[0]));
    return !points.empty();
  }

  void check(Algebra& algebra, Solver& solver, Expr e) const {
    const Expr simplified = solver.simplify(e);
    const Interval range = is_condition(algebra.kind(e)) ? Interval{} : solver.bounds(e);
    for (const Point& point : points) {
      const std::optional<Wide> expected = value_at(algebra, e, point);
      if (!expected || !fits_int64(*expected)) continue;
      if (value_at(algebra, simplified, point) == expected && range.contains(static_cast<int64_t>(*expected))) continue;
      RC_FAIL(text_of(algebra, e) + " became " + text_of(algebra, simplified) + " in " +
              rc::toString(std::pair(range.lower, range.upper)) + ", which is wrong at " + rc::toString(point));
    }
  }

  std::vector<Point> points;
};

void is_sound(uint64_t seed, size_t symbols, bool with_huge_numbers) {
  Source source(seed, symbols, with_huge_numbers);
  Algebra algebra;
  for (SymbolId id = 0; id < symbols; ++id) algebra.symbol(id);
  Solver solver(algebra);
  Witnesses witnesses(source, solver, symbols);
  std::vector<Expr> questions;
  for (int step = 0; step < 4; ++step) {
    questions.push_back(build(algebra, source.formula(3)));
    questions.push_back(build(algebra, source.condition(2)));
    const Cond fact = build(algebra, source.condition(static_cast<int>(source.between(1, 2))));
    // Parts of a fact are what the solver is likeliest to have an opinion on.
    for (const Expr part : algebra.operands(fact)) {
      questions.push_back(is_condition(algebra.kind(part)) ? part
                                                           : algebra.add(part, build(algebra, source.formula(1))));
    }
    bool is_possible = false;
    {
      const Solver::Scope scope(solver);
      Witnesses inside = witnesses;
      is_possible = inside.assume(algebra, solver, fact);
      for (const Expr question : questions) inside.check(algebra, solver, question);
    }
    if (is_possible && source.between(0, 3) > 0) witnesses.assume(algebra, solver, fact);
    RC_LOG() << "after the scope\n";
    witnesses.check(algebra, solver, questions[source.between(0, static_cast<int64_t>(questions.size()) - 1)]);
  }
}

TEST(Solver, IsSoundOnOneSymbol) {
  EXPECT_TRUE(holds_for_seeds(150, [](uint64_t seed) { is_sound(seed, 1, false); }));
}
TEST(Solver, IsSoundOnTwoSymbols) {
  EXPECT_TRUE(holds_for_seeds(150, [](uint64_t seed) { is_sound(seed, 2, false); }));
}
TEST(Solver, IsSoundOnThreeSymbols) {
  EXPECT_TRUE(holds_for_seeds(100, [](uint64_t seed) { is_sound(seed, 3, false); }));
}
TEST(Solver, IsSoundNearOverflow) {
  EXPECT_TRUE(holds_for_seeds(100, [](uint64_t seed) { is_sound(seed, 2, true); }));
}

TEST(IntegerSet, SolvingAndWritingAConditionIsExact) {
  EXPECT_TRUE(holds_for_seeds(400, [](uint64_t seed) {
    Source source(seed, 1, false);
    Algebra algebra;
    const Interval range{source.between(-20, 3), source.between(0, 1) == 0 ? INT64_MAX : source.between(3, 150)};
    const Cond condition = build(algebra, source.condition(3));
    RC_LOG() << text_of(algebra, condition) << " from " << range.lower << " to " << range.upper << '\n';
    const std::optional<IntegerSet> set = members_where(algebra, condition, IntegerSet(range));
    if (!set) return;
    const std::optional<Cond> written = set_condition(algebra, algebra.symbol(0), *set, range);
    std::optional<int64_t> latest;
    for (int64_t x = range.lower; x <= std::min<int64_t>(range.upper, 200); ++x) {
      const bool holds = value_at(algebra, condition, {x}) == 1;
      if (holds) latest = x;
      RC_ASSERT(set->contains(x) == holds);
      RC_ASSERT(set->last_to(x) == latest && (set->first_from(x) == x) == holds);
      if (written) RC_ASSERT((value_at(algebra, *written, {x}) == 1) == holds);
    }
  }));
}

TEST(Interval, ArithmeticHoldsEveryResult) {
  EXPECT_TRUE(holds_for_seeds(2000, [](uint64_t seed) {
    Source source(seed, 1, true);
    const auto around = [&](int64_t x) { return hull(rounded_outward(x, x), rounded_outward(source.number(), x)); };
    const int64_t x = source.number();
    const int64_t y = source.number();
    const auto holds = [](Interval range, Wide result) {
      return (!range.has_lower() || result >= range.lower) && (!range.has_upper() || result <= range.upper);
    };
    RC_ASSERT(holds(around(x) + around(y), Wide{x} + y));
    RC_ASSERT(holds(around(x) * around(y), Wide{x} * y));
    if (y != 0) RC_ASSERT(holds(floor_div(around(x), around(y)), floor_quotient<Wide>(x, y)));
  }));
}

struct Simplification {
  std::string facts;
  std::string given;
  std::string expected;
};

void expect_simplifications(const std::vector<Simplification>& cases, bool are_conditions) {
  for (const auto& [facts, given, expected] : cases) {
    Algebra algebra;
    Solver solver(algebra);
    for (SymbolId id = 0; id < kSymbols; ++id) solver.declare(id, {0, INT64_MAX});
    ASSERT_TRUE(solver.assume(parsed(algebra, facts, true))) << facts;
    EXPECT_EQ(text_of(algebra, solver.simplify(parsed(algebra, given, are_conditions))), expected) << given;
  }
}

TEST(Solver, SimplifiesFormulas) {
  expect_simplifications(
      {{"a >= 1 and b >= 1", "a*b*6 // (a*b)", "6"},
       {"True", "a*b // b", "a*b // b"},
       {"b + c != 0", "(a*b + a*c) // (b + c)", "a"},
       {"a % 2 == 0", "2*((a + 1) // 2)", "a"},
       {"b >= 1 and a % b == 0", "b*(a // b)", "a"},
       {"c == a + b", "c - a", "b"},
       {"b <= a", "min(a, b) + max(a + 1, b)", "a + b + 1"},
       {"a >= 2", "broadcast(a, b)", "a"},
       {"True", "broadcast(a, b)", "broadcast(a, b)"},
       {"a >= 1", "broadcast(a, min(a, a*b))", "min(a, a*b)"},
       {"True", "(a + (a + 1) // 2 - a // 2) // 2", "(a + 1) // 2"},
       {"True", "a + a % 2", "2*((a + 1) // 2)"},
       {"10 <= a <= 11", "scale32(a, 0.7)", "7"},
       {"a >= 1 and b >= 1", "max(floor(f32(a*f32(64 / min(a, b)))), 63)", "floor(f32(a*f32(64 / min(a, b))))"},
       {"a >= 1 and b >= 1",
        "min(ceil(f32(a*min(f32(64 / b), f32(9 / max(a, b))))), 10) - ceil(f32(a*min(f32(64 / b), f32(9 / max(a, "
        "b)))))",
        "0"},
       {"True", "a*b if a != 0 else 0", "a*b"}},
      false);
}

TEST(Solver, JoinsThePiecesOfAnAxis) {
  expect_simplifications({{"True", "max(a - 2, 0) + min(a, 2)", "a"},
                          {"True", "max(a // 4 - b, 0) + min(a // 4, b) + c", "c + a // 4"},
                          {"True", "min(a, b) + max(a, b)", "a + b"},
                          {"True", "max(2*a - 4, 0) + 2*min(a, 2)", "2*a"},
                          {"True", "min(a, 2) + max(min(a - 2, 3), 0)", "min(a, 5)"},
                          {"True", "min(a, b) + max(min(a - b, c), 0)", "min(a, b + c)"},
                          {"True", "max(min(a - 2, 3), 0) + max(a - 5, 0)", "max(a - 2, 0)"},
                          {"True", "max(min(a - 2, 3), 0) + max(min(a - 5, 4), 0)", "max(min(a - 2, 7), 0)"},
                          {"True", "min(a, 2) + max(min(a - 2, 3), 0) + max(a - 5, 0)", "a"},
                          {"True", "max(a - 3, 0) + min(a, 2)", "max(a - 3, 0) + min(a, 2)"}},
                         false);
}

// Sums of clamps that bend at a few shared places, so that hinges often cancel, with guards that hold and that do not.
TEST(Solver, JoiningPiecesKeepsTheMeaning) {
  int shortened = 0;
  EXPECT_TRUE(holds_for_seeds(300, [&](uint64_t seed) {
    Source source(seed, 2, false);
    Algebra algebra;
    const Expr x = algebra.symbol(0);
    const std::array places{algebra.symbol(1), algebra.constant(source.between(-2, 3)), algebra.constant(5)};
    Solver solver(algebra);
    const Witnesses witnesses(source, solver, 2);
    const auto place = [&] { return places[source.between(0, 2)]; };
    Expr sum = algebra.constant(0);
    for (int64_t count = source.between(2, 3); count > 0; --count) {
      const Expr shift = place();
      const int64_t scale = source.between(0, 3) > 0 ? 1 : source.between(-2, 2);
      const auto moved = [&](Expr e) { return algebra.multiply(algebra.subtract(e, shift), scale); };
      Expr piece = moved(x);
      bool is_min = source.between(0, 1) == 0;
      for (int64_t bends = source.between(1, 2); bends > 0; --bends, is_min = !is_min) {
        piece = is_min ? algebra.min(piece, moved(place())) : algebra.max(piece, moved(place()));
      }
      sum = algebra.add(sum, algebra.multiply(piece, source.between(0, 3) > 0 ? 1 : source.between(-2, 2)));
    }
    witnesses.check(algebra, solver, sum);
    if (algebra.written_size(solver.simplify(sum)) < algebra.written_size(sum)) ++shortened;
  }));
  EXPECT_GT(shortened, 100);
}

TEST(Solver, IsSoundOnConfinedSymbols) {
  EXPECT_TRUE(holds_for_seeds(150, [](uint64_t seed) {
    Source source(seed, 3, false);
    Algebra algebra;
    for (SymbolId id = 0; id < kSymbols; ++id) algebra.symbol(id, id > 0);
    Solver solver(algebra);
    Witnesses witnesses(source, solver, kSymbols);
    const std::array questions{build(algebra, source.formula(2)), build(algebra, source.condition(1)),
                               algebra.min(algebra.symbol(0), algebra.symbol(2))};
    const auto confine = [&](Witnesses& points, SymbolId id) {
      Source older(seed + id, id, false);
      const Expr symbol = algebra.symbol(id);
      const Expr lower = build(algebra, older.formula(0));
      const Expr upper = build(algebra, older.formula(1));
      const Cond within = algebra.both(algebra.at_least(symbol, lower), algebra.at_least(upper, symbol));
      std::erase_if(points.points, [&](const Point& point) { return value_at(algebra, within, point) != 1; });
      const bool possible = solver.confine(symbol, lower, upper);
      RC_ASSERT(possible || points.points.empty());
      for (const Expr question : questions) points.check(algebra, solver, question);
      return possible;
    };
    if (!confine(witnesses, 1)) return;
    {
      const Solver::Scope scope(solver);
      Witnesses inside = witnesses;
      if (confine(inside, 2) && inside.assume(algebra, solver, build(algebra, source.condition(1)))) {
        for (const Expr question : questions) inside.check(algebra, solver, question);
      }
    }
    for (const Expr question : questions) witnesses.check(algebra, solver, question);
  }));
}

// Many symbols, each from 0 to `most`.
struct ManySymbols {
  ManySymbols(SymbolId count, int64_t most, bool open = false) {
    for (SymbolId id = 0; id < count; ++id) {
      s.push_back(algebra.symbol(id, open && id > 0));
      solver.declare(id, {0, most});
    }
  }
  Truth is_at_least(Expr a, Expr b) { return solver.decide(algebra.at_least(a, b)); }

  Algebra algebra;
  Solver solver{algebra};
  std::vector<Expr> s;
};

TEST(Solver, DecidesChainsOfAnyLength) {
  for (const SymbolId links : {6U, 40U, 2'000U}) {
    for (const int64_t most : {INT64_MAX, int64_t{4'096}}) {
      ManySymbols chain(links + 1, most);
      auto& [algebra, solver, s] = chain;
      for (SymbolId id = 0; id < links; ++id) ASSERT_TRUE(solver.assume(algebra.at_least(s[id + 1], s[id])));
      EXPECT_EQ(chain.is_at_least(s[links], s[0]), Truth::proved) << links;
      EXPECT_EQ(chain.is_at_least(s[1], algebra.add(s[links - 1], 1)), Truth::refuted) << links;
      EXPECT_EQ(chain.is_at_least(s[0], s[links]), Truth::undecided) << links;
    }
  }
}

TEST(Solver, DecidesAChainWhoseLinksComeInAnyOrder) {
  constexpr SymbolId kLinks = 211;
  ManySymbols chain(kLinks + 1, INT64_MAX);
  auto& [algebra, solver, s] = chain;
  for (SymbolId step = 0; step < kLinks; ++step) {
    const SymbolId id = step * 89 % kLinks;
    ASSERT_TRUE(solver.assume(algebra.less(s[id], s[id + 1])));
  }
  EXPECT_EQ(chain.is_at_least(s[kLinks], algebra.add(s[0], kLinks)), Truth::proved);
  EXPECT_EQ(solver.why_undecided(algebra.at_least(s[kLinks], algebra.add(s[0], kLinks + 1))), Reason::open_outcome);
}

TEST(Solver, FollowsChainsAndSumsOfBounds) {
  constexpr SymbolId kCount = 900;
  ManySymbols chain(kCount + 1, INT64_MAX, true);
  ManySymbols star(kCount + 1, INT64_MAX, true);
  std::vector<Term> terms;
  for (SymbolId id = 1; id <= kCount; ++id) {
    ASSERT_TRUE(chain.solver.confine(chain.s[id], std::nullopt, chain.s[id - 1]));
    ASSERT_TRUE(star.solver.confine(star.s[id], std::nullopt, star.s[0]));
    terms.push_back({star.s[id], 1});
  }
  EXPECT_EQ(chain.is_at_least(chain.s[0], chain.s[kCount]), Truth::proved);
  ASSERT_TRUE(chain.solver.assume(chain.algebra.at_least(chain.s[kCount], chain.algebra.constant(7))));
  EXPECT_EQ(chain.is_at_least(chain.s[0], chain.algebra.constant(7)), Truth::proved);

  const Expr total = star.algebra.sum(0, terms);
  EXPECT_EQ(star.is_at_least(star.algebra.multiply(star.s[0], kCount), total), Truth::proved);
  EXPECT_EQ(star.is_at_least(star.algebra.multiply(star.s[0], kCount - 1), total), Truth::undecided);
  ASSERT_TRUE(star.solver.assume(star.algebra.equal(star.s[0], star.algebra.constant(5))));
  EXPECT_EQ(star.solver.bounds(total).upper, 5 * kCount);
}

TEST(Solver, SaysWhyAQuestionIsUndecided) {
  ManySymbols many(40, INT64_MAX);
  auto& [algebra, solver, s] = many;
  EXPECT_EQ(solver.why_undecided(algebra.at_least(s[0], s[1])), Reason::open_outcome);
  EXPECT_EQ(solver.why_undecided(parsed(algebra, "a*a + b*b >= 2*a*b", true)), Reason::nonlinear);

  Expr greatest = s[0];
  for (const Expr size : s) greatest = algebra.max(greatest, size);
  EXPECT_EQ(solver.limit_on_simplifying(algebra.max(s[0], s[1])), std::nullopt);
  // The second answer comes from the cache.
  for (int time = 0; time < 2; ++time) EXPECT_EQ(solver.limit_on_simplifying(greatest), Reason::operands);

  // Nine different numbers do not fit in eight places, which takes a search of every order to see.
  ManySymbols pigeons(9, 7);
  std::vector<Cond> clashes;
  for (size_t a = 0; a < pigeons.s.size(); ++a) {
    for (size_t b = 0; b < a; ++b) clashes.push_back(pigeons.algebra.equal(pigeons.s[a], pigeons.s[b]));
  }
  EXPECT_EQ(pigeons.solver.why_undecided(pigeons.algebra.any(clashes)), Reason::linear_steps);
}

TEST(Solver, SimplifiesConditions) {
  expect_simplifications({{"True", "a // 2 + (a + 1) // 2 == a", "True"},
                          {"a >= 1 and b >= 1", "a*b + 1 >= a + b", "True"},
                          {"b >= 1", "0 <= a % b < b", "True"},
                          {"a <= b and b <= c", "a > c", "False"},
                          {"True", "min(a, b) + max(a, b) == a + b", "True"},
                          {"a >= 1", "a*b == a*c", "b == c"},
                          {"True", "b == min(a, b)", "a >= b"},
                          {"True", "(a if a >= 3 else 0)*b == 36", "a >= 3 and a*b == 36"},
                          {"a >= 1", "broadcastable(a, b, min(a, 64))", "a <= 64 and broadcastable(a, b)"},
                          {"a % 4 == 0", "(a*b) % 2 == 0", "True"},
                          {"a >= 2 and b >= 2", "broadcastable(a, b)", "a == b"},
                          {"a >= 1 and b >= 1", "4*broadcast(a, b) // a == 4", "b == 1 or a == b"},
                          {"True", "a >= 2 and max(a // 4, 1) >= 2 and b >= 3", "b >= 3 and a >= 8"}},
                         true);
}

}  // namespace
}  // namespace symshape::core::formulas
