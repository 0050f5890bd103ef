// The C API's tests of rules, which are the test kit's.
#include <mutex>
#include <stdexcept>

#include "core/base/text.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/option_list.hpp"
#include "host/engine/pack_loader.hpp"
#include "host/rule_files/rule_file.hpp"
#include "host/rule_files/test_lines.hpp"
#include "sdk/testing/op_test.hpp"
#include "sdk/testing/source_pack.hpp"

using namespace symshape;
using api::non_null;
namespace kit = symshape::testing;

namespace {

void add_source_pack(symshape_engine& engine) {
  const std::unique_lock lock(engine.rules_mutex);
  engine.rules.add_pack(kit::source_pack(), "");
}

kit::OpTest op_test_from(const char* op, const api::OptionList& given) {
  kit::OpTest test{.op = op,
                   .operands = given.values("operand"),
                   .attributes = given.values("attr"),
                   .outputs = given.value("outputs"),
                   .version = given.value("version"),
                   .dims = given.values("dim"),
                   .assumes = given.values("assume"),
                   .gives = given.values("gives"),
                   .bounds = given.values("bounds"),
                   .needs = given.values("needs"),
                   .needs_only = given.values("needs-only"),
                   .fails = given.values("fails"),
                   .cross_check = given.flag("cross-check")};
  if (given.value("in-doubt")) test.in_doubt = given.choice("in-doubt", {"True", "False"}) == "True";
  return test;
}

// The kit's faults have several lines, and quote the test's own text.
std::string printable_lines(std::string_view text, std::string_view indent) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.append(indent).append(core::printable(line)).push_back('\n');
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

std::string fault_of(const kit::OpTest& test, const symshape_engine& engine) try {
  return kit::check_op(test, &engine);
} catch (const std::invalid_argument& error) {
  return error.what();
}

// Gives how many fail.
size_t run_tests(const host::rule_files::Source& source, const symshape_engine& engine, host::Output& out) {
  size_t passed = 0, failed = 0;
  for (const host::rule_files::Statement& statement : source.statements()) {
    host::rule_files::Cursor cursor(source, statement);
    if (!starts_test(cursor)) continue;
    const std::string fault = fault_of(parse_test(cursor), engine);
    core::stop_if_asked();
    ++(fault.empty() ? passed : failed);
    if (!fault.empty())
      out << source.describe(statement, statement.begin, "the test fails\n") << printable_lines(fault, "  ");
  }
  if (passed + failed == 0) {
    api::refuse_argument(core::in_quotes(source.location()) +
                         " has no test; add a line such as: test com.example.MyOp(float32[N, 3]) -> float32[N, 3]");
  }
  out << std::to_string(passed) << " passed, " << std::to_string(failed) << " failed\n";
  return failed;
}

}  // namespace

symshape_status symshape_test_op(symshape_engine* engine, const char* op, const symshape_setting* settings,
                                 size_t setting_count, symshape_writer writer, void* context) {
  return api::written(writer, context, [&](host::Output& out) {
    const api::OptionList given(api::array(settings, setting_count, "settings"),
                                {"operand", "attr", "outputs", "version", "dim", "assume", "gives", "bounds", "needs",
                                 "needs-only", "fails", "in-doubt", "cross-check"});
    add_source_pack(*non_null(engine, "engine"));
    try {
      out << printable_lines(kit::check_op(op_test_from(non_null(op, "op"), given), engine), "");
    } catch (const std::invalid_argument& error) {
      api::refuse_argument(core::printable(error.what()));
    }
  });
}

symshape_status symshape_test_rule_file(symshape_engine* engine, const char* path, symshape_writer writer,
                                        void* context, size_t* failures) {
  return api::written(writer, context, [&](host::Output& out) {
    non_null(failures, "failures");
    if (!host::is_rule_file(non_null(path, "path"))) {
      api::refuse_argument(core::in_quotes(path) + " is not a rule file, whose name ends in .rules");
    }
    add_source_pack(*non_null(engine, "engine"));
    std::unique_lock lock(engine->rules_mutex);
    host::load_packs(path, engine->rules);
    lock.unlock();
    *failures = run_tests({host::read_rule_file(path), path}, *engine, out);
  });
}
