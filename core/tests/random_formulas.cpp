#include "core/tests/random_formulas.hpp"

#include <cstdlib>
#include <iostream>

#include "core/algebra/parser.hpp"
#include "core/algebra/printer.hpp"

namespace symshape::core::formulas {
namespace {

using Maybe = std::optional<Wide>;
constexpr std::array<float, 6> kScales{0.5F, 2.0F, 0.7F, 1.5F, 0.25F, -0.5F};

Wide checked_times(Wide a, Wide b) {
  Wide product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > Wide{1} << 120 || product < -(Wide{1} << 120))
    throw Unrepresentable();
  return product;
}

// Written apart from the product's own rounding, on purpose.
Wide round_down(Wide a, Wide b) {
  if (b < 0) return round_down(-a, -b);
  return a >= 0 ? a / b : -((-a + b - 1) / b);
}

Maybe stretched(Wide a, Wide b) { return a == 1 ? Maybe(b) : b == 1 || a == b ? Maybe(a) : std::nullopt; }

Maybe scaled(Wide size, float scale) {
  if (size <= -(Wide{1} << 53) || size >= Wide{1} << 53) return std::nullopt;  // past every guard
  return static_cast<int64_t>(static_cast<float>(static_cast<int64_t>(size)) * scale);
}

Maybe connected(const std::vector<Maybe>& parts, int decisive) {
  Maybe result = 1 - decisive;
  for (const Maybe& part : parts) {
    if (part == decisive) return decisive;
    if (!part) result = std::nullopt;
  }
  return result;
}

Maybe binary(char op, Wide a, Wide b) {
  switch (op) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return b == 0 ? std::nullopt : Maybe(round_down(a, b));
    case '%': return b == 0 ? std::nullopt : Maybe(a - b * round_down(a, b));
    case '<': return std::min(a, b);
    case '>': return std::max(a, b);
    case 'b': return stretched(a, b);
    case '=': return a == b;
    case 'g': return a >= b;
    default: return stretched(a, b).has_value();
  }
}

Maybe strict_value(const Algebra& algebra, Expr e, const std::vector<Wide>& parts) {
  const Kind kind = algebra.kind(e);
  if (kind == Kind::floor_div) return binary('/', parts[0], parts[1]);
  if (kind == Kind::is_zero || kind == Kind::is_nonzero) return (parts[0] == 0) == (kind == Kind::is_zero);
  if (kind == Kind::is_nonnegative) return parts[0] >= 0;
  Maybe result = kind == Kind::sum ? algebra.value(e) : kind == Kind::min || kind == Kind::max ? parts[0] : 1;
  for (size_t i = 0; i < parts.size() && result; ++i) {
    if (kind == Kind::sum) {
      *result += checked_times(parts[i], algebra.coefficients(e)[i]);
    } else if (kind == Kind::product) {
      result = checked_times(*result, parts[i]);
    } else {
      result = binary(kind == Kind::min ? '<' : kind == Kind::max ? '>' : 'b', *result, parts[i]);
    }
  }
  return is_condition(kind) ? Maybe(result.has_value() == (kind == Kind::broadcastable)) : result;
}

}  // namespace

int64_t Source::between(int64_t lower, int64_t upper) {
  state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
  return lower + static_cast<int64_t>((state_ >> 24U) % static_cast<uint64_t>(upper - lower + 1));
}

int64_t Source::number() {
  constexpr std::array<int64_t, 6> kEdges{INT64_MAX - 2,    INT64_MIN + 2,    INT32_MAX,
                                          int64_t{1} << 62, int64_t{1} << 32, 3'037'000'499};
  if (huge_ && between(0, 5) == 0) return kEdges[between(0, kEdges.size() - 1)] + between(-2, 2);
  return between(0, 3) == 0 ? between(-9, 12) : between(0, 4);
}

Tree Source::formula(int depth) {
  if (depth <= 0 || between(0, 7) == 0) {
    return between(0, 3) == 0 ? Tree{'#', number()} : Tree{'s', between(0, static_cast<int64_t>(symbols_) - 1)};
  }
  constexpr std::string_view kOps = "++--**//%%<>b?f";
  const char op = kOps[between(0, kOps.size() - 1)];
  if (op == '?') return {op, 0, {condition(depth - 1), formula(depth - 1), formula(depth - 1)}};
  if (op == 'f') return {op, between(0, kScales.size() - 1), {formula(depth - 1)}};
  const bool by_constant = between(0, 3) < (op == '/' || op == '%' || op == '*' ? 3 : 1);
  return {op, 0, {formula(depth - 1), by_constant ? Tree{'#', number()} : formula(depth - 1)}};
}

Tree Source::condition(int depth) {
  constexpr std::string_view kOps = "===gggB&|!";
  const char op = kOps[between(0, depth <= 0 ? 6 : kOps.size() - 1)];
  if (op == '!') return {op, 0, {condition(depth)}};
  if (op == '&' || op == '|') return {op, 0, {condition(depth - 1), condition(depth - 1)}};
  return {op, 0, {formula(depth), formula(depth - 1)}};
}

Maybe value_at(const Tree& tree, const Point& point) {
  if (tree.op == '#' || tree.op == 's') return tree.op == '#' ? tree.number : point[tree.number];
  const Maybe first = value_at(tree.operands[0], point);
  if (tree.op == '&' || tree.op == '|') return connected({first, value_at(tree.operands[1], point)}, tree.op == '|');
  if (!first) return std::nullopt;
  if (tree.op == '!') return 1 - *first;
  if (tree.op == 'f') return scaled(*first, kScales[tree.number]);
  if (tree.op == '?') return value_at(tree.operands[*first == 1 ? 1 : 2], point);
  const Maybe second = value_at(tree.operands[1], point);
  const Maybe result = second ? binary(tree.op, *first, *second) : std::nullopt;
  return result && fits_int64(*result) ? result : std::nullopt;
}

Maybe value_at(const Algebra& algebra, Expr e, const Point& point) {
  const Kind kind = algebra.kind(e);
  if (kind == Kind::constant || kind == Kind::truth) return algebra.value(e);
  if (kind == Kind::symbol) return point[algebra.value(e)];
  const std::span<const Expr> operands = algebra.operands(e);
  if (kind == Kind::rounded) {
    const Scaling scaling = algebra.as_scaling(operands[0]).value();
    const Maybe size = value_at(algebra, scaling.size, point);
    const Maybe result = size ? scaled(*size, static_cast<float>(scaling.scale)) : size;
    if (size && !result) throw Unrepresentable();
    return result;
  }
  if (kind == Kind::select) {
    const Maybe test = value_at(algebra, operands[0], point);
    return test ? value_at(algebra, operands[*test == 1 ? 1 : 2], point) : std::nullopt;
  }
  std::vector<Maybe> parts;
  for (const Expr operand : operands) parts.push_back(value_at(algebra, operand, point));
  if (kind == Kind::all || kind == Kind::any) return connected(parts, kind == Kind::any);
  std::vector<Wide> numbers;
  for (const Maybe& part : parts) {
    if (!part) return std::nullopt;
    numbers.push_back(*part);
  }
  return strict_value(algebra, e, numbers);
}

Expr build(Algebra& algebra, const Tree& tree) {
  std::vector<Expr> x;
  x.reserve(tree.operands.size());
  for (const Tree& operand : tree.operands) x.push_back(build(algebra, operand));
  using Binary = Expr (Algebra::*)(Expr, Expr);
  constexpr std::string_view kBinaryOps = "+-*/%<>b=g&|";
  constexpr std::array<Binary, 12> kBinary{&Algebra::add,   &Algebra::subtract, &Algebra::multiply, &Algebra::floor_div,
                                           &Algebra::mod,   &Algebra::min,      &Algebra::max,      &Algebra::broadcast,
                                           &Algebra::equal, &Algebra::at_least, &Algebra::both,     &Algebra::either};
  switch (tree.op) {
    case '#': return algebra.constant(tree.number);
    case 's': return algebra.symbol(tree.number);
    case '?': return algebra.select(x[0], x[1], x[2]);
    case 'f': return algebra.scaled({x[0], kScales[tree.number], true});
    case 'B': return algebra.broadcastable(x);
    case '!': return algebra.negate(x[0]);
    default: return (algebra.*kBinary[kBinaryOps.find(tree.op)])(x[0], x[1]);
  }
}

std::string text_of(const Algebra& algebra, Expr e) {
  static const std::vector<std::string> kNames{"a", "b", "c"};
  return Printer(algebra, kNames)(e);
}

Expr parsed(Algebra& algebra, const std::string& text, bool is_condition) {
  for (SymbolId id = 0; id < kSymbols; ++id) algebra.symbol(id);
  const NameResolver resolve = [&](std::string_view name) { return algebra.symbol(name[0] - 'a'); };
  return is_condition ? parse_condition(algebra, text, resolve) : parse_formula(algebra, text, resolve);
}

bool holds_for_seeds(int count, const std::function<void(uint64_t seed)>& property) {
  const char* rounds = std::getenv("SYMSHAPE_PROPERTY_ROUNDS");
  rc::detail::TestParams params;
  params.seed = 20260101;
  params.maxSuccess = count * (rounds == nullptr ? 1 : std::atoi(rounds));
  params.disableShrinking = true;
  const rc::detail::TestResult result = rc::detail::checkTestable(
      [&] {
        try {
          property(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()));
        } catch (const Unrepresentable&) {
          RC_DISCARD("out of range");
        }
      },
      rc::detail::TestMetadata(), params);
  if (!result.is<rc::detail::SuccessResult>()) rc::detail::printResultMessage(result, std::cerr);
  return result.is<rc::detail::SuccessResult>();
}

}  // namespace symshape::core::formulas
