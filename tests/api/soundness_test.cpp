// What is only assumed, or only asked of data, must not pass for a fact about the inputs.
#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

using namespace onnx_writer;

// Runs only if exactly 4 of x's N elements are not 0.
std::string four_nonzero() {
  return input("x", tensor_type({"N"})) + initializer(int64_vector("four", {1, 2, 3, 4})) +
         sample_node("Nonzero", {"x"}, "found") + sample_node("PairUp", {"found", "four"}, "pairs");
}

TEST(Soundness, ALaterConditionOnDataDoesNotShrinkAnEarlierBuffer) {
  const Plan plan(analyse(sample_bytes(four_nonzero() + output("found"))));
  Plan::Scratch scratch(plan);
  const std::vector<int64_t> shape{100};
  const symshape_input request = request_of(shape);
  EXPECT_EQ(plan.run(&request, 1, scratch), SYMSHAPE_VERDICT_UNDECIDED);
  EXPECT_EQ(scratch.buffers[0].shape[0], 100);
}

TEST(Soundness, AConditionOnDataDoesNotHideOneOnTheInputs) {
  const std::string graph = four_nonzero() + sample_node("PairUp", {"x", "four"}, "y");
  const Plan plan(analyse(sample_bytes(graph + output("y"))));
  Plan::Scratch scratch(plan);
  for (const int64_t size : {3, 5}) {
    const symshape_input request{&size, 1, nullptr, 0};
    EXPECT_EQ(plan.run(&request, 1, scratch), SYMSHAPE_VERDICT_INVALID) << size;
  }
}

TEST(Soundness, ASizePastWhatFloat32HoldsSizesNoBuffer) {
  const Plan plan(
      analyse(sample_bytes(input("x", tensor_type({"N"})) + sample_node("Triple", {"x"}, "y") + output("y"))));
  Plan::Scratch scratch(plan);
  int64_t size = (1 << 24) + 3;
  const symshape_input request{&size, 1, nullptr, 0};
  EXPECT_EQ(plan.run(&request, 1, scratch), SYMSHAPE_VERDICT_UNDECIDED);
  EXPECT_EQ(scratch.buffers[0].bytes, -1);
  size = 5;
  EXPECT_EQ(plan.run(&request, 1, scratch), SYMSHAPE_VERDICT_VALID);
  EXPECT_EQ(scratch.buffers[0].bytes, 60);
}

TEST(Soundness, WhatTheCallerStatedIsAmongTheAssumptions) {
  std::string report;
  analyse(halving_bytes(), {{"dim", "N=8"}, {"assume", "C <= 64"}}).report_infer(append_to(report));
  EXPECT_TRUE(contains(report, "as stated: N = 8") && contains(report, "as stated: C <= 64")) << report;
}

TEST(Soundness, WhatARegionYieldsFromADeclaredShapeIsAssumed) {
  const std::string body =
      input("argument") + sample_node("Mystery", {"argument"}, "inner") + output("inner", tensor_type({"2", "6"}));
  const Analysis analysis = analyse(sample_bytes(
      input("x", tensor_type({"N"})) + node("Call", {"x"}, {"y"}, domain("sample") + graph_attribute("body", body)) +
      sample_node("Halve", {"y"}, "z") + output("z")));
  EXPECT_STREQ(analysis.output(0).type->text, "float32[2, 3]");
  EXPECT_TRUE(analysis.output(0).assumed);
}

}  // namespace
}  // namespace symshape::api_tests
