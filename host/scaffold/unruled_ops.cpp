#include "host/scaffold/unruled_ops.hpp"

#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "core/algebra/printer.hpp"
#include "core/base/text.hpp"

namespace symshape::host {
namespace {

// Longer lists and texts are weights or tables, which a test does not want written out.
constexpr size_t kMostListed = 16;
constexpr size_t kLongestWrittenText = 200;

UnruledOperand described_operand(const core::Analysis& analysis, core::Printer& print, core::ValueId id) {
  if (id == core::kNoValue) return {"none", false};
  const core::Value& value = *analysis.values[id];
  UnruledOperand operand{core::describe(value, print), value.kind != core::Value::Kind::absent};
  if (!value.elements.empty() && value.elements.size() <= kMostListed) {
    const auto element_text = [&](const core::Element& element) {
      if (element.kind == SYMSHAPE_ELEMENT_INTEGER) return print(element.value);
      const bool is_real = element.kind == SYMSHAPE_ELEMENT_REAL && std::isfinite(element.real);
      return is_real ? float_digits(element.real) : "?";
    };
    operand.type += " = {" + comma_list(value.elements, element_text) + "}";
  }
  if (value.kind == core::Value::Kind::tensor && value.has_rank) {
    operand.sizes.emplace();
    for (const core::Expr size : value.dims) operand.sizes->push_back(print(size));
  }
  return operand;
}

}  // namespace

std::vector<UnruledOp> unruled_ops(const core::Analysis& analysis) {
  const core::Graph& graph = *analysis.graph;
  core::Printer print(analysis.algebra, analysis.symbol_names);
  std::set<std::string_view> seen;
  std::map<std::string, int> function_uses;
  std::vector<UnruledOp> ops;
  for (const core::MissingRule& missing : analysis.missing_rules) {
    const core::OpType& type = graph.op_types[missing.type];
    // One rule serves every opset, and no rule can be registered under a name with a NUL.
    if (type.name.find('\0') != std::string_view::npos || !seen.insert(type.name).second) continue;
    std::string function = snake_case("infer " + std::string(core::short_op_name(graph, missing.first)));
    // No name in snake case has capitals, so a numbered one cannot be another op's.
    if (const int uses = ++function_uses[function]; uses > 1) function += "_No" + std::to_string(uses);
    UnruledOp& op = ops.emplace_back(UnruledOp{type.name, function, type.version, &graph.nodes[missing.first]});
    for (const core::ValueId id : op.node->operands) op.operands.push_back(described_operand(analysis, print, id));
  }
  return ops;
}

std::string attribute_literal(const core::Attribute& attribute, const LiteralSyntax& syntax) {
  const auto text_literal = [&](symshape_text text) { return syntax.text({text.data, text.size}); };
  const auto in_brackets = [&](const auto* first, auto write) -> std::string {
    if (attribute.count > kMostListed) return "";
    return syntax.brackets[0] + comma_list(std::span(first, attribute.count), write) + syntax.brackets[1];
  };
  switch (attribute.kind) {
    case SYMSHAPE_ATTRIBUTE_INTEGER: return syntax.integer(*attribute.integers);
    case SYMSHAPE_ATTRIBUTE_REAL: return syntax.real(*attribute.reals);
    case SYMSHAPE_ATTRIBUTE_TEXT:
      return attribute.texts->size > kLongestWrittenText ? "" : text_literal(*attribute.texts);
    case SYMSHAPE_ATTRIBUTE_INTEGERS: return in_brackets(attribute.integers, syntax.integer);
    case SYMSHAPE_ATTRIBUTE_REALS: return in_brackets(attribute.reals, syntax.real);
    case SYMSHAPE_ATTRIBUTE_TEXTS: return in_brackets(attribute.texts, text_literal);
    default: return "";
  }
}

std::string float_digits(double number) {
  char digits[32];
  const std::string text(digits, std::to_chars(digits, std::end(digits), number).ptr);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string double_quoted(std::string_view text) {
  std::string literal = "\"";
  for (const char c : core::printable(text)) literal += c == '"' ? "\\x22" : std::string(1, c);
  return literal + '"';
}

std::string snake_case(std::string_view text) {
  constexpr size_t kLongest = 64;
  std::string name;
  char previous = ' ';
  const auto is_small = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  for (const char c : text.substr(0, kLongest)) {
    if (is_small(c) || is_capital(c)) {
      const bool continues_word = is_capital(previous) || (is_small(previous) && is_small(c));
      if (!continues_word && !name.empty()) name += '_';
      name += is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
    }
    previous = c;
  }
  return name;
}

}  // namespace symshape::host
