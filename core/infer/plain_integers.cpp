// The proof goes from the leaves up. It follows each float as the exact fraction n / d that it stands for, and keeps
// two things true of the float that is really computed:
//
//  1. It is off by less than 1 / d. A rounding to p digits moves it by at most |n| / 2^p of that unit, so it is enough
//     to guard the sum of the numerators that were rounded.
//  2. It is not off at all where n / d is a binary fraction, as whole numbers and halves are.
//
// A fraction that is not whole is at least 1 / d from any whole number, so the float has the same floor and ceiling.
// Sums with an exact number, quotients by one and products with a power of two keep (2). (n / 3)*3 does not.
#include "core/infer/plain_integers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/algebra/exact.hpp"
#include "core/algebra/polynomial.hpp"
#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

constexpr int kFloat64Digits = 53;
constexpr int kFloat32Digits = 24;
constexpr int kFloat16Digits = 11;
constexpr int kBfloat16Digits = 8;

struct Fraction {
  Expr numerator;
  Expr denominator;             // positive; a constant power of two if it is exact
  std::vector<Expr> inexact{};  // the numerators that were rounded, over this denominator
  int digits = kFloat64Digits;  // the fewest that any of them was rounded to

  [[nodiscard]] bool is_exact() const { return inexact.empty(); }
};

// Thrown on meeting a step that runtimes take differently.
struct Undetermined : std::exception {};

class FloatFollower {
 public:
  struct Followed {
    Expr number;  // the same float, with plain integers in it where they will do
    std::optional<Fraction> fraction{};
  };

  explicit FloatFollower(ShapeContext& context)
      : context_(context), algebra_(context.algebra()), solver_(context.solver()), one_(algebra_.constant(1)) {}

  // What was found so far rests on guards, which count only once it is used.
  void record_guards(NodeId op) {
    for (const auto& [number, range] : guards_) context_.guards().add(op, number, range);
  }

  Expr to_integer(RealOp rounding, Expr number) {
    if (const std::optional<Expr> root = integer_root(rounding, number)) return *root;
    const size_t guards_before = guards_.size();
    const Followed x = follow(number);
    if (x.fraction && keeps_to_its_unit(*x.fraction, rounding == RealOp::round ? 2 : 1)) {
      return quotient(rounding, x.fraction->numerator, x.fraction->denominator);
    }
    // Of floor and trunc, where they are the same, one is always the one that is written.
    const std::optional<Scaling> scaling = as_scaling(number, x.number);
    const auto of_integer = [this](Expr e) { return as_reals(solver_.bounds(e)); };
    if ((rounding == RealOp::floor || rounding == RealOp::trunc) &&
        real_range(algebra_, x.number, of_integer).lower >= 0) {
      rounding = scaling ? RealOp::trunc : RealOp::floor;
    }
    const bool is_one_call = scaling && rounding == RealOp::trunc;
    if (is_one_call && algebra_.as_scaling(number)) guards_.resize(guards_before);  // it rounds the size itself
    const Expr spelled = is_one_call ? algebra_.scaled(*scaling) : algebra_.rounded(rounding, x.number);
    guard(spelled, kExactInFloat64);
    if (is_one_call) guard(scaling->size, kExactInFloat64);
    return solver_.simplify(spelled);
  }

  // `digits` are those that the step's own result is rounded to.
  Followed follow(Expr e, int digits = kFloat64Digits) {
    if (const std::optional<double> number = algebra_.as_real_constant(e)) return {e, constant_fraction(*number)};
    Followed x = follow_step(e, digits);
    if (const std::optional<Expr> whole = whole_of(x)) x.number = algebra_.real(RealOp::from_integer, *whole);
    return x;
  }

  [[nodiscard]] std::optional<Expr> whole_of(const Followed& x) const {
    const bool is_whole = x.fraction && x.fraction->is_exact() && x.fraction->denominator == one_;
    return is_whole ? std::optional(x.fraction->numerator) : std::nullopt;
  }

  bool guard_if_worthwhile(Expr number, int64_t limit) {
    if (!context_.guards().holds_up_to(kPlainFloatSize, number, {-limit, limit})) return false;
    guard(number, limit);
    return true;
  }

 private:
  void guard(Expr number, int64_t limit) { guards_.emplace_back(number, Interval{-limit, limit}); }
  bool proves(Cond condition) { return solver_.decide(condition) == Truth::proved; }
  [[nodiscard]] bool is_power_of_two(Expr e) const {
    const int64_t number = algebra_.as_constant(e).value_or(0);
    return number != INT64_MIN && std::has_single_bit(static_cast<uint64_t>(std::abs(number)));
  }

  // scale32 rounds the size first, so it stands only for a product whose size was a float32 before it was made plain.
  std::optional<Scaling> as_scaling(Expr given, Expr plain) {
    const auto factors = [&](Expr e) {
      const bool is_product =
          algebra_.is_step(e, RealOp::to_float32) && algebra_.is_step(algebra_.operands(e)[0], RealOp::multiply);
      return is_product ? algebra_.operands(algebra_.operands(e)[0]) : std::span<const Expr>();
    };
    const auto narrow = [&](Expr e) { return algebra_.real(RealOp::to_float32, e); };
    const auto is_narrow = [&](Expr e) { return narrow(e) == e; };
    if (!factors(given).empty() && !factors(plain).empty() && std::ranges::all_of(factors(given), is_narrow)) {
      plain = narrow(algebra_.real(RealOp::multiply, factors(plain)[0], narrow(factors(plain)[1])));
    }
    return algebra_.as_scaling(plain);
  }

  Followed follow_step(Expr e, int digits) {
    const RealOp op = algebra_.real_op(e);
    const std::span<const Expr> parts = algebra_.operands(e);
    switch (op) {
      case RealOp::from_integer: {
        std::optional<Fraction> exact = rounded_to(digits, Fraction{parts[0], one_});
        if (!exact) guard(parts[0], kExactInFloat64);
        return {e, std::move(exact)};
      }
      case RealOp::to_bfloat16: return narrowed(e, kBfloat16Digits);
      case RealOp::to_float16: return narrowed(e, kFloat16Digits);
      case RealOp::to_float32: return narrowed(e, kFloat32Digits);
      case RealOp::add:
      case RealOp::subtract:
      case RealOp::multiply:
      case RealOp::divide: {
        const Followed a = follow(parts[0]), b = follow(parts[1]);
        const auto result = a.fraction && b.fraction ? computed(op, *a.fraction, *b.fraction) : std::nullopt;
        return {algebra_.real(op, a.number, b.number), rounded_to(digits, result)};
      }
      case RealOp::min:
      case RealOp::max:
      case RealOp::select: return chosen(e);
      case RealOp::negate:
      case RealOp::abs: {
        Followed x = follow(parts[0]);
        if (x.fraction) {
          const Expr negated = algebra_.multiply(x.fraction->numerator, -1);
          x.fraction->numerator = op == RealOp::abs ? algebra_.max(x.fraction->numerator, negated) : negated;
        }
        return {algebra_.real(op, x.number), std::move(x.fraction)};
      }
      case RealOp::sqrt: {
        const Followed x = follow(parts[0]);
        return {algebra_.real(op, x.number), whole_of(x) ? root_of_square(*whole_of(x)) : std::nullopt};
      }
      case RealOp::floor:
      case RealOp::ceil:
      case RealOp::trunc:
      case RealOp::round: return {e, Fraction{to_integer(op, parts[0]), one_}};
      case RealOp::maybe_float16:
      case RealOp::near: {
        // Runtimes agree where there is nothing to round.
        Followed x = follow(parts[0]);
        if (op == RealOp::maybe_float16) x.fraction = rounded_to(kFloat16Digits, x.fraction);
        const bool was_rounded = op == RealOp::near && algebra_.as_real_constant(x.number);
        if (!x.fraction || !x.fraction->is_exact() || was_rounded) throw Undetermined();
        return x;
      }
    }
    unreachable_kind();
  }

  // Arithmetic that is narrowed at once counts as one rounding.
  Followed narrowed(Expr e, int digits) {
    const Expr operand = algebra_.operands(e)[0];
    const auto is_step = [&](RealOp op) { return algebra_.is_step(operand, op); };
    const bool rounds = std::ranges::any_of(
        std::array{RealOp::from_integer, RealOp::add, RealOp::subtract, RealOp::multiply, RealOp::divide}, is_step);
    const Followed x = follow(operand, rounds ? digits : kFloat64Digits);
    const Expr number = algebra_.real(algebra_.real_op(e), x.number);
    if (const std::optional<double> constant = algebra_.as_real_constant(x.number)) {
      return follow(algebra_.real_constant(real_value(algebra_.real_op(e), *constant)));
    }
    return {number, rounds ? x.fraction : rounded_to(digits, x.fraction)};
  }

  Followed chosen(Expr e) {
    const RealOp op = algebra_.real_op(e);
    const std::span<const Expr> parts = algebra_.operands(e);
    Followed a = follow(parts[parts.size() - 2]), b = follow(parts.back());
    // Exporters write the type's greatest number for no bound, and no guarded numerator comes near it.
    const double bound = algebra_.as_real_constant(b.number).value_or(0);
    if (a.fraction && ((op == RealOp::min && bound > 0x1p62) || (op == RealOp::max && bound < -0x1p62))) {
      guard(a.fraction->numerator, kExactInFloat64);
      return a;
    }
    const Expr number = op == RealOp::select ? algebra_.real_select(parts[0], a.number, b.number)
                                             : algebra_.real(op, a.number, b.number);
    if (!a.fraction || !b.fraction || !align(*a.fraction, *b.fraction)) return {number};
    const Expr left = a.fraction->numerator, right = b.fraction->numerator;
    const Expr numerator = op == RealOp::select ? algebra_.select(parts[0], left, right)
                           : op == RealOp::min  ? algebra_.min(left, right)
                                                : algebra_.max(left, right);
    return {number, joined(numerator, std::move(*a.fraction), *b.fraction)};
  }

  std::optional<Fraction> constant_fraction(double number) {
    for (int shift = 0; shift < 62; ++shift) {
      const double scaled = std::ldexp(number, shift);
      if (std::abs(scaled) >= 0x1p62) break;
      if (scaled != std::trunc(scaled)) continue;
      return Fraction{algebra_.constant(static_cast<int64_t>(scaled)), algebra_.constant(int64_t{1} << shift)};
    }
    return std::nullopt;
  }

  // Multiplies the number by `up` over `down`, with no new rounding.
  void rescale(Fraction& x, Expr up, Expr down) {
    x.numerator = algebra_.multiply(x.numerator, up);
    for (Expr& numerator : x.inexact) numerator = algebra_.multiply(numerator, up);
    x.denominator = algebra_.multiply(x.denominator, down);
  }

  // Puts both over one denominator, unless that would overflow.
  bool align(Fraction& a, Fraction& b) {
    if (a.denominator == b.denominator) return true;
    const std::optional<int64_t> left = algebra_.as_constant(a.denominator),
                                 right = algebra_.as_constant(b.denominator);
    const int64_t shared = left && right ? std::gcd(*left, *right) : 1;
    const Expr for_a = algebra_.floor_div(b.denominator, shared), for_b = algebra_.floor_div(a.denominator, shared);
    try {
      rescale(a, for_a, for_a);
      rescale(b, for_b, for_b);
      return true;
    } catch (const Unrepresentable&) {
      return false;
    }
  }

  Fraction joined(Expr numerator, Fraction a, const Fraction& b) {
    a.numerator = solver_.simplify(numerator);
    a.inexact.insert(a.inexact.end(), b.inexact.begin(), b.inexact.end());
    a.digits = std::min(a.digits, b.digits);
    return a;
  }

  // Before the step's own rounding.
  std::optional<Fraction> computed(RealOp op, Fraction a, Fraction b) try {
    if (op == RealOp::add || op == RealOp::subtract) {
      if ((!a.is_exact() && !b.is_exact()) || !align(a, b)) return std::nullopt;
      const Expr total = algebra_.sum(0, {{Term{a.numerator, 1}, Term{b.numerator, op == RealOp::add ? 1 : -1}}});
      return joined(total, std::move(a), b);
    }
    if (op == RealOp::multiply) {
      // Constants lead products.
      if (!a.is_exact() || (!b.is_exact() && !is_power_of_two(a.numerator))) return std::nullopt;
      rescale(b, a.numerator, a.denominator);
      return b;
    }
    const Interval sign = solver_.bounds(b.numerator);
    if (!b.is_exact() || sign.contains(0)) return std::nullopt;
    const int64_t unit = sign.lower > 0 ? 1 : -1;
    rescale(a, algebra_.multiply(b.denominator, unit), algebra_.multiply(b.numerator, unit));
    return a;
  } catch (const Unrepresentable&) {
    return std::nullopt;
  }

  [[nodiscard]] int64_t content(Expr e) const {
    const Linear form = algebra_.linear(e);
    return form.constant == INT64_MIN ? 1 : std::max<int64_t>(std::gcd(common_factor(form), form.constant), 1);
  }

  void cancel(Fraction& x) {
    const int64_t shared = std::gcd(content(x.numerator), content(x.denominator));
    x.numerator = algebra_.floor_div(x.numerator, shared);
    x.denominator = algebra_.floor_div(x.denominator, shared);
    if (x.denominator == one_) return;
    const Expr whole = solver_.simplify(algebra_.floor_div(x.numerator, x.denominator));
    if (proves(algebra_.equal(algebra_.multiply(whole, x.denominator), x.numerator))) x = {whole, one_};
  }

  std::optional<Fraction> rounded_to(int digits, std::optional<Fraction> x) try {
    if (!x) return x;
    if (x->is_exact()) cancel(*x);
    // Only float16 has so few exponents that a size could leave their range.
    const bool has_few_exponents = digits == kFloat16Digits;
    if (has_few_exponents && algebra_.as_constant(x->denominator).value_or(INT64_MAX) > (1 << 14)) return std::nullopt;
    if (!x->is_exact() || !is_power_of_two(x->denominator)) {
      x->inexact.push_back(x->numerator);
      x->digits = std::min(x->digits, digits);
      return x;
    }
    const int64_t twos = has_few_exponents ? 1 : content(x->numerator) & -content(x->numerator);
    return guard_if_worthwhile(algebra_.floor_div(x->numerator, twos), int64_t{1} << digits) ? x : std::nullopt;
  } catch (const Unrepresentable&) {
    return std::nullopt;
  }

  // Guards that its error stays below 1 / (parts * denominator). Taking the count off covers the errors' own errors.
  bool keeps_to_its_unit(const Fraction& x, int64_t parts) {
    if (x.is_exact()) return true;
    const auto count = std::ssize(x.inexact);
    const int64_t limit = (int64_t{1} << x.digits) / (parts * count) - count;
    const size_t guards_before = guards_.size();
    if (std::ranges::all_of(x.inexact, [&](Expr numerator) { return guard_if_worthwhile(numerator, limit); }))
      return true;
    guards_.resize(guards_before);
    return false;
  }

  Expr quotient(RealOp rounding, Expr a, Expr b) {
    if (rounding == RealOp::trunc && proves(algebra_.is_nonnegative(a))) rounding = RealOp::floor;
    return solver_.simplify(b == one_ ? a : algebra_.divide(rounding, a, b));
  }

  std::optional<Fraction> root_of_square(Expr square) {
    const Factors factors = factor({algebra_, square});
    const int64_t constant = std::llround(std::sqrt(static_cast<double>(std::max<int64_t>(factors.constant, 0))));
    if (Wide{constant} * constant != factors.constant) return std::nullopt;
    Polynomial root(constant);
    for (std::vector<Polynomial> parts = factors.parts; !parts.empty(); parts.pop_back()) {
      const auto twin = std::find(parts.begin(), parts.end() - 1, parts.back());
      if (twin == parts.end() - 1) return std::nullopt;
      root = root * *twin;
      parts.erase(twin);
    }
    const Expr e = root.intern(algebra_);
    return Fraction{solver_.simplify(algebra_.max(e, algebra_.multiply(e, -1))), one_};
  }

  // The root of k*k - 1 is 1 / 2k short of k, which float32 tells apart from k up to k = 2^12.
  std::optional<Expr> integer_root(RealOp rounding, Expr number) {
    if (rounding != RealOp::floor && rounding != RealOp::trunc) return std::nullopt;
    if (algebra_.is_step(number, RealOp::near)) number = algebra_.operands(number)[0];
    const bool in_float32 = algebra_.is_step(number, RealOp::to_float32);
    if (in_float32) number = algebra_.operands(number)[0];
    if (!algebra_.is_step(number, RealOp::sqrt)) return std::nullopt;
    const size_t guards_before = guards_.size();
    const std::optional<Expr> square = whole_of(follow(algebra_.operands(number)[0]));
    if (!square || root_of_square(*square) || !guard_if_worthwhile(*square, int64_t{1} << (in_float32 ? 24 : 52))) {
      guards_.resize(guards_before);
      return std::nullopt;
    }
    const Expr root = algebra_.isqrt(*square);
    guard(root, kExactInFloat64);
    return solver_.simplify(root);
  }

  ShapeContext& context_;
  Algebra& algebra_;
  Solver& solver_;
  Expr one_;
  std::vector<std::pair<Expr, Interval>> guards_;
};

// Each way in which runtimes may take the undetermined steps, or the ends of what they may give.
std::vector<Expr> variants_of(Algebra& algebra, Expr e) {
  constexpr size_t kMaxVariants = 16;
  if (is_determined(algebra, e)) return {e};
  std::vector<std::vector<Expr>> choices{{}};
  for (const Expr operand : algebra.operands(e)) {
    std::vector<std::vector<Expr>> longer;
    for (const Expr variant : variants_of(algebra, operand)) {
      for (const std::vector<Expr>& choice : choices) longer.emplace_back(choice).push_back(variant);
    }
    choices = std::move(longer);
  }
  std::vector<Expr> variants;
  for (const std::vector<Expr>& operands : choices) {
    if (algebra.is_step(e, RealOp::maybe_float16)) {
      variants.insert(variants.end(), {algebra.real(RealOp::to_float16, operands[0]), operands[0]});
    } else if (algebra.is_step(e, RealOp::near)) {
      for (const double end : {1 - kNearness, 1 + kNearness}) {
        variants.push_back(algebra.real(RealOp::multiply, algebra.real_constant(end), operands[0]));
      }
    } else {
      variants.push_back(algebra.rebuild(e, operands));
    }
  }
  if (algebra.sole_symbol(e) == Algebra::kNoSymbol) {
    for (Expr& variant : variants) {
      const RealRange range = real_range(algebra, variant, {});
      if (range.empty()) throw Unrepresentable();
      variant = algebra.real_constant(range.lower);
    }
  }
  std::ranges::sort(variants);
  variants.erase(std::unique(variants.begin(), variants.end()), variants.end());
  if (variants.size() > kMaxVariants) throw Unrepresentable();
  return variants;
}

// What all runtimes give where they agree, and an open size elsewhere.
Expr where_runtimes_agree(ShapeContext& context, NodeId op, RealOp rounding, Expr number) {
  Algebra& algebra = context.algebra();
  std::vector<Expr> results;
  for (const Expr variant : variants_of(algebra, number)) results.push_back(to_integer(context, op, rounding, variant));
  const Expr shortest = std::ranges::min(results, {}, [&](Expr e) { return algebra.written_size(e); });
  std::vector<Cond> agreements;
  Interval range = context.solver().bounds(shortest);
  for (const Expr result : results) {
    agreements.push_back(algebra.equal(result, shortest));
    range = hull(range, context.solver().bounds(result));
  }
  const Cond agree = context.solver().simplify(algebra.all(agreements));
  if (agree == kTrue) return shortest;
  const Expr open = context.open_symbol(op, range);
  return algebra.written_size(agree) <= kMaxFormulaSize / 4 ? algebra.select(agree, shortest, open) : open;
}

bool is_whole_by_form(const Algebra& algebra, Expr e) {
  if (const std::optional<double> number = algebra.as_real_constant(e)) return *number == std::trunc(*number);
  switch (algebra.real_op(e)) {
    case RealOp::from_integer:
    case RealOp::floor:
    case RealOp::ceil:
    case RealOp::trunc:
    case RealOp::round: return true;
    case RealOp::divide:
    case RealOp::sqrt:
    case RealOp::near: return false;
    case RealOp::to_bfloat16:
    case RealOp::to_float16:
    case RealOp::to_float32:
    case RealOp::add:
    case RealOp::subtract:
    case RealOp::multiply:
    case RealOp::min:
    case RealOp::max:
    case RealOp::negate:
    case RealOp::abs:
    case RealOp::select:
    case RealOp::maybe_float16: break;
  }
  return std::ranges::all_of(
      algebra.operands(e), [&](Expr part) { return !is_real(algebra.kind(part)) || is_whole_by_form(algebra, part); });
}

}  // namespace

Expr to_integer(ShapeContext& context, NodeId op, RealOp rounding, Expr number) {
  try {
    FloatFollower follower(context);
    const Expr result = follower.to_integer(rounding, number);
    follower.record_guards(op);
    return result;
  } catch (const Undetermined&) {
    return where_runtimes_agree(context, op, rounding, number);
  }
}

std::optional<Expr> whole_value(ShapeContext& context, NodeId op, Expr number) {
  if (!is_determined(context.algebra(), number)) return std::nullopt;
  if (is_whole_by_form(context.algebra(), number)) return to_integer(context, op, RealOp::floor, number);
  FloatFollower follower(context);
  const std::optional<Expr> whole = follower.whole_of(follower.follow(number));
  if (whole) follower.record_guards(op);
  return whole;
}

std::optional<IntegerQuotient> as_quotient(ShapeContext& context, NodeId op, Expr number) {
  if (!is_determined(context.algebra(), number)) return std::nullopt;
  FloatFollower follower(context);
  const std::optional<Fraction> x = follower.follow(number).fraction;
  constexpr int64_t kLimit = int64_t{1} << kFloat32Digits;
  if (!x || x->inexact.size() > 1 || x->digits < kFloat32Digits || (!x->is_exact() && x->inexact[0] != x->numerator) ||
      !follower.guard_if_worthwhile(x->numerator, kLimit) || !follower.guard_if_worthwhile(x->denominator, kLimit)) {
    return std::nullopt;
  }
  follower.record_guards(op);
  return IntegerQuotient{x->numerator, x->denominator};
}

}  // namespace symshape::core
