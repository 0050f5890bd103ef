// Floats of sizes, against the same steps taken in the machine's own floats.
#include <gtest/gtest.h>

#include <cmath>

#include "core/infer/plain_integers.hpp"
#include "core/queries/evaluator.hpp"
#include "core/tests/random_formulas.hpp"

namespace symshape::core::formulas {
namespace {

// A float32 computation on the sizes a and b, as a formula and as a function.
struct Computation {
  Expr formula;
  std::function<float(int64_t, int64_t)> run;
};

class FloatCase {
 public:
  explicit FloatCase(uint64_t seed) : source_(seed, 2, false) {
    for (const char* name : {"a", "b"}) {
      context_.add_symbol({.role = Symbol::Role::input_size, .range = {1, INT64_MAX}}, name);
    }
  }

  Computation draw(int depth) {
    if (depth == 0) return size();
    const Computation x = draw(depth - 1);
    const Computation y = source_.between(0, 3) == 0 ? draw(static_cast<int>(source_.between(0, depth - 1))) : number();
    const auto of_both = [&](RealOp op, auto function) {
      return Computation{narrowed(algebra().real(op, x.formula, y.formula)),
                         [=](int64_t a, int64_t b) { return function(x.run(a, b), y.run(a, b)); }};
    };
    const auto of_one = [&](RealOp op, float (*function)(float)) {
      return Computation{narrowed(algebra().real(op, x.formula)),
                         [=](int64_t a, int64_t b) { return function(x.run(a, b)); }};
    };
    switch (source_.between(0, 12)) {
      case 7: {  // in float64, from a size that float32 never held
        const Expr size = algebra().real(RealOp::from_integer, algebra().symbol(0));
        return {narrowed(algebra().real(RealOp::multiply, size, y.formula)),
                [=](int64_t a, int64_t b) { return static_cast<float>(static_cast<double>(a) * y.run(a, b)); }};
      }
      case 0: return of_both(RealOp::add, std::plus());
      case 1: return of_both(RealOp::subtract, std::minus());
      case 2:
      case 3: return of_both(RealOp::multiply, std::multiplies());
      case 4: return of_both(RealOp::min, [](float p, float q) { return std::min(p, q); });
      case 5: return of_one(RealOp::sqrt, [](float p) { return std::sqrt(p); });
      case 6: return of_one(RealOp::ceil, [](float p) { return std::ceil(p); });
      default: return of_both(RealOp::divide, std::divides());
    }
  }

  // Near the edge of a guard if there is one, since that is where a plain formula is closest to failing.
  int64_t draw_size(SymbolId symbol) {
    int64_t limit = int64_t{1} << source_.between(1, 31);
    for (const Guard& guard : analysis.guards) {
      if (guard.number == algebra().symbol(symbol) && !guard.is_remote && source_.between(0, 3) != 0) {
        limit = guard.range.upper;
      }
    }
    return std::max<int64_t>(limit - source_.between(0, std::min<int64_t>(limit, 1000)), 1);
  }

  Algebra& algebra() { return analysis.algebra; }
  ShapeContext& context() { return context_; }
  Source& source() { return source_; }

  Analysis analysis;

 private:
  Expr narrowed(Expr e) { return algebra().real(RealOp::to_float32, e); }
  Computation size() {
    const int64_t which = source_.between(0, 4), factor = source_.between(0, 3) == 0 ? source_.between(2, 7) : 1;
    const Expr a = algebra().symbol(0), b = algebra().symbol(1);
    const Expr chosen = which == 0 ? b : which == 1 ? algebra().max(a, b) : a;
    return {narrowed(algebra().real(RealOp::from_integer, algebra().multiply(chosen, factor))),
            [=](int64_t x, int64_t y) {
              return static_cast<float>(factor * (which == 0 ? y : which == 1 ? std::max(x, y) : x));
            }};
  }
  Computation number() {
    constexpr std::array kNumbers{1.0F, 2.0F, 3.0F, 5.0F, 7.0F, -3.0F, 0.5F, 0.75F, 0.7F, 64.0F, 441.0F};
    const float chosen = kNumbers[source_.between(0, kNumbers.size() - 1)];
    return {algebra().real_constant(chosen), [=](int64_t, int64_t) { return chosen; }};
  }

  Source source_;
  ShapeContext context_{analysis};
};

TEST(Floats, GiveTheSizeThatTheMachineDoesWithinTheirGuards) {
  int plain = 0, spelled = 0;
  EXPECT_TRUE(holds_for_seeds(600, [&](uint64_t seed) {
    FloatCase each(seed);
    const Computation x = each.draw(static_cast<int>(each.source().between(1, 4)));
    const RealOp rounding = std::array{RealOp::floor, RealOp::ceil, RealOp::trunc, RealOp::round}[seed % 4];
    const Expr size = to_integer(each.context(), 0, rounding, x.formula);
    const std::string text = text_of(each.algebra(), size);
    RC_LOG() << text_of(each.algebra(), x.formula) << " by " << name_of(rounding) << " is " << text << '\n';
    const Expr read_back = parsed(each.algebra(), text);
    const Interval bounds = each.context().solver().bounds(size);

    Evaluator cells(each.analysis, each.algebra());
    for (const Expr e : {size, read_back}) cells.add(e);
    for (const Guard& guard : each.analysis.guards) cells.add(guard.number);
    for (int trial = 0; trial < 40; ++trial) {
      const int64_t a = each.draw_size(0), b = each.draw_size(1);
      cells.run({{a, a}, {b, b}});
      const auto is_past = [&](const Guard& guard) {
        return is_past_guard(guard.range, cells[cells.add(guard.number)]);
      };
      if (std::ranges::any_of(each.analysis.guards, is_past)) continue;
      RC_LOG() << "at " << a << ", " << b << '\n';
      const double real = real_value(rounding, x.run(a, b));
      RC_ASSERT(std::abs(real) < 0x1p63);
      const auto expected = static_cast<int64_t>(real);
      RC_ASSERT(cells[cells.add(size)] == point_at(expected));
      RC_ASSERT(cells[cells.add(read_back)] == point_at(expected));
      RC_ASSERT(bounds.contains(expected));
      cells.run({{a / 2 + a % 2, a + 3}, {b, INT64_MAX}});
      RC_ASSERT(cells[cells.add(size)].contains(expected));
      ++(text.find("32(") == std::string::npos ? plain : spelled);
    }
  }));
  EXPECT_GT(std::min(plain, spelled), 3000);
}

TEST(Floats, AreOpenWhereRuntimesRoundFloat16Differently) {
  FloatCase each(0);
  Algebra& algebra = each.algebra();
  const auto tripled = [&](double number) {
    const Expr operand = algebra.real(RealOp::maybe_float16, algebra.real_constant(number));
    const Expr product = algebra.real(RealOp::multiply, algebra.real_constant(3), operand);
    return to_integer(each.context(), 0, RealOp::trunc, algebra.real(RealOp::maybe_float16, product));
  };
  EXPECT_EQ(tripled(600), algebra.constant(1800));
  EXPECT_EQ(each.context().solver().bounds(tripled(1001)), (Interval{3003, 3004}));
  EXPECT_EQ(each.context().solver().bounds(tripled(2049)), (Interval{6144, 6148}));
}

}  // namespace
}  // namespace symshape::core::formulas
