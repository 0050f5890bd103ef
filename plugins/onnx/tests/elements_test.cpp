// Elements through the ops that are seldom applied to shapes.
#include "symshape/testing.hpp"

namespace symshape::onnx_elements_test {
namespace {

using testing::GraphCase;
using testing::OpCase;

TEST(OnnxElements, AreMarked) {
  OpCase("ai.onnx.OneHot", {"int64[2] = {1, -1}", "int64[] = {3}", "int64[2] = {1, N}"})
      .gives("int64[2, 3] = {1, N, 1, 1, 1, N}")
      .cross_check();
  OpCase("ai.onnx.OneHot", {"int64[1] = {I}", "int64[] = {2}", "int64[2] = {0, N}"})
      .attr("axis", 0)
      .gives("int64[2, 1] = {0, N if I == 1 else 0}");
  OpCase("ai.onnx.Trilu", "int64[2, 2] = {A, B, C, D}").gives("int64[2, 2] = {A, B, 0, D}");
  OpCase("ai.onnx.IsNaN", "float32[2] = {0.5, 3}").gives("bool[2] = {0}");
}

TEST(OnnxElements, AreOrdered) {
  OpCase("ai.onnx.TopK", {"int64[3] = {H, W, 3}", "int64[1] = {1}"})
      .gives({"int64[1] = {max(H, W, 3)}", "int64[1] = {0 if H >= max(W, 3) else 1 if W >= 3 else 2}"})
      .cross_check()
      .attr("sorted", 0)
      .gives({"int64[1] = {?}", "_"});
  OpCase("ai.onnx.ArgMin", "int64[2] = {H, W}")
      .attr("keepdims", 0)
      .gives("int64[] = {0 if H <= W else 1}")
      .attr("select_last_index", 1)
      .gives("int64[] = {0 if H < W else 1}");
}

TEST(OnnxElements, AreMultipliedAndPadded) {
  OpCase("ai.onnx.MatMul", {"int64[2] = {H, W}", "int64[2, 2] = {1, 2, 0, 3}"})
      .gives("int64[2] = {H, 2*H + 3*W}")
      .cross_check();
  OpCase pad("ai.onnx.Pad", {"int64[3] = {A, B, C}", "int64[2] = {2, 1}"});
  pad.attr("mode", "edge").gives("int64[6] = {A, A, A, B, C, C}");
  pad.attr("mode", "reflect").gives("int64[6] = {C, B, A, B, C, B}");
  pad.attr("mode", "wrap").gives("int64[6] = {B, C, A, B, C, A}");
}

TEST(OnnxElements, PassThroughSequences) {
  GraphCase()
      .op("ai.onnx.SplitToSequence", "int64[2] = {H, W}", "sizes")
      .attr("keepdims", 0)
      .op("ai.onnx.SequenceInsert", {"sizes", "int64[] = {3}", "int64[] = {0}"}, "more")
      .op("ai.onnx.ConcatFromSequence", "more")
      .attr("axis", 0)
      .attr("new_axis", 1)
      .gives("int64[3] = {3, H, W}");
}

TEST(OnnxElements, ArePickedFromALongRange) {
  GraphCase()
      .op("ai.onnx.Range", {"int64[] = {P}", "int64[] = {P + S}", "int64[] = {1}"}, "positions")
      .op("ai.onnx.Slice", {"positions", "int64[1] = {-1}", "int64[1] = {S}"})
      .gives("int64[1] = {P + S - 1}");
}

}  // namespace
}  // namespace symshape::onnx_elements_test
