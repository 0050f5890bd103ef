// Formulas and conditions. What the printer writes of one must parse too.
#include <array>

#include "core/algebra/parser.hpp"
#include "core/algebra/printer.hpp"
#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace symshape;
  static const std::array<std::string, 4> names = {"a", "b", "c", "d"};
  core::Algebra algebra;
  const core::NameResolver resolve = [&](std::string_view name) {
    return algebra.symbol(static_cast<unsigned char>(name[0] - 'a') % names.size());
  };
  for (const auto parse : {core::parse_formula, core::parse_condition}) {
    core::Expr parsed;
    try {
      parsed = parse(algebra, fuzz::as_text(data, size), resolve);
    } catch (const core::Error& error) {
      fuzz::expect(error.fault() == core::Fault::bad_argument, error.what());
      continue;
    }
    const std::string printed = core::Printer(algebra, names)(parsed);
    // Another spelling of a formula near the parser's limit on size can be past it.
    if (algebra.written_size(parsed) <= core::kMaxFormulaSize) parse(algebra, printed, resolve);
  }
  return 0;
}
