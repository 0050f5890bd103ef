// The normal form of floats, and of the integers that they are rounded to. Floats are not reassociated: only what
// changes no bit is rewritten.
#include <algorithm>
#include <cmath>

#include "core/algebra/exact.hpp"

namespace symshape::core {
namespace {

// Whether its form shows that narrowing it so would change nothing.
bool is_narrow(const Algebra& algebra, Expr e, RealOp narrowing) {
  if (const std::optional<double> number = algebra.as_real_constant(e)) return real_value(narrowing, *number) == number;
  const std::span<const Expr> parts = algebra.operands(e);
  const auto holds_of = [&](Expr part) { return is_narrow(algebra, part, narrowing); };
  switch (algebra.real_op(e)) {
    case RealOp::to_bfloat16:
    case RealOp::to_float16:
    case RealOp::to_float32: return algebra.real_op(e) == narrowing || narrowing == RealOp::to_float32;
    case RealOp::min:
    case RealOp::max:
    case RealOp::negate:
    case RealOp::abs:
    case RealOp::floor:
    case RealOp::ceil:
    case RealOp::trunc:
    case RealOp::round:
    case RealOp::near:
    case RealOp::maybe_float16: return std::all_of(parts.begin(), parts.end(), holds_of);
    case RealOp::select: return holds_of(parts[1]) && holds_of(parts[2]);
    case RealOp::from_integer:
    case RealOp::add:
    case RealOp::subtract:
    case RealOp::multiply:
    case RealOp::divide:
    case RealOp::sqrt: return false;
  }
  unreachable_kind();
}

// The operand that the step passes on unchanged, if it does.
std::optional<Expr> unchanged_operand(const Algebra& algebra, RealOp op, Expr a, Expr b) {
  const std::optional<double> left = algebra.as_real_constant(a), right = algebra.as_real_constant(b);
  bool keeps_left = false;
  if (op == RealOp::to_bfloat16 || op == RealOp::to_float16 || op == RealOp::to_float32) {
    keeps_left = is_narrow(algebra, a, op);
  }
  if (op == RealOp::maybe_float16) keeps_left = is_narrow(algebra, a, RealOp::to_float16);
  if (op == RealOp::add || op == RealOp::subtract) keeps_left = right == 0.0 && !left;
  if (op == RealOp::divide) keeps_left = right == 1.0;
  if (op == RealOp::min || op == RealOp::max) keeps_left = a == b;
  if (op == RealOp::multiply && left == 1.0) return b;
  return keeps_left ? std::optional(a) : std::nullopt;
}

// The one integer in a float, however often it stands there.
bool find_sole_integer(const Algebra& algebra, Expr e, std::optional<Expr>& found) {
  return std::ranges::all_of(algebra.operands(e), [&](Expr part) {
    if (is_real(algebra.kind(part))) return find_sole_integer(algebra, part, found);
    if (!found) found = part;
    return found == part && !is_condition(algebra.kind(part));
  });
}

}  // namespace

Expr Algebra::real_constant(double number) {
  if (!std::isfinite(number)) throw Unrepresentable();
  return intern(Kind::real_constant, std::bit_cast<int64_t>(number), {});
}

Expr Algebra::real(RealOp op, Expr a) {
  if (op == RealOp::from_integer && as_constant(a)) return real_constant(static_cast<double>(value(a)));
  if (const std::optional<Expr> same = unchanged_operand(*this, op, a, a)) return *same;
  // A rounding to float16 stays in sight, since the next op may undo it.
  const bool folds = op != RealOp::to_float16 && op != RealOp::maybe_float16 && op != RealOp::near;
  if (const std::optional<double> number = as_real_constant(a); number && folds) {
    return real_constant(real_value(op, *number));
  }
  return intern(Kind::real, static_cast<int64_t>(op), {&a, 1});
}

Expr Algebra::real(RealOp op, Expr a, Expr b) {
  if (as_real_constant(a) && as_real_constant(b)) {
    return real_constant(real_value(op, *as_real_constant(a), *as_real_constant(b)));
  }
  if (op != RealOp::subtract && op != RealOp::divide) {
    // A constant leads a product and ends a sum, a min or a max; integers come before other floats.
    const auto place = [&](Expr e) {
      const int constant_place = op == RealOp::multiply ? 0 : 3;
      return std::pair(as_real_constant(e) ? constant_place : is_step(e, RealOp::from_integer) ? 1 : 2, e);
    };
    if (place(b) < place(a)) std::swap(a, b);
  }
  if (const std::optional<Expr> same = unchanged_operand(*this, op, a, b)) return *same;
  return intern(Kind::real, static_cast<int64_t>(op), {{a, b}});
}

Expr Algebra::real_select(Cond condition, Expr if_true, Expr if_false) {
  if (condition == kFalse) return if_false;
  if (condition == kTrue || if_true == if_false) return if_true;
  return intern(Kind::real, static_cast<int64_t>(RealOp::select), {{condition, if_true, if_false}});
}

Expr Algebra::rounded(RealOp rounding, Expr number) {
  if (is_step(number, RealOp::from_integer)) return operands(number)[0];
  if (sole_symbol(number) != kNoSymbol) return intern(Kind::rounded, static_cast<int64_t>(rounding), {&number, 1});
  const RealRange range = real_range(*this, number, {});
  const double whole = real_value(rounding, range.lower);
  if (range.lower != range.upper || whole < -0x1p63 || whole >= 0x1p63) throw Unrepresentable();
  return constant(static_cast<int64_t>(whole));
}

Expr Algebra::product_of(Scaling scaling) {
  const auto narrow = [&](Expr e) { return scaling.in_float32 ? real(RealOp::to_float32, e) : e; };
  const Expr size = narrow(real(RealOp::from_integer, scaling.size));
  return narrow(real(RealOp::multiply, real_constant(scaling.scale), size));
}

Expr Algebra::divide(RealOp rounding, Expr a, Expr b) {
  const Expr down = floor_div(a, b);
  if (rounding == RealOp::floor) return down;
  if (rounding == RealOp::round) {
    // Rounding halves up is one too many just where a / b is an even number and a half.
    const Expr twice = multiply(a, 2);
    const Cond is_even_half = equal(mod(twice, multiply(b, 4)), b);
    return subtract(floor_div(add(twice, b), multiply(b, 2)), select(is_even_half, constant(1), constant(0)));
  }
  const Expr up = select(is_nonnegative(b), floor_div(add(add(a, b), -1), b), floor_div(add(add(a, b), 1), b));
  if (rounding == RealOp::ceil) return up;
  return select(is_nonnegative(b), select(is_nonnegative(a), down, up), select(is_nonnegative(a), up, down));
}

// float64 takes the root of a number up to 2^52 closely enough.
Expr Algebra::isqrt(Expr number) {
  const Expr root = rounded(RealOp::floor, real(RealOp::sqrt, real(RealOp::from_integer, number)));
  const bool is_over = as_constant(number) && value(root) > 0 && value(root) > value(number) / value(root);
  return is_over ? add(root, -1) : root;
}

std::optional<Scaling> Algebra::as_scaling(Expr number) const {
  const bool in_float32 = is_step(number, RealOp::to_float32);
  const Expr product = in_float32 ? operands(number)[0] : number;
  if (!is_step(product, RealOp::multiply)) return std::nullopt;
  const std::optional<double> scale = as_real_constant(operands(product)[0]);
  Expr size = operands(product)[1];
  if (!scale || (in_float32 && real_value(RealOp::to_float32, *scale) != *scale)) return std::nullopt;
  if (in_float32 != is_step(size, RealOp::to_float32)) return std::nullopt;
  if (in_float32) size = operands(size)[0];
  if (!is_step(size, RealOp::from_integer)) return std::nullopt;
  return Scaling{operands(size)[0], *scale, in_float32};
}

// Where a rounded float rises with the one integer in it, a bound on it is a bound on that integer: scale32(n, 0.7) >=
// 1 is n >= 2. Bisection finds the edge, and the bounds on either side of it prove it.
std::optional<Cond> Algebra::compare_rounded(const Linear& nonnegative) {
  const auto [atom, sign] = nonnegative.terms[0];
  std::optional<Expr> size;
  constexpr int64_t kFar = int64_t{1} << 52;
  if (nonnegative.terms.size() != 1 || kind(atom) != Kind::rounded || nonnegative.constant > kFar ||
      nonnegative.constant < -kFar || !find_sole_integer(*this, atom, size)) {
    return std::nullopt;
  }
  const auto least = static_cast<double>(sign > 0 ? -nonnegative.constant : nonnegative.constant + 1);
  const auto over = [&, atom = atom](RealRange sizes) { return real_range(*this, atom, [&](Expr) { return sizes; }); };
  const auto reaches_from = [&](int64_t first) {
    const RealRange range = over({.lower = static_cast<double>(first)});
    return range.empty() || range.lower >= least;
  };
  int64_t below = -kFar, edge = kFar;
  if (reaches_from(below) || !reaches_from(edge)) return std::nullopt;
  while (edge - below > 1) {
    const int64_t middle = below + (edge - below) / 2;
    (reaches_from(middle) ? edge : below) = middle;
  }
  const RealRange before = over({.upper = static_cast<double>(below)});
  if (!before.empty() && before.upper >= least) return std::nullopt;
  return sign > 0 ? at_least(*size, constant(edge)) : less(*size, constant(edge));
}

}  // namespace symshape::core
