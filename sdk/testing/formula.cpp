#include "formula.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace symshape::testing {
namespace {

using FormulaKind = Formula::Kind;

std::optional<int64_t> apply_to_pair(FormulaKind kind, __int128_t a, __int128_t b) {
  const bool divides = kind == FormulaKind::floor_divide || kind == FormulaKind::modulo;
  if (divides && b == 0) return std::nullopt;
  const __int128_t remainder = divides ? (a % b + b) % b : 0;
  __int128_t result = 0;
  switch (kind) {
    case FormulaKind::add: result = a + b; break;
    case FormulaKind::subtract: result = a - b; break;
    case FormulaKind::multiply: result = a * b; break;
    case FormulaKind::floor_divide: result = (a - remainder) / b; break;
    case FormulaKind::modulo: result = remainder; break;
    case FormulaKind::equal: return a == b;
    case FormulaKind::not_equal: return a != b;
    case FormulaKind::less: return a < b;
    case FormulaKind::less_equal: return a <= b;
    case FormulaKind::min: return std::min(a, b);
    case FormulaKind::max: return std::max(a, b);
    case FormulaKind::broadcast:
      if (a != b && a != 1 && b != 1) return std::nullopt;
      return a == 1 ? b : a;
    default: return std::nullopt;
  }
  return result < INT64_MIN || result > INT64_MAX ? std::nullopt : std::optional<int64_t>(result);
}

std::optional<int64_t> fold_operands(FormulaKind kind, const std::vector<Formula>& operands, const Sizes& sizes) {
  std::optional<int64_t> result = evaluate(operands[0], sizes);
  for (size_t i = 1; result && i < operands.size(); ++i) {
    const std::optional<int64_t> next = evaluate(operands[i], sizes);
    result = next ? apply_to_pair(kind, *result, *next) : std::nullopt;
  }
  return result;
}

// By adding and taking away a number so large that the sum has no digit left below the narrow type's last.
template <int digits, int least_exponent, int greatest_exponent>
double to_narrow_float(double x, double /*unused*/) {
  if (x == 0 || !std::isfinite(x)) return x;
  const double large = std::ldexp(1.5, std::max(std::ilogb(x), least_exponent) + 53 - digits);
  const double nearest = (x + large) - large;
  return nearest != 0 && std::ilogb(nearest) > greatest_exponent ? std::copysign(HUGE_VAL, x) : nearest;
}

double to_float32(double x, double /*unused*/ = 0) { return to_narrow_float<24, -126, 127>(x, 0); }

struct Function {
  size_t argument_count;
  bool gives_integer;
  double (*apply)(double, double);
};

const std::map<std::string, Function>& functions() {
  static const std::map<std::string, Function> all{
      {"bf16", {1, false, to_narrow_float<8, -126, 127>}},
      {"f16", {1, false, to_narrow_float<11, -14, 15>}},
      {"f32", {1, false, to_float32}},
      {"f64", {1, false, [](double x, double) { return x; }}},
      {"sqrt", {1, false, [](double x, double) { return std::sqrt(x); }}},
      {"abs", {1, true, [](double x, double) { return std::abs(x); }}},
      {"floor", {1, true, [](double x, double) { return std::floor(x); }}},
      {"ceil", {1, true, [](double x, double) { return std::ceil(x); }}},
      {"trunc", {1, true, [](double x, double) { return std::trunc(x); }}},
      {"round", {1, true, [](double x, double) { return std::nearbyint(x); }}},
      {"isqrt", {1, true, [](double x, double) { return std::floor(std::sqrt(x)); }}},
      {"scale32", {2, true, [](double n, double s) { return std::trunc(to_float32(to_float32(n) * to_float32(s))); }}},
      {"scale64", {2, true, [](double n, double s) { return std::trunc(n * s); }}}};
  return all;
}

std::optional<double> call_value(const Formula& call, const Sizes& sizes) {
  const std::optional<double> a = evaluate_real(call.operands[0], sizes);
  const std::optional<double> b = call.operands.size() == 1 ? a : evaluate_real(call.operands[1], sizes);
  return a && b ? std::optional(functions().at(call.name).apply(*a, *b)) : std::nullopt;
}

std::optional<int64_t> integer_call_value(const Formula& call, const Sizes& sizes) {
  const std::optional<double> x = functions().at(call.name).gives_integer ? call_value(call, sizes) : std::nullopt;
  return x && std::abs(*x) < 0x1p63 && *x == std::floor(*x) ? std::optional(static_cast<int64_t>(*x)) : std::nullopt;
}

std::optional<double> apply_to_reals(FormulaKind kind, double a, double b) {
  switch (kind) {
    case FormulaKind::add: return a + b;
    case FormulaKind::subtract: return a - b;
    case FormulaKind::multiply: return a * b;
    case FormulaKind::divide: return a / b;
    case FormulaKind::min: return std::min(a, b);
    case FormulaKind::max: return std::max(a, b);
    default: return std::nullopt;
  }
}

std::string joined_operands(const Formula& formula, const char* separator) {
  std::string text;
  for (const Formula& operand : formula.operands) {
    text +=
        (text.empty() ? "" : separator) + (operand.operands.empty() ? to_text(operand) : "(" + to_text(operand) + ")");
  }
  return text;
}

}  // namespace

std::string to_text(const Formula& formula) {
  const std::vector<Formula>& operands = formula.operands;
  char digits[32];
  switch (formula.kind) {
    case FormulaKind::integer: return std::to_string(formula.integer);
    case FormulaKind::real: return {digits, std::to_chars(digits, digits + sizeof digits, formula.real).ptr};
    case FormulaKind::name: return formula.name;
    case FormulaKind::open: return "?";
    case FormulaKind::anything: return "_";
    case FormulaKind::add: return joined_operands(formula, " + ");
    case FormulaKind::subtract: return joined_operands(formula, " - ");
    case FormulaKind::multiply: return joined_operands(formula, "*");
    case FormulaKind::divide: return joined_operands(formula, " / ");
    case FormulaKind::floor_divide: return joined_operands(formula, " // ");
    case FormulaKind::modulo: return joined_operands(formula, " % ");
    case FormulaKind::equal: return joined_operands(formula, " == ");
    case FormulaKind::not_equal: return joined_operands(formula, " != ");
    case FormulaKind::less: return joined_operands(formula, " < ");
    case FormulaKind::less_equal: return joined_operands(formula, " <= ");
    case FormulaKind::all: return joined_operands(formula, " and ");
    case FormulaKind::any: return joined_operands(formula, " or ");
    case FormulaKind::negation: return "not " + joined_operands(formula, "");
    case FormulaKind::select:
      return "(" + to_text(operands[1]) + ") if (" + to_text(operands[0]) + ") else " + to_text(operands[2]);
    case FormulaKind::min: return "min(" + joined_operands(formula, ", ") + ")";
    case FormulaKind::max: return "max(" + joined_operands(formula, ", ") + ")";
    case FormulaKind::broadcast: return "broadcast(" + joined_operands(formula, ", ") + ")";
    case FormulaKind::broadcastable: return "broadcastable(" + joined_operands(formula, ", ") + ")";
    case FormulaKind::call: return formula.name + "(" + joined_operands(formula, ", ") + ")";
  }
  return {};
}

std::string to_text(const Sizes& sizes) {
  std::string text;
  for (const auto& [name, size] : sizes) text += (text.empty() ? "" : ", ") + name + "=" + std::to_string(size);
  return text;
}

NameSet names_in(const Formula& formula) {
  NameSet names;
  if (formula.kind == FormulaKind::name) names.insert(formula.name);
  for (const Formula& operand : formula.operands) names.merge(names_in(operand));
  return names;
}

Formula replace_names(const Formula& formula, const Replacements& replacements) {
  if (formula.kind == FormulaKind::name && replacements.contains(formula.name)) return replacements.at(formula.name);
  Formula result = formula;
  for (Formula& operand : result.operands) operand = replace_names(operand, replacements);
  return result;
}

std::optional<int64_t> evaluate(const Formula& formula, const Sizes& sizes) {
  const std::vector<Formula>& operands = formula.operands;
  const auto operand_holds = [&sizes](const Formula& operand) { return holds(operand, sizes); };
  switch (formula.kind) {
    case FormulaKind::integer: return formula.integer;
    case FormulaKind::name: {
      const auto found = sizes.find(formula.name);
      return found == sizes.end() ? std::nullopt : std::optional(found->second);
    }
    case FormulaKind::real:
    case FormulaKind::open:
    case FormulaKind::anything: return std::nullopt;
    case FormulaKind::all: return std::all_of(operands.begin(), operands.end(), operand_holds);
    case FormulaKind::any: return std::any_of(operands.begin(), operands.end(), operand_holds);
    case FormulaKind::negation: return !holds(operands[0], sizes);
    case FormulaKind::select: return evaluate(operands[holds(operands[0], sizes) ? 1 : 2], sizes);
    case FormulaKind::broadcastable: return fold_operands(FormulaKind::broadcast, operands, sizes).has_value();
    case FormulaKind::call: return integer_call_value(formula, sizes);
    default: return fold_operands(formula.kind, operands, sizes);
  }
}

std::optional<double> evaluate_real(const Formula& formula, const Sizes& sizes) {
  if (formula.kind == FormulaKind::real) return formula.real;
  if (formula.kind == FormulaKind::call) return call_value(formula, sizes);
  const std::vector<Formula>& operands = formula.operands;
  if (formula.kind == FormulaKind::select) return evaluate_real(operands[holds(operands[0], sizes) ? 1 : 2], sizes);
  if (const std::optional<int64_t> integer = evaluate(formula, sizes)) return static_cast<double>(*integer);
  std::optional<double> result = operands.size() < 2 ? std::nullopt : evaluate_real(operands[0], sizes);
  for (size_t i = 1; result && i < operands.size(); ++i) {
    const std::optional<double> next = evaluate_real(operands[i], sizes);
    result = next ? apply_to_reals(formula.kind, *result, *next) : std::nullopt;
  }
  return result;
}

size_t argument_count(const std::string& function) {
  return functions().contains(function) ? functions().at(function).argument_count : 0;
}

}  // namespace symshape::testing
