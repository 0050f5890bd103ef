// A module of Python rules, and its tests for pytest.
#include <cmath>

#include "host/scaffold/starter.hpp"

namespace symshape::host {
namespace {

std::string python_float(double number) {
  return std::isfinite(number) ? float_digits(number) : "float(\"" + float_digits(number) + "\")";
}

constexpr LiteralSyntax kPythonSyntax{[](int64_t number) { return std::to_string(number); }, python_float,
                                      double_quoted, "[]"};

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
  return out + "@symshape.rule(" + double_quoted(op.name) + ")\ndef " + op.function +
         "(op: Op, *operands: Tensor | None) -> Tensor:\n" +
         "    op.leave_open()  # Replace this with the op's conditions and results.\n";
}

std::string python_test(const UnruledOp& op) {
  std::string out =
      "\n\n@pytest.mark.skip(reason=\"Write each result in place of its _, then remove this line.\")\ndef test_" +
      op.function + "() -> None:\n    case = OpCase(" + double_quoted(op.name) + ", [" +
      comma_list(op.operands, [](const UnruledOperand& operand) { return double_quoted(operand.type); }) +
      "], packs=RULES)\n" + "    case.version(" + std::to_string(op.version) + ")\n";
  for (const core::Attribute& attribute : op.node->attributes) {
    const std::string value = attribute_literal(attribute, kPythonSyntax);
    if (!value.empty()) out += "    case.attr(" + double_quoted(attribute.name) + ", " + value + ")\n";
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
                      double_quoted(plan.file_name) + R"()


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
          "  pytest " + test_file + "\n  symshape infer MODEL --pack " + shell_word(plan.file_name) + "\n"};
}

}  // namespace symshape::host
