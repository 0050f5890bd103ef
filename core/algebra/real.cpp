#include "core/algebra/real.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/algebra/algebra.hpp"

namespace symshape::core {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr RealRange kNotFinite{1, 0};

// To the nearest number of that many binary digits, with ties to even. The exponents are as frexp gives them.
double narrowed(double number, int digits, int least_exponent, int greatest_exponent) {
  if (!std::isfinite(number)) return number;
  int exponent = 0;
  std::frexp(number, &exponent);
  const int shift = digits - std::max(exponent, least_exponent);
  const double nearest = std::ldexp(std::nearbyint(std::ldexp(number, shift)), -shift);
  return std::abs(nearest) < std::ldexp(1.0, greatest_exponent) ? nearest : std::copysign(kInfinity, number);
}

RealRange real_hull(RealRange a, RealRange b) { return {std::min(a.lower, b.lower), std::max(a.upper, b.upper)}; }

RealRange over_corners(RealOp op, RealRange a, RealRange b) {
  RealRange range{kInfinity, -kInfinity};
  for (const double x : {a.lower, a.upper}) {
    for (const double y : {b.lower, b.upper}) {
      // 0 times no bound, or no bound over none: 0 is among the limits, and the other corners give the rest.
      const double corner = std::isnan(real_value(op, x, y)) ? 0 : real_value(op, x, y);
      range = real_hull(range, {corner, corner});
    }
  }
  return range;
}

RealRange real_quotients(RealRange a, RealRange b) {
  if (b.lower == 0 && b.upper == 0) return kNotFinite;
  if (b.lower < 0 && b.upper > 0) return {};
  return over_corners(RealOp::divide, a, {b.lower == 0 ? 0.0 : b.lower, b.upper == 0 ? -0.0 : b.upper});
}

RealRange of_finite_operands(RealOp op, RealRange a, RealRange b) {
  switch (op) {
    case RealOp::from_integer:
    case RealOp::to_bfloat16:
    case RealOp::to_float16:
    case RealOp::to_float32:
    case RealOp::add:
    case RealOp::min:
    case RealOp::max:
    case RealOp::floor:
    case RealOp::ceil:
    case RealOp::trunc:
    case RealOp::round: return {real_value(op, a.lower, b.lower), real_value(op, a.upper, b.upper)};
    case RealOp::subtract: return {a.lower - b.upper, a.upper - b.lower};
    case RealOp::multiply: return over_corners(op, a, b);
    case RealOp::divide: return real_quotients(a, b);
    case RealOp::negate: return {-a.upper, -a.lower};
    case RealOp::abs: return {std::max({a.lower, -a.upper, 0.0}), std::max(a.upper, -a.lower)};
    case RealOp::sqrt:
      return a.upper < 0 ? kNotFinite : RealRange{std::sqrt(std::max(a.lower, 0.0)), std::sqrt(a.upper)};
    case RealOp::select: return real_hull(a, b);
    case RealOp::maybe_float16: return real_hull(a, of_finite_operands(RealOp::to_float16, a, b));
    case RealOp::near: return over_corners(RealOp::multiply, a, {1 - kNearness, 1 + kNearness});
  }
  unreachable_kind();
}

}  // namespace

const char* name_of(RealOp op) {
  switch (op) {
    case RealOp::from_integer: return "f64";
    case RealOp::to_bfloat16: return "bf16";
    case RealOp::to_float16:
    case RealOp::maybe_float16: return "f16";
    case RealOp::to_float32: return "f32";
    case RealOp::add: return "+";
    case RealOp::subtract: return "-";
    case RealOp::multiply: return "*";
    case RealOp::divide: return "/";
    case RealOp::min: return "min";
    case RealOp::max: return "max";
    case RealOp::negate: return "negate";
    case RealOp::abs: return "abs";
    case RealOp::sqrt: return "sqrt";
    case RealOp::floor: return "floor";
    case RealOp::ceil: return "ceil";
    case RealOp::trunc: return "trunc";
    case RealOp::round: return "round";
    case RealOp::select: return "select";
    case RealOp::near: return "f64";
  }
  unreachable_kind();
}

double real_value(RealOp op, double a, double b) {
  switch (op) {
    case RealOp::from_integer:
    case RealOp::near: return a;
    case RealOp::to_bfloat16: return narrowed(a, 8, -125, 128);
    case RealOp::to_float16:
    case RealOp::maybe_float16: return narrowed(a, 11, -13, 16);
    case RealOp::to_float32: return std::abs(a) < 0x1p127 ? static_cast<float>(a) : narrowed(a, 24, -125, 128);
    case RealOp::add: return a + b;
    case RealOp::subtract: return a - b;
    case RealOp::multiply: return a * b;
    case RealOp::divide: return b == 0 ? a * std::copysign(kInfinity, b) : a / b;
    case RealOp::min: return std::min(a, b);
    case RealOp::max: return std::max(a, b);
    case RealOp::negate: return -a;
    case RealOp::abs: return std::abs(a);
    case RealOp::sqrt: return std::sqrt(a);
    case RealOp::floor: return std::floor(a);
    case RealOp::ceil: return std::ceil(a);
    case RealOp::trunc: return std::trunc(a);
    case RealOp::round: return std::nearbyint(a);
    case RealOp::select: break;
  }
  unreachable_kind();
}

RealRange real_range(RealOp op, std::span<const RealRange> operands) {
  if (op == RealOp::select) {
    const RealRange test = operands[0];
    if (test.empty()) return kNotFinite;
    if (test.lower == test.upper) return operands[test.lower != 0 ? 1 : 2];
    operands = operands.subspan(1);
    if (operands[0].empty() || operands[1].empty()) return {};
  }
  if (operands.front().empty() || operands.back().empty()) return kNotFinite;
  const RealRange range = of_finite_operands(op, operands.front(), operands.back());
  return range.lower == kInfinity || range.upper == -kInfinity ? kNotFinite : range;
}

RealRange real_range(const Algebra& algebra, Expr e, const std::function<RealRange(Expr)>& of_integer) {
  if (const std::optional<double> number = algebra.as_real_constant(e)) return {*number, *number};
  const std::span<const Expr> operands = algebra.operands(e);
  std::array<RealRange, 3> ranges;
  for (size_t i = 0; i < operands.size(); ++i) {
    ranges[i] =
        is_real(algebra.kind(operands[i])) ? real_range(algebra, operands[i], of_integer) : of_integer(operands[i]);
  }
  return real_range(algebra.real_op(e), {ranges.data(), operands.size()});
}

bool is_determined(const Algebra& algebra, Expr number) {
  if (algebra.kind(number) != Kind::real) return true;
  return !algebra.is_step(number, RealOp::maybe_float16) && !algebra.is_step(number, RealOp::near) &&
         std::ranges::all_of(algebra.operands(number), [&](Expr part) { return is_determined(algebra, part); });
}

}  // namespace symshape::core
