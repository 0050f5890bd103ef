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

std::optional<int64_t> scaled_in_float32(const Formula& formula, const Sizes& sizes) {
  const std::optional<int64_t> size = evaluate(formula.operands[0], sizes);
  const std::optional<double> scale = evaluate_real(formula.operands[1], sizes);
  if (!size || !scale) return std::nullopt;
  const float scaled = static_cast<float>(*size) * static_cast<float>(*scale);
  return std::abs(scaled) < 0x1p63F ? std::optional(static_cast<int64_t>(scaled)) : std::nullopt;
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
    case FormulaKind::scale32: return "scale32(" + joined_operands(formula, ", ") + ")";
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
    case FormulaKind::scale32: return scaled_in_float32(formula, sizes);
    default: return fold_operands(formula.kind, operands, sizes);
  }
}

std::optional<double> evaluate_real(const Formula& formula, const Sizes& sizes) {
  if (formula.kind == FormulaKind::real) return formula.real;
  if (const std::optional<int64_t> integer = evaluate(formula, sizes)) return static_cast<double>(*integer);
  if (formula.kind != FormulaKind::divide && formula.kind != FormulaKind::multiply) return std::nullopt;
  const std::optional<double> a = evaluate_real(formula.operands[0], sizes);
  const std::optional<double> b = evaluate_real(formula.operands[1], sizes);
  if (!a || !b) return std::nullopt;
  return formula.kind == FormulaKind::divide ? *a / *b : *a * *b;
}

}  // namespace symshape::testing
