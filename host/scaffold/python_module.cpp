// A module of Python rules, and its tests for pytest.
#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "host/scaffold/starter.hpp"

namespace symshape::host {
namespace {

std::string python_float(double number) {
  return std::isfinite(number) ? float_digits(number) : "float(\"" + float_digits(number) + "\")";
}

// In a str, an escape such as \xe2 is a character and not a byte, so text that needs one is written as bytes.
std::string python_text(std::string_view text) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  if (std::ranges::all_of(text, is_ascii) || core::printable(text) == text) return double_quoted(text);
  std::string bytes;
  for (const char byte : text) {
    const std::string quoted = double_quoted({&byte, 1});
    bytes += quoted.substr(1, quoted.size() - 2);
  }
  return "b\"" + bytes + R"(".decode(errors="replace"))";
}

constexpr LiteralSyntax kPythonSyntax{[](int64_t number) { return std::to_string(number); }, python_float, python_text,
                                      "[]"};

const char* python_type(const core::Attribute& attribute) {
  switch (attribute.kind) {
    case SYMSHAPE_ATTRIBUTE_INTEGER: return "int";
    case SYMSHAPE_ATTRIBUTE_REAL: return "float";
    case SYMSHAPE_ATTRIBUTE_TEXT: return "str";
    case SYMSHAPE_ATTRIBUTE_INTEGERS: return "list[int]";
    case SYMSHAPE_ATTRIBUTE_REALS: return "list[float]";
    case SYMSHAPE_ATTRIBUTE_TEXTS: return "list[str]";
    default: return "Tensor";
  }
}

// It takes any operands and no attribute, so that it refuses nothing until it is written.
std::string python_rule(const UnruledOp& op) {
  std::string out = "\n\n# The model's first such op, #" + std::to_string(op.node->number) + ", has:\n";
  for (size_t i = 0; i < op.operands.size(); ++i) {
    out += "#   operand " + std::to_string(i) + ": " + double_quoted(op.operands[i].type) + "\n";
  }
  for (const core::Attribute& attribute : op.node->attributes) {
    const std::string value = attribute_literal(attribute, kPythonSyntax);
    out += "#   attribute " + double_quoted(attribute.name) + ": " + python_type(attribute) +
           (value.empty() ? "" : " = " + value) + "\n";
  }
  out += "#   results: " + std::to_string(op.node->results.size()) + "\n";
  return out + "@symshape.rule(" + python_text(op.name) + ")\ndef " + op.function +
         "(op: Op, *operands: Tensor | None) -> Tensor:\n" +
         "    op.leave_open()  # Replace this with the op's conditions and results.\n";
}

std::string python_test(const UnruledOp& op) {
  std::string out =
      "\n\n@pytest.mark.skip(reason=\"Write each result in place of its _, then remove this line.\")\ndef test_" +
      op.function + "() -> None:\n    case = OpCase(" + python_text(op.name) + ", [" +
      comma_list(op.operands, [](const UnruledOperand& operand) { return double_quoted(operand.type); }) +
      "], packs=RULES)\n" + "    case.version(" + std::to_string(op.version) + ")\n";
  for (const core::Attribute& attribute : op.node->attributes) {
    const std::string value = attribute_literal(attribute, kPythonSyntax);
    if (!value.empty()) out += "    case.attr(" + python_text(attribute.name) + ", " + value + ")\n";
  }
  return out + "    case.gives(" + comma_list(op.node->results, [](core::ValueId) { return "\"_\""; }) +
         ").cross_check()\n";
}

}  // namespace

Starter python_starter(const PackPlan& plan) {
  std::string rules = R"("""Shape rules for symshape. The manual's python.md shows all that one can do."""

import symshape
from symshape import Op, Tensor


# A working rule to copy. Operands follow `op`, and attributes follow a `*`, as in `*, factor: int`.
@symshape.rule(")" + plan.sample_op +
                      R"(")
def twice(op: Op, x: Tensor) -> Tensor:
    rows, columns = x.with_rank(2)
    return op.tensor([rows, 2 * columns], x.dtype)
)";
  std::string tests = "from pathlib import Path\n\n" + std::string(plan.ops.empty() ? "" : "import pytest\n") +
                      "from symshape.testing import OpCase\n\nRULES = Path(__file__).with_name(" +
                      python_text(plan.file_name) + R"()


def test_twice() -> None:
    case = OpCase(")" +
                      plan.sample_op + R"(", ["float32[N, C]"], packs=RULES)
    case.gives("float32[N, 2*C]").needs_nothing().cross_check()
)";
  for (const UnruledOp& op : plan.ops) {
    rules += python_rule(op);
    tests += python_test(op);
  }
  const std::string test_file = "test_" + plan.name + ".py";
  return {{{plan.file_name, rules}, {test_file, tests}},
          "  pytest " + test_file + "\n  symshape infer MODEL --pack " + as_argument(plan.file_name) + "\n"};
}

}  // namespace symshape::host
