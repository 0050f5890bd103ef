#include "core/algebra/ratios.hpp"

#include <algorithm>
#include <cmath>

namespace symshape::core {
namespace {

// Whether their forms show that a <= b.
bool is_at_most_by_form(const Algebra& algebra, Expr a, Expr b) {
  const auto is_among = [&](Expr part, Expr whole, Kind kind) {
    return algebra.kind(whole) == kind && std::ranges::count(algebra.operands(whole), part) != 0;
  };
  return a == b || is_among(a, b, Kind::max) || is_among(b, a, Kind::min);
}

// Takes a float apart into a constant times sizes over sizes, which it is but for one small factor for each rounding.
// A min or a max of such products has one case for each operand.
class RatioBounder {
 public:
  RatioBounder(const Algebra& algebra, const std::function<RealRange(Expr)>& of_integer)
      : algebra_(algebra), of_integer_(of_integer) {}

  struct Factor {
    Expr number;
    bool divides;
  };
  struct Ratio {
    std::vector<Factor> pending;
    double constant = 1;
    int constant_count = 0;
    std::vector<Expr> above{};
    std::vector<Expr> below{};
  };

  RealRange bounds(Ratio ratio) {
    while (!ratio.pending.empty()) {
      if (++steps_ > kMaxSteps) return {};
      const auto [e, divides] = ratio.pending.back();
      ratio.pending.pop_back();
      const std::span<const Expr> parts = algebra_.operands(e);
      const auto is = [&, e = e](RealOp op) { return algebra_.is_step(e, op); };
      if (const std::optional<double> number = algebra_.as_real_constant(e)) {
        if (!(*number > 0x1p-16 && *number < 0x1p16) || ++ratio.constant_count > 3) return {};
        ratio.constant *= divides ? 1 / *number : *number;
      } else if (is(RealOp::from_integer) && of_integer_(parts[0]).lower >= 0) {
        (divides ? ratio.below : ratio.above).push_back(parts[0]);
      } else if (is(RealOp::to_float32) || is(RealOp::multiply) || is(RealOp::divide)) {
        ratio.pending.push_back({parts[0], divides});
        if (parts.size() == 2) ratio.pending.push_back({parts[1], divides != is(RealOp::divide)});
      } else if (is(RealOp::min) || is(RealOp::max)) {
        Ratio other = ratio;
        ratio.pending.push_back({parts[0], divides});
        other.pending.push_back({parts[1], divides});
        const RealRange a = bounds(std::move(ratio)), b = bounds(std::move(other));
        if (a.lower < 0 || b.lower < 0) return {};  // then a factor that they share may be negative
        return real_range(is(RealOp::min) != divides ? RealOp::min : RealOp::max, {{a, b}});
      } else {
        return {};
      }
    }
    // With one size below and such moderate constants, no step falls short of float32's normal numbers.
    if (ratio.below.size() != 1 || ratio.above.size() > 2) return {0, RealRange().upper};
    const auto at_most = [this](Expr a, Expr b) { return is_at_most_by_form(algebra_, a, b); };
    return {cancelled(ratio, [&](Expr a, Expr b) { return at_most(b, a); }).lower * (1 - kSlack),
            cancelled(ratio, at_most).upper * (1 + kSlack)};
  }

 private:
  static constexpr int kMaxSteps = 64;
  static constexpr double kSlack = kMaxSteps * kNearness;

  // Without the size below and one above, if `cancels` holds of the two.
  template <class Cancels>
  [[nodiscard]] RealRange cancelled(const Ratio& ratio, Cancels cancels) const {
    const auto twin = std::ranges::find_if(ratio.above, [&](Expr size) { return cancels(size, ratio.below[0]); });
    if (twin == ratio.above.end()) return {0, RealRange().upper};
    RealRange range{ratio.constant, ratio.constant};
    for (const Expr& size : ratio.above) {
      if (&size != &*twin) range = real_range(RealOp::multiply, {{range, of_integer_(size)}});
    }
    return range;
  }

  const Algebra& algebra_;
  const std::function<RealRange(Expr)>& of_integer_;
  int steps_ = 0;
};

}  // namespace

RealRange rounded_range(const Algebra& algebra, Expr rounded, const std::function<RealRange(Expr)>& of_integer) {
  const Expr number = algebra.operands(rounded)[0];
  const RealRange plain = real_range(algebra, number, of_integer);
  const RealRange ratio =
      algebra.is_partial(number) ? RatioBounder(algebra, of_integer).bounds({{{number, false}}}) : RealRange{};
  const RealRange both{std::max(plain.lower, ratio.lower), std::min(plain.upper, ratio.upper)};
  return real_range(algebra.real_op(rounded), {&both, 1});
}

}  // namespace symshape::core
