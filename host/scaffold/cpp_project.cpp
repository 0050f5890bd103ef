// A CMake project of C++ rules and their tests.
#include <cmath>

#include "host/platform/pack_library.hpp"
#include "host/scaffold/starter.hpp"

namespace symshape::host {
namespace {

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
  return float_digits(number);
}

constexpr LiteralSyntax kCppSyntax{integer_literal, real_literal, string_literal, "{}"};

const char* accessor_of(const core::Attribute& attribute) {
  switch (attribute.kind) {
    case SYMSHAPE_ATTRIBUTE_INTEGER: return "integer";
    case SYMSHAPE_ATTRIBUTE_REAL: return "real";
    case SYMSHAPE_ATTRIBUTE_TEXT: return "text";
    case SYMSHAPE_ATTRIBUTE_INTEGERS: return "integers";
    case SYMSHAPE_ATTRIBUTE_REALS: return "reals";
    case SYMSHAPE_ATTRIBUTE_TEXTS: return "texts";
    default: return "value";
  }
}

std::string cpp_rule(const UnruledOp& op) {
  const core::Node& node = *op.node;
  std::string out =
      "// The model's first " + string_literal(op.name) + ", #" + std::to_string(node.number) + ", has:\n";
  for (size_t i = 0; i < op.operands.size(); ++i) {
    out += "//   op.input(" + std::to_string(i) + "): " + string_literal(op.operands[i].type) + "\n";
  }
  for (const core::Attribute& attribute : node.attributes) {
    const std::string value = attribute_literal(attribute, kCppSyntax);
    out += "//   op.attr(" + string_literal(attribute.name) + ")." + accessor_of(attribute) + "()" +
           (value.empty() ? "" : ": " + value) + "\n";
  }
  if (!node.regions.empty()) out += "//   op.region_count(): " + std::to_string(node.regions.size()) + "\n";
  out += "//   op.output_count(): " + std::to_string(node.results.size()) + "\n";
  return out + "void " + op.function + "([[maybe_unused]] Op& op) {\n" +
         "  leave_open();  // Replace this with the op's conditions and outputs.\n}\n\n";
}

std::string cpp_test(const UnruledOp& op) {
  std::string out =
      "\nTEST(Rules, " + op.function + ") {\n" +
      "  GTEST_SKIP() << \"Write each result in place of its _, then remove this line.\";\n" + "  OpCase(" +
      string_literal(op.name) + ", {" +
      comma_list(op.operands, [](const UnruledOperand& operand) { return string_literal(operand.type); }) + "})\n" +
      "      .version(" + integer_literal(op.version) + ")\n";
  for (const core::Attribute& attribute : op.node->attributes) {
    const std::string value = attribute_literal(attribute, kCppSyntax);
    if (!value.empty()) out += "      .attr(" + string_literal(attribute.name) + ", " + value + ")\n";
  }
  return out + "      .gives({" + comma_list(op.node->results, [](core::ValueId) { return string_literal("_"); }) +
         "})\n" + "      .cross_check();\n}\n";
}

struct Stubs {
  std::string rules;
  std::string registrations;
  std::string tests;
};

std::string cmake_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (std::string_view("\\\"$;").find(c) != std::string_view::npos) quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string project_source(const std::string& name) {
  return R"(cmake_minimum_required(VERSION 3.25)
project()" +
         name + R"( LANGUAGES C CXX)

# The hint is the symshape that made this project. -Dsymshape_ROOT=PREFIX chooses another.
find_package(symshape 1 REQUIRED HINTS )" +
         cmake_string((folder_of_library() / "cmake/symshape").native()) + R"()

symshape_add_pack(rules rules.cpp)
set_target_properties(rules PROPERTIES OUTPUT_NAME ")" +
         name + R"(")

enable_testing()
find_package(GTest QUIET)
if(GTest_FOUND)
  find_package(symshape 1 REQUIRED COMPONENTS testing)
  symshape_add_pack_test(rules_test PACK rules SOURCES rules_test.cpp)
else()
  message(WARNING "GoogleTest is not installed, so rules_test.cpp is not built. The pack does not need it.")
endif()
)";
}

std::string rules_source(const std::string& name, const std::string& sample_op, const Stubs& stubs) {
  return R"(// Shape rules. symshape/pack/op.hpp, value.hpp and dim.hpp show all that one can do.
#include <symshape/pack.hpp>

namespace {

using namespace symshape;

// A working rule to copy: [N, C] gives [N, 2*C].
void twice(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  op.set_output(0, {x[0], 2 * x[1]}, op.input(0).dtype());
}

)" + stubs.rules +
         R"(// An ONNX op is named DOMAIN.OpType, and a Paddle custom op custom_op.name.
void add_rules(Registry& registry) {
  registry.add(")" +
         sample_op + "\", twice);\n" + stubs.registrations + R"(}

}  // namespace

SYMSHAPE_DEFINE_PACK(")" +
         name + "\", add_rules);\n";
}

std::string tests_source(const std::string& sample_op, const Stubs& stubs) {
  return R"(// symshape/testing.hpp shows how to write operands and what can be expected.
#include <cmath>
#include <symshape/testing.hpp>

using symshape::testing::OpCase;

TEST(Rules, twice) {
  const char* op = ")" +
         sample_op + R"(";
  OpCase(op, {"float32[N, C]"}).gives("float32[N, 2*C]").needs_nothing().cross_check();
  OpCase(op, {"float32[N]"}).fails("must have rank 2");
}
)" + stubs.tests;
}

}  // namespace

Starter cpp_starter(const PackPlan& plan) {
  Stubs stubs;
  for (const UnruledOp& op : plan.ops) {
    stubs.rules += cpp_rule(op);
    stubs.registrations += "  registry.add(" + string_literal(op.name) + ", " + op.function + ");\n";
    stubs.tests += cpp_test(op);
  }
  return {{{"CMakeLists.txt", project_source(plan.name)},
           {"rules.cpp", rules_source(plan.name, plan.sample_op, stubs)},
           {"rules_test.cpp", tests_source(plan.sample_op, stubs)}},
          "  cmake -B build && cmake --build build && ctest --test-dir build\n"
          "  symshape infer MODEL --pack build\n"};
}

}  // namespace symshape::host
