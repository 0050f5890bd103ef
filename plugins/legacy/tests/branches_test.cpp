#include "symshape/testing.hpp"

namespace symshape::legacy_branches {
namespace {

using testing::OpCase;

TEST(ConditionalBlock, ChoosesBetweenItsResultAndTheEarlierValue) {
  OpCase("pd_legacy.conditional_block", {"bool[1] = {N - 1}", "float32[M]", "none"})
      .region()
      .value("a", "float32[N]")
      .yields({"a", "a"})
      .gives({"float32[N if N > 1 else M]", "float32[N]"});
}

TEST(ConditionalBlock, NeedsOfItsOpsOnlyWhereItRuns) {
  OpCase("pd_legacy.conditional_block", {"bool[1] = {N - 1}", "none"})
      .region()
      .op("pd_legacy.minus", {"float32[N]", "float32[M]"}, "a")
      .yields("a")
      .needs_only("N == 1 or N == M");
}

}  // namespace
}  // namespace symshape::legacy_branches
