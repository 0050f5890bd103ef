#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

// Stops the call at each of its chances in turn, and gives how many it had.
int interrupt_everywhere(const std::function<void()>& call) {
  const symshape_interrupt count_down = [](void* left) { return (*static_cast<int*>(left))-- <= 0 ? 1 : 0; };
  for (int chances = 0;; ++chances) {
    int left = chances;
    symshape_set_interrupt(count_down, &left);
    const ::testing::AssertionResult stopped = refuses(call, "interrupted", SYMSHAPE_INTERRUPTED);
    symshape_set_interrupt(nullptr, nullptr);
    EXPECT_EQ(static_cast<bool>(stopped), left < 0) << stopped.message();
    if (!stopped) return chances;
  }
}

TEST(Interrupt, StopsReadingInferenceAndQueriesAndLeavesHandlesUsable) {
  const std::string bytes = halving_bytes(3);
  EXPECT_GE(interrupt_everywhere([&] { Model::from_bytes(bytes); }), 4);

  const Engine engine = sample_engine();
  const Model model = Model::from_bytes(bytes);
  EXPECT_GE(interrupt_everywhere([&] { (void)engine.infer(model); }), 4);

  const Analysis analysis = engine.infer(model, {{"dim", "*=1..20"}});
  std::string report;
  EXPECT_GE(interrupt_everywhere([&] { analysis.report_ranges(append_to(report)); }), 4);
  EXPECT_PRED2(contains, report, "float32[1..20, 1..2]");
}

}  // namespace
}  // namespace symshape::api_tests
