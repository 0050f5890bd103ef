#include "host/scaffold/new_pack.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "host/platform/pack_library.hpp"
#include "host/scaffold/stubs.hpp"

namespace symshape::host {
namespace {

struct ProjectFile {
  const char* name;
  std::string text;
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
find_package(symshape 1 REQUIRED COMPONENTS testing HINTS )" +
         cmake_string((folder_of_library() / "cmake/symshape").native()) + R"()

symshape_add_pack(rules rules.cpp)
set_target_properties(rules PROPERTIES OUTPUT_NAME ")" +
         name + R"(")

enable_testing()
symshape_add_pack_test(rules_test PACK rules SOURCES rules_test.cpp)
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

// Mode x fails on anything that is there already, a dangling link too.
void create_file(const std::filesystem::path& path, std::string_view text, std::vector<std::filesystem::path>& made) {
  if (std::FILE* file = std::fopen(path.c_str(), "wxe")) {
    made.push_back(path);
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) == 0 && written) return;
  }
  throw std::filesystem::filesystem_error("", path, {errno, std::generic_category()});
}

}  // namespace

void new_pack(const std::string& folder, const core::Analysis* analysis) {
  std::vector<std::filesystem::path> made;
  try {
    if (std::filesystem::create_directories(folder)) made.emplace_back(folder);
    std::string name = snake_case(std::filesystem::canonical(folder).filename().native());
    if (name.empty()) name = "pack";

    const Stubs stubs = analysis == nullptr ? Stubs() : stubs_for(*analysis);
    // The sample must claim no op of the model's, nor another new pack's sample.
    std::string sample_op = "sample." + name + ".Twice";
    while (stubs.ops.contains(sample_op)) sample_op += '_';

    for (const ProjectFile& file : {ProjectFile{"CMakeLists.txt", project_source(name)},
                                    ProjectFile{"rules.cpp", rules_source(name, sample_op, stubs)},
                                    ProjectFile{"rules_test.cpp", tests_source(sample_op, stubs)}}) {
      create_file(std::filesystem::path(folder) / file.name, file.text, made);
    }
  } catch (const std::filesystem::filesystem_error& error) {
    std::error_code ignored;
    for (; !made.empty(); made.pop_back()) std::filesystem::remove(made.back(), ignored);
    throw core::Error(core::Fault::io,
                      "cannot create " + core::in_quotes(error.path1().native()) + ": " + error.code().message());
  }
}

}  // namespace symshape::host
