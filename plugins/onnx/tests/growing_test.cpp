#include "symshape/testing.hpp"

namespace symshape::onnx_growing {
namespace {

using testing::OpCase;

TEST(OnnxExpand, BroadcastsBothWays) {
  OpCase("ai.onnx.Expand", {"float32[A, 1, C]", "int64[2] = {B, 1}"}).gives("float32[A, B, C]").needs_nothing();
  OpCase("ai.onnx.Expand", {"float32[A]", "int64[1] = {B}"})
      .gives("float32[broadcast(A, B)]")
      .needs_only("broadcastable(A, B)")
      .cross_check();
  OpCase("ai.onnx.Expand", {"int64[2, 1] = {A, B}", "int64[1] = {2}"}).gives("int64[2, 2] = {A, A, B, B}");
}

TEST(OnnxTile, MultipliesSizes) {
  OpCase("ai.onnx.Tile", {"float32[A, B]", "int64[2] = {2, C - 2}"})
      .gives("float32[2*A, B*(C - 2)]")
      .needs_only("C >= 2")
      .cross_check();
  OpCase("ai.onnx.Tile", {"int64[2] = {A, B}", "int64[1] = {2}"}).gives("int64[4] = {A, B, A, B}");
  OpCase("ai.onnx.Tile", {"float32[A, B]", "int64[1] = {2}"}).fails("one repeat for each axis");
}

TEST(OnnxPad, AddsAndCrops) {
  OpCase("ai.onnx.Pad", {"float32[A, B]", "int64[4] = {1, 0, P, -2}"})
      .gives("float32[A + P + 1, B - 2]")
      .needs_only("B >= 2")
      .cross_check();
  OpCase("ai.onnx.Pad", {"float32[A, B]", "int64[2] = {1, 2}", "none", "int64[1] = {-1}"}).gives("float32[A, B + 3]");
  OpCase("ai.onnx.Pad", "float32[A]").version(10).attr("pads", {1, 2}).gives("float32[A + 3]");
  OpCase("com.microsoft.Pad", {"float32[A]", "int64[1, 2] = {1, 2}"}).gives("float32[A + 3]");
  OpCase("ai.onnx.Pad", {"int64[2] = {A, B}", "int64[2] = {-1, 2}", "int64[] = {7}"}).gives("int64[3] = {B, 7, 7}");
  OpCase("ai.onnx.Pad", {"float32[A, B]", "int64[2] = {1, 2}"}).fails("two pads for each axis");
}

TEST(OnnxPad, CopiesOnlyFromWhatIsThere) {
  OpCase("ai.onnx.Pad", {"float32[A]", "int64[2] = {2, -1}"})
      .attr("mode", "reflect")
      .needs_only("A >= 4")
      .cross_check();
  OpCase("ai.onnx.Pad", {"float32[A]", "int64[2] = {-2, 5}"}).attr("mode", "edge").needs_only("A >= 3");
  OpCase("ai.onnx.Pad", {"float32[A]", "int64[2] = {9, 0}"}).attr("mode", "wrap").dim("A=0..").needs_only("A >= 1");
  OpCase("ai.onnx.Pad", {"float32[A]", "int64[2] = {1, 1}"}).attr("mode", "mirror").fails("mode must be");
}

TEST(OnnxCenterCropPad, TakesTheGivenSizes) {
  OpCase("ai.onnx.CenterCropPad", {"float32[H, W, C]", "int64[2] = {A, 8}"})
      .attr("axes", {-3, 1})
      .gives("float32[A, 8, C]")
      .cross_check();
  OpCase("ai.onnx.CenterCropPad", {"float32[H, W]", "int64[1] = {8}"}).fails("one size for each axis");
}

}  // namespace
}  // namespace symshape::onnx_growing
