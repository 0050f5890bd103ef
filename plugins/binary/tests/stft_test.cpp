#include "symshape/testing.hpp"

namespace symshape::binary_stft {
namespace {

using testing::OpCase;

TEST(Stft, GivesBinsByFrames) {
  OpCase stft("pd_op.stft", {"float32[B, T]", "float32[W]"});
  stft.attr("n_fft", 8).attr("hop_length", 2).attr("onesided", 1);
  stft.gives("complex64[B, 5, T // 2 - 3]").needs_only("T >= 8 and W == 8").cross_check();
  stft.attr("onesided", 0).gives("complex64[B, 8, T // 2 - 3]");
}

}  // namespace
}  // namespace symshape::binary_stft
