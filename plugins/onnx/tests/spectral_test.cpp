#include "symshape/testing.hpp"

namespace symshape::onnx_spectral {
namespace {

using testing::OpCase;

TEST(Dft, MovedItsAxisToAnOperandInOpset20) {
  OpCase dft("ai.onnx.DFT", {"float32[B, M, N, P]"});
  dft.attr("onesided", 1).version(17).gives("float32[B, M // 2 + 1, N, 2]").needs_only("P <= 2").cross_check();
  dft.version(20).gives("float32[B, M, N // 2 + 1, 2]");
  OpCase("ai.onnx.DFT", {"float32[M, N, 1]", "int64[] = {L}", "int64[] = {0}"}).gives("float32[L, N, 2]");
  OpCase("ai.onnx.DFT", {"float32[M, N, 1]", "int64[] = {4}", "int64[]"}).gives("float32[?, ?, 2]");
  OpCase("ai.onnx.DFT", {"float32[M, N, 1]", "none", "int64[]"}).gives("float32[M, N, 2]");
  OpCase("ai.onnx.DFT", {"float32[M, N, 1]", "none", "int64[] = {-1}"}).fails("must not be the last");
  OpCase("ai.onnx.DFT", {"float32[M, N, 1]", "int64[] = {0}"}).fails("must be positive");
}

TEST(Dft, RestoresARealSignalFromHalfASpectrum) {
  OpCase("ai.onnx.DFT", {"float32[B, N, P]"})
      .attr("onesided", 1)
      .attr("inverse", 1)
      .gives("float32[B, 2 * N - 2, 1]")
      .needs_only("P == 2");
}

TEST(Stft, TakesItsFrameLengthFromEitherOperand) {
  OpCase("ai.onnx.STFT", {"float32[B, T, P]", "int64[] = {3}", "float32[W]", "int64[] = {8}"})
      .gives("float32[B, (T - 5) // 3, 5, 2]")
      .needs_only("T >= 8 and W == 8 and P <= 2")
      .cross_check();
  OpCase("ai.onnx.STFT", {"float32[B, T]", "int64[] = {1}", "float32[W]"})
      .attr("onesided", 0)
      .gives("float32[B, T - W + 1, W, 2]");
  OpCase("ai.onnx.STFT", {"float32[B, T, 1]", "int64[] = {2}"}).gives("float32[B, 1, T // 2 + 1, 2]");
  OpCase("ai.onnx.STFT", {"float32[B, T, 1]", "int64[] = {0}", "float32[4]"}).fails("must be positive");
  OpCase("ai.onnx.STFT", {"float32[B, T, 1]", "int64[] = {1}", "float32[0]"}).fails("must not be empty");
  OpCase("ai.onnx.STFT", {"float32[T]", "int64[] = {1}", "float32[4]"}).fails("rank 2 or 3");
}

TEST(MelWeightMatrix, MapsFrequencyBinsToMelBins) {
  OpCase("ai.onnx.MelWeightMatrix", {"int64[] = {M}", "int64[] = {N}", "int64[]", "float32[]", "float32[]"})
      .attr("output_datatype", 11)
      .gives("float64[N // 2 + 1, M]");
}

}  // namespace
}  // namespace symshape::onnx_spectral
