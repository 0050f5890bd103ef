// The types and formulas that pack authors write for the test kit.
#include <stdexcept>

#include "sdk/testing/type.hpp"
#include "tests/fuzz/target.hpp"

// The kit wants it, though no pack is loaded here.
extern "C" const char symshape_pack_under_test[] = "";

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace symshape;
  try {
    testing::Type type = testing::parse_type(fuzz::as_text(data, size));
    testing::to_text(type);
    testing::for_each_formula(type, [](const testing::Formula& formula) {
      testing::evaluate(formula, {{"a", 3}, {"b", 0}, {"c", INT64_MAX}});
    });
  } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): the one way in which it may refuse
  }
  return 0;
}
