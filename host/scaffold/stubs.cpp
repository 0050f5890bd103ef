#include "host/scaffold/stubs.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include "core/algebra/printer.hpp"

namespace symshape::host {
namespace {

// Longer lists are weights or tables, which a test does not want written out.
constexpr size_t kMostListed = 16;

// In printable ASCII, so that it is as safe inside a // comment as in code.
std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte > '~') {
      literal += {'\\', static_cast<char>('0' + byte / 64), static_cast<char>('0' + byte / 8 % 8),
                  static_cast<char>('0' + byte % 8)};
      continue;
    }
    if (byte == '"' || byte == '\\' || (byte == '?' && literal.back() == '?')) literal += '\\';
    literal += static_cast<char>(byte);
  }
  return literal + '"';
}

std::string integer_literal(int64_t number) { return number == INT64_MIN ? "INT64_MIN" : std::to_string(number); }

std::string real_literal(double number) {
  if (std::isnan(number)) return "NAN";
  if (std::isinf(number)) return number < 0 ? "-INFINITY" : "INFINITY";
  char digits[32];
  const std::string text(digits, std::to_chars(digits, std::end(digits), number).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

template <class Item, class Write>
std::string braced(std::span<Item> items, Write write) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + write(item);
  return "{" + text + "}";
}

struct AttributeSource {
  const char* accessor;
  std::string value{};  // empty if it is left out
};

AttributeSource attribute_source(const core::Attribute& attribute) {
  const auto text_literal = [](symshape_text text) { return string_literal({text.data, text.size}); };
  const auto listed = [&](const auto* first, auto write) {
    return attribute.count > kMostListed ? "" : braced(std::span(first, attribute.count), write);
  };
  switch (attribute.kind) {
    case SYMSHAPE_ATTRIBUTE_INTEGER: return {"integer", integer_literal(*attribute.integers)};
    case SYMSHAPE_ATTRIBUTE_REAL: return {"real", real_literal(*attribute.reals)};
    case SYMSHAPE_ATTRIBUTE_TEXT: return {"text", text_literal(*attribute.texts)};
    case SYMSHAPE_ATTRIBUTE_INTEGERS: return {"integers", listed(attribute.integers, integer_literal)};
    case SYMSHAPE_ATTRIBUTE_REALS: return {"reals", listed(attribute.reals, real_literal)};
    case SYMSHAPE_ATTRIBUTE_TEXTS: return {"texts", listed(attribute.texts, text_literal)};
    default: return {"value"};
  }
}

class StubWriter {
 public:
  explicit StubWriter(const core::Analysis& analysis)
      : analysis_(analysis), graph_(*analysis.graph), print_(analysis.algebra, analysis.symbol_names) {}

  Stubs write() {
    for (const core::MissingRule& missing : analysis_.missing_rules) {
      const std::string_view op = graph_.op_types[missing.type].name;
      // One rule serves every opset, and no rule can be registered under a name with a NUL.
      if (op.find('\0') != std::string_view::npos || !stubs_.ops.insert(op).second) continue;
      const std::string function = function_name(missing.first);
      write_rule(missing.first, function);
      write_test(graph_.nodes[missing.first], function);
      stubs_.registrations += "  registry.add(" + string_literal(op) + ", " + function + ");\n";
    }
    return std::move(stubs_);
  }

 private:
  std::string function_name(core::NodeId node) {
    const std::string name = snake_case("infer " + std::string(core::short_op_name(graph_, node)));
    // No name in snake case has capitals, so a numbered one cannot be another op's.
    const int uses = ++name_uses_[name];
    return uses == 1 ? name : name + "_No" + std::to_string(uses);
  }

  // As the test kit writes it.
  std::string operand_literal(core::ValueId id) {
    if (id == core::kNoValue) return string_literal("none");
    const core::Value& value = *analysis_.values[id];
    std::string text = core::describe(value, print_);
    if (!value.elements.empty() && value.elements.size() <= kMostListed) {
      text += " = " + braced(value.elements, [&](const core::Element& element) {
                if (element.kind == SYMSHAPE_ELEMENT_INTEGER) return print_(element.value);
                const bool is_real = element.kind == SYMSHAPE_ELEMENT_REAL && std::isfinite(element.real);
                return is_real ? real_literal(element.real) : "?";
              });
    }
    return string_literal(text);
  }

  void write_rule(core::NodeId id, const std::string& function) {
    const core::Node& node = graph_.nodes[id];
    std::string& out = stubs_.rules;
    out += "// The model's first " + string_literal(graph_.op_types[node.type].name) + ", #" +
           std::to_string(node.number) + ", has:\n";
    for (size_t i = 0; i < node.operands.size(); ++i) {
      out += "//   op.input(" + std::to_string(i) + "): " + operand_literal(node.operands[i]) + "\n";
    }
    for (const core::Attribute& attribute : node.attributes) {
      const AttributeSource source = attribute_source(attribute);
      out += "//   op.attr(" + string_literal(attribute.name) + ")." + source.accessor + "()" +
             (source.value.empty() ? "" : ": " + source.value) + "\n";
    }
    if (!node.regions.empty()) out += "//   op.region_count(): " + std::to_string(node.regions.size()) + "\n";
    out += "//   op.output_count(): " + std::to_string(node.results.size()) + "\n";
    out += "void " + function + "([[maybe_unused]] Op& op) {\n" +
           "  leave_open();  // Replace this with the op's conditions and outputs.\n}\n\n";
  }

  void write_test(const core::Node& node, const std::string& function) {
    const core::OpType& type = graph_.op_types[node.type];
    std::string& out = stubs_.tests;
    out += "\nTEST(Rules, " + function + ") {\n" +
           "  GTEST_SKIP() << \"Write each result in place of its _, then remove this line.\";\n" + "  OpCase(" +
           string_literal(type.name) + ", " +
           braced(node.operands, [&](core::ValueId id) { return operand_literal(id); }) + ")\n" + "      .version(" +
           integer_literal(type.version) + ")\n";
    for (const core::Attribute& attribute : node.attributes) {
      const std::string value = attribute_source(attribute).value;
      if (!value.empty()) out += "      .attr(" + string_literal(attribute.name) + ", " + value + ")\n";
    }
    out += "      .gives(" + braced(node.results, [](core::ValueId) { return string_literal("_"); }) + ")\n" +
           "      .cross_check();\n}\n";
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  core::Printer print_;
  std::map<std::string, int> name_uses_;
  Stubs stubs_;
};

}  // namespace

Stubs stubs_for(const core::Analysis& analysis) { return StubWriter(analysis).write(); }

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
