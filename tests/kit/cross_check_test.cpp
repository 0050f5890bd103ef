// cross_check finds each kind of mistake that it promises to.
#include <gtest/gtest-spi.h>

#include "symshape/testing.hpp"

namespace {

using symshape::testing::OpCase;

TEST(CrossCheck, FindsAFormulaThatIsWrongAtSomeSizes) {
  EXPECT_NONFATAL_FAILURE(OpCase("faulty.Squeeze", "float32[N, 1]").gives("float32[N]").cross_check(),
                          "at N=1 it gives float32[]");
}

TEST(CrossCheck, FindsAMissingCondition) {
  EXPECT_NONFATAL_FAILURE(OpCase("faulty.Lax", "float32[N]").cross_check(), "conditions do not foresee");
}

TEST(CrossCheck, FindsANeedlessCondition) {
  EXPECT_NONFATAL_FAILURE(OpCase("faulty.Strict", "float32[N]").cross_check(), "it runs, though it breaks");
}

TEST(CrossCheck, FindsExtremesThatTheElementsContradict) {
  EXPECT_NONFATAL_FAILURE(OpCase("faulty.Overshoots", "float32[N]").gives("int64[N] from 0 to N").cross_check(),
                          "the symbolic answer is int64[N] from 0 to N");
}

TEST(Extremes, ComeAfterTheirOutput) {
  OpCase("faulty.Hasty", {}).fails("gave extremes to output 0 before setting it");
}

TEST(CrossCheck, FindsARuleThatThrowsOnAMalformedOp) {
  EXPECT_NONFATAL_FAILURE(OpCase("faulty.Throws", {}).attr("index", 0).cross_check(), "threw an exception");
}

TEST(CrossCheckDeathTest, PrintsTheOpThatARuleCrashedOn) {
  EXPECT_DEATH(OpCase("faulty.Crashes", {}).attr("stride", 2).cross_check(), "crashed or hung on.*faulty.Crashes");
}

}  // namespace
