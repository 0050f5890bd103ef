#include "symshape/testing.hpp"

namespace symshape::unary_spectral {
namespace {

using testing::OpCase;

TEST(Fft, KeepsAComplexShape) {
  OpCase fft("pd_op.fft_c2c", {"complex64[M, N]"});
  fft.attr("axes", {0, 1}).gives("complex64[M, N]").needs_nothing();
  fft.attr("axes", {2}).fails("out of range");
}

TEST(Fft, HalvesTheLastOfItsAxes) {
  OpCase fft("pd_op.fft_r2c", {"float64[M, N]"});
  fft.attr("axes", {1, 0}).attr("onesided", 1).gives("complex128[M // 2 + 1, N]").cross_check();
  fft.attr("onesided", 0).gives("complex128[M, N]");
}

TEST(Fft, RestoresARealSignal) {
  OpCase fft("pd_op.fft_c2r", {"complex64[M, N]"});
  fft.attr("axes", {1}).gives("float32[M, 2 * N - 2]").cross_check();
  fft.attr("last_dim_size", 7).gives("float32[M, 7]");
}

TEST(Frame, CutsTheFirstOrLastAxis) {
  OpCase frame("pd_op.frame", {"float32[M, N]"});
  frame.attr("frame_length", 5).attr("hop_length", 2);
  frame.attr("axis", -1).gives("float32[M, 5, (N - 3) // 2]").needs_only("N >= 5").cross_check();
  frame.attr("axis", 0).gives("float32[(M - 3) // 2, 5, N]").needs_only("M >= 5");
  frame.attr("axis", 1).fails("0 or -1");
  frame.attr("axis", 0).attr("hop_length", 0).fails("must be positive");
}

TEST(OverlapAdd, JoinsFrames) {
  OpCase join("pd_op.overlap_add", {"float32[A, B, C]"});
  join.attr("hop_length", 3);
  join.attr("axis", -1).gives("float32[A, 3 * (C - 1) + B]").needs_only("B >= 3").cross_check();
  join.attr("axis", 0).gives("float32[3 * (A - 1) + B, C]").needs_only("B >= 3");
}

}  // namespace
}  // namespace symshape::unary_spectral
