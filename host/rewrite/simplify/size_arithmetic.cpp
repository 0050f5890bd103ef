// The part of SizeBuilder that computes a number which nothing carries.
#include <algorithm>
#include <numeric>

#include "host/rewrite/simplify/size_builder.hpp"

namespace symshape::host::onnx {

using core::Expr;
using core::Kind;

std::optional<std::string> SizeBuilder::compute(Expr number, const std::vector<int64_t>& dims) try {
  constexpr uint32_t kLongestFormula = 64;  // the original's nodes are fewer than a longer one's
  if (algebra_.written_size(number) > kLongestFormula) return std::nullopt;
  std::optional<Step> step = step_from_held(number, dims);
  if (!step) step = last_step(number);
  if (!step) return std::nullopt;
  const std::optional<std::string> left = build({SYMSHAPE_INT64, dims, {step->left}});
  const std::optional<std::string> right = left ? build({SYMSHAPE_INT64, dims, {step->right}}) : std::nullopt;
  return left && right ? std::optional(emit(step->op, {*left, *right})) : std::nullopt;
} catch (const core::Unrepresentable&) {
  return std::nullopt;
}

Formulas SizeBuilder::held_lately() const {
  constexpr size_t kMostHeld = 24, kMostSources = 128;
  Formulas held;
  for (size_t level = emitter_.current() + 1; level-- > 0;) {
    const std::span<const Source> sources = scopes_[level].sources;
    for (size_t back = 1; back <= std::min(sources.size(), kMostSources); ++back) {
      for (const Expr size : sources[sources.size() - back].sizes) {
        if (!algebra_.as_constant(size) && std::ranges::find(held, size) == held.end()) held.push_back(size);
        if (held.size() == kMostHeld) return held;
      }
    }
  }
  return held;
}

// One op on two numbers that are constant or held. The normal form multiplies products out, so it does not show these.
std::optional<SizeBuilder::Step> SizeBuilder::step_from_held(Expr number, const std::vector<int64_t>& dims) {
  std::optional<Step> best;
  int least = kNotHeld;
  const auto offer = [&](const char* op, Expr left, Expr right) {
    const int price = pick({SYMSHAPE_INT64, dims, {left}}).price + pick({SYMSHAPE_INT64, dims, {right}}).price;
    if (price < least) best = {op, left, right};
    least = std::min(least, price);
  };
  const core::Linear wanted = algebra_.linear(number);
  const bool has_product = std::ranges::any_of(
      wanted.terms, [&](const core::Term& term) { return algebra_.kind(term.monomial) == Kind::product; });
  const Formulas held = held_lately();
  for (const Expr size : held) {
    offer("Add", size, algebra_.subtract(number, size));
    offer("Sub", algebra_.add(number, size), size);
    offer("Sub", size, algebra_.subtract(size, number));
    const int64_t coefficient = algebra_.linear(size).terms[0].coefficient;
    if (coefficient > 0) {
      const Expr factor = algebra_.constant(wanted.terms[0].coefficient / coefficient);
      if (algebra_.multiply(size, factor) == number) offer("Mul", size, factor);
    }
    for (const Expr other : has_product ? std::span(held) : std::span<const Expr>()) {
      if (other <= size && algebra_.multiply(size, other) == number) offer("Mul", size, other);
    }
  }
  return best;
}

// The outermost op of the formula.
std::optional<SizeBuilder::Step> SizeBuilder::last_step(Expr number) {
  constexpr int64_t kMinTakesIntegers = 12;
  const std::span<const Expr> parts = algebra_.operands(number);
  const Kind kind = algebra_.kind(number);
  if (kind == Kind::sum) {
    const core::Linear form = algebra_.linear(number);
    const Expr constant = algebra_.constant(form.constant);
    if (form.constant != 0) return Step{"Add", algebra_.subtract(number, constant), constant};
    const core::Term last = form.terms.back();
    if (form.terms.size() == 1) return Step{"Mul", last.monomial, algebra_.constant(last.coefficient)};
    const Expr term = algebra_.multiply(last.monomial, last.coefficient);
    const Expr rest = algebra_.subtract(number, term);
    return last.coefficient < 0 ? Step{"Sub", rest, algebra_.multiply(term, -1)} : Step{"Add", rest, term};
  }
  // Div truncates where a formula floors. A divisor is a constant, since this may run before the op that rules out 0.
  if (algebra_.constant_divisor(number) && solver_.bounds(parts[0]).lower >= 0) return Step{"Div", parts[0], parts[1]};
  if (kind != Kind::product && ((kind != Kind::min && kind != Kind::max) || opset_ < kMinTakesIntegers))
    return std::nullopt;
  const Expr rest = std::accumulate(parts.begin() + 1, parts.end() - 1, parts[0], [&](Expr a, Expr b) {
    return kind == Kind::product ? algebra_.multiply(a, b)
           : kind == Kind::min   ? algebra_.min(a, b)
                                 : algebra_.max(a, b);
  });
  return Step{kind == Kind::product ? "Mul" : kind == Kind::min ? "Min" : "Max", rest, parts.back()};
}

}  // namespace symshape::host::onnx
