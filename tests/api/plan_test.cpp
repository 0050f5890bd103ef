#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

using namespace onnx_writer;

symshape_verdict run_at(const Plan& plan, const std::vector<int64_t>& shape, Plan::Scratch& scratch) {
  const symshape_input request = request_of(shape);
  return plan.run(&request, 1, scratch);
}

TEST(Plan, OutlivesItsAnalysisAndSizesTheOutputs) {
  const Plan plan(analyse(halving_bytes()));
  Plan::Scratch scratch(plan);
  ASSERT_EQ(run_at(plan, {3, 10}, scratch), SYMSHAPE_VERDICT_VALID);
  ASSERT_EQ(scratch.buffers.size(), 2U);

  const symshape_buffer& y = scratch.buffers[0];
  EXPECT_EQ(Numbers(y.shape, y.shape + y.rank), (Numbers{3, 5}));
  EXPECT_EQ(y.dtype, SYMSHAPE_FLOAT32);
  EXPECT_EQ(y.bytes, 60);
  EXPECT_TRUE(y.exact);
  const symshape_buffer& found = scratch.buffers[1];
  EXPECT_EQ(Numbers(found.shape, found.shape + found.rank), Numbers{15});
  EXPECT_EQ(found.bytes, 120);
  EXPECT_FALSE(found.exact);
}

TEST(Plan, LeavesTheBuffersAloneForAnInvalidOrMalformedRequest) {
  const Plan plan(analyse(halving_bytes(2)), {"t1"});
  Plan::Scratch scratch(plan);
  ASSERT_EQ(run_at(plan, {3, 8}, scratch), SYMSHAPE_VERDICT_VALID);
  EXPECT_EQ(run_at(plan, {5, 10}, scratch), SYMSHAPE_VERDICT_INVALID);
  EXPECT_EQ(run_at(plan, {8}, scratch), SYMSHAPE_VERDICT_INVALID);
  EXPECT_TRUE(refuses([&] { run_at(plan, {-1, 4}, scratch); }, "negative"));
  EXPECT_TRUE(refuses([&] { run_at(plan, {INT64_MAX, 4}, scratch); }, "64 bits"));
  EXPECT_TRUE(refuses([&] { plan.run(nullptr, 0, scratch); }, "one entry for each"));
  EXPECT_EQ(scratch.buffers[0].bytes, 48);
  EXPECT_EQ(Numbers(scratch.buffers[0].shape, scratch.buffers[0].shape + 2), (Numbers{3, 4}));
}

TEST(Plan, ReadsTheContentsThatSizesDependOn) {
  const Plan plan(analyse(sample_bytes(input("sizes", tensor_type({"2"}, SYMSHAPE_INT64)) +
                                       sample_node("Zeros", {"sizes"}, "y") + output("y"))));
  ASSERT_TRUE(plan.info().reads_elements[0]);
  Plan::Scratch scratch(plan);
  const int64_t shape[] = {2};
  const int64_t elements[] = {6, 7};
  symshape_input request{shape, 1, elements, 2};
  ASSERT_EQ(plan.run(&request, 1, scratch), SYMSHAPE_VERDICT_VALID);
  EXPECT_EQ(scratch.buffers[0].bytes, 6 * 7 * 4);

  request.element_count = 1;
  EXPECT_TRUE(refuses([&] { plan.run(&request, 1, scratch); }, "contents"));
  request.element_count = 0;
  EXPECT_EQ(plan.run(&request, 1, scratch), SYMSHAPE_VERDICT_UNDECIDED);
  EXPECT_FALSE(scratch.buffers[0].exact);
}

TEST(Plan, NeverSizesABufferFromAnAssumedShape) {
  const Plan plan(analyse(sample_bytes(sample_node("Mystery", {}, "y") + output("y", tensor_type({"2"})))));
  Plan::Scratch scratch(plan);
  EXPECT_EQ(plan.run(nullptr, 0, scratch), SYMSHAPE_VERDICT_UNDECIDED);
  EXPECT_EQ(scratch.buffers[0].rank, SYMSHAPE_UNKNOWN_RANK);
  EXPECT_EQ(scratch.buffers[0].bytes, -1);
}

TEST(Plan, JudgesASizeOfZeroUnlessARangeRulesItOut) {
  const std::vector<int64_t> shape{0, 4};
  const symshape_input request = request_of(shape);
  const Plan plan(analyse(halving_bytes()));
  Plan::Scratch scratch(plan);
  EXPECT_EQ(plan.run(&request, 1, scratch), SYMSHAPE_VERDICT_VALID);
  EXPECT_EQ(scratch.buffers[0].bytes, 0);

  const Plan narrowed(analyse(halving_bytes(), {{"dim", "N=1.."}}));
  Plan::Scratch other(narrowed);
  EXPECT_EQ(narrowed.run(&request, 1, other), SYMSHAPE_VERDICT_INVALID);
}

TEST(Plan, RefusesAnUnknownValue) {
  EXPECT_EQ(Plan(analyse(halving_bytes()), {}).info().value_count, 0U);
  EXPECT_TRUE(refuses([] { Plan(analyse(halving_bytes()), {"z"}); }, "'z'"));
}

}  // namespace
}  // namespace symshape::api_tests
