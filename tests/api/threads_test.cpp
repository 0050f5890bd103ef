// These mean most under sanitizers. SYMSHAPE_TEST_ROUNDS sets how long they run.
#include <cstdlib>
#include <thread>

#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

int rounds() {
  const char* chosen = std::getenv("SYMSHAPE_TEST_ROUNDS");
  return chosen == nullptr ? 50 : std::stoi(chosen);
}

void on_eight_threads(const std::function<void(int)>& work) {
  std::jthread threads[8];
  for (int i = 0; i < 8; ++i) threads[i] = std::jthread(work, i + 1);
}

TEST(Threads, ShareOnePlan) {
  const Plan plan(analyse(halving_bytes()));
  on_eight_threads([&](int thread) {
    Plan::Scratch scratch(plan);
    for (int64_t width = 1; width <= int64_t{20} * rounds(); ++width) {
      const int64_t shape[] = {thread, width};
      const symshape_input request{shape, 2, nullptr, 0};
      ASSERT_EQ(plan.run(&request, 1, scratch), width % 2 == 0 ? SYMSHAPE_VERDICT_VALID : SYMSHAPE_VERDICT_INVALID);
      ASSERT_EQ(scratch.buffers[0].bytes, thread * (width / 2) * 4);
    }
  });
}

TEST(Threads, InferDifferentModelsOnOneEngine) {
  Engine engine = sample_engine();
  on_eight_threads([&](int thread) {
    const Model model = Model::from_bytes(halving_bytes(thread));
    for (int round = 0; round < rounds(); ++round) {
      ASSERT_EQ(engine.infer(model).output(0).type->dims[1], "C // " + std::to_string(1 << thread));
      engine.add_pack(symshape_pack_descriptor);
    }
  });
}

TEST(Threads, QueryOneAnalysisAndKeepTheirOwnErrors) {
  const Analysis analysis = analyse(halving_bytes(8));
  on_eight_threads([&](int thread) {
    const std::string name = "absent" + std::to_string(thread);
    EXPECT_TRUE(refuses([&] { (void)analysis.find_value(name); }, name));
    EXPECT_STREQ(analysis.find_value("t3").type->text, "float32[N, C // 8]");
    EXPECT_STREQ(analysis.condition(0).holds, "C % 256 == 0");
    std::string text;
    analysis.report_infer(append_to(text), {{"format", "json"}});
    analysis.report_ranges(append_to(text));
    analysis.report_explain("y", append_to(text));
    EXPECT_EQ(analysis.report_check({request_of({1, thread})}, append_to(text)), SYMSHAPE_VERDICT_INVALID);
    EXPECT_TRUE(contains(symshape_last_error(), name));
  });
}

TEST(Rounds, LoadInferAndFree) {
  const std::string bytes = halving_bytes(2);
  for (int round = 0; round < rounds(); ++round) {
    const Analysis analysis = analyse(bytes);
    ASSERT_STREQ(analysis.output(0).type->text, "float32[N, C // 4]");
    ASSERT_EQ(Plan(analysis).info().value_count, 2U);
    ASSERT_TRUE(refuses([&] { analyse(bytes, {{"dim", "C=6"}}); }, "even", SYMSHAPE_CANNOT_RUN));
    ASSERT_TRUE(refuses([&] { analyse(bytes.substr(0, 40)); }, "cannot read", SYMSHAPE_BAD_MODEL));
  }
}

}  // namespace
}  // namespace symshape::api_tests
