#include "symshape/testing.hpp"

namespace symshape::legacy_adapters {
namespace {

using testing::OpCase;

TEST(Align, PutsTheLowerRankAtTheAxis) {
  OpCase("pd_legacy.align", {"float32[N, C, H, W]", "float32[D]"})
      .attr("axis", 1)
      .gives({"float32[N, C, H, W]", "float32[D, 1, 1]"})
      .needs_nothing()
      .cross_check();
  OpCase("pd_legacy.align", {"int64[2] = {N, 3}", "int64[A, B]"}).attr("axis", 0).gives({"int64[2, 1] = {N, 3}", "_"});
  OpCase("pd_legacy.align", {"float32[A, B, C]", "float32[D, E]"})
      .attr("axis", 2)
      .gives({"_", "float32[D]"})
      .needs_only("E == 1");
  OpCase("pd_legacy.align", {"float32[A, B]", "float32[C, D]"})
      .attr("axis", 1)
      .outputs(2)
      .needs_only("A == C and B == D");
  OpCase("pd_legacy.align", {"float32[A, B]", "float32[C]"}).attr("axis", 2).outputs(2).fails("axis must be");
}

TEST(AtLeastVector, WidensOnlyAScalar) {
  OpCase("pd_legacy.at_least_vector", {"int32[] = {N}"}).attr("paddle_before_3", 1).gives("int32[1] = {N}");
  OpCase("pd_legacy.at_least_vector", {"float32[N, 2]"}).attr("paddle_before_3", 1).gives("float32[N, 2]");
}

TEST(Unwritten, IsInDoubt) { OpCase("pd_legacy.unwritten", {}).gives("unknown").in_doubt(true); }

}  // namespace
}  // namespace symshape::legacy_adapters
