#include "symshape/testing.hpp"

namespace symshape::multiary_joining {
namespace {

using testing::OpCase;

TEST(Concat, AddsOneAxisAndMatchesTheRest) {
  OpCase("pd_op.concat", {"(float32[A, B], float32[C, D])", "int32[1] = {-1}"})
      .gives("float32[A, B + D]")
      .needs_only("A == C")
      .cross_check();
  OpCase("pd_op.concat", {"(int64[1] = {A}, int64[0], int64[2] = {-1, B})", "int32[1] = {0}"})
      .gives("int64[3] = {A, -1, B}");
  OpCase("pd_op.concat", {"(float32[0, 2], float32[2, 3])", "int32[1] = {0}"}).fails("sizes must match");
  OpCase("pd_op.concat", {"(float32[A, B], float32[C, D])", "int32[1]"}).gives("float32[?, ?]");
  OpCase("pd_op.concat", {"()", "int32[1] = {0}"}).fails("at least one tensor");
}

TEST(Stack, AddsAnAxis) {
  OpCase("pd_op.stack", "(float32[A, B], float32[C, D])")
      .attr("axis", 1)
      .gives("float32[A, 2, B]")
      .needs_only("A == C and B == D")
      .cross_check();
  OpCase("pd_op.stack", "(int64[] = {A}, int64[] = {-1})").gives("int64[2] = {A, -1}");
  OpCase("pd_op.stack", "(int64[2] = {A, B}, int64[2] = {C, D})").attr("axis", -1).gives("int64[2, 2] = {A, C, B, D}");
}

TEST(BroadcastTensors, GivesEachTheBroadcastOfAll) {
  OpCase("pd_op.broadcast_tensors", "(float32[A, 1, C], float32[B, D], float32[])")
      .gives("(float32[A, B, broadcast(C, D)], float32[A, B, broadcast(C, D)], float32[A, B, broadcast(C, D)])")
      .needs_only("broadcastable(C, D)")
      .cross_check();
  OpCase("pd_op.broadcast_tensors", "(float32[0], float32[1])").gives("(float32[0], float32[0])");
  OpCase("pd_op.broadcast_tensors", "(float32[...], float32[A])").gives("(float32[...], float32[...])");
  OpCase("pd_op.broadcast_tensors", "(float32[2], float32[3])").fails("to broadcast");
}

TEST(Meshgrid, HasAnAxisForEachInput) {
  OpCase("pd_op.meshgrid", "(float32[A], float32[])").gives("(float32[A, 1], float32[A, 1])").cross_check();
  OpCase("pd_op.meshgrid", "(int64[2] = {A, B}, int64[2] = {C, D})")
      .gives("(int64[2, 2] = {A, A, B, B}, int64[2, 2] = {C, D, C, D})");
  OpCase("pd_op.meshgrid", "(float32[A, B])").fails("a scalar or a vector");
}

TEST(Multiplex, HasARowForEachIndex) {
  OpCase("pd_op.multiplex", {"(float32[A, B], float32[C, D])", "int32[N, K]"})
      .gives("float32[N, B]")
      .needs_only("A == C and B == D and K == 1 and N <= A")
      .cross_check();
}

}  // namespace
}  // namespace symshape::multiary_joining
