#include "symshape/testing.hpp"

namespace symshape::onnx_slicing {
namespace {

using testing::OpCase;

OpCase onnx_slice(const char* input, const std::string& start, const std::string& end, const std::string& step = "1") {
  const auto one = [](const std::string& entry) { return "int64[1] = {" + entry + "}"; };
  return OpCase("ai.onnx.Slice", {input, one(start), one(end), one("-1"), one(step)});
}

TEST(OnnxSlice, ClampsItsBounds) {
  struct Row {
    const char *start, *end, *step, *length;
  };
  for (const Row& row : {
           Row{"0", "9223372036854775807", "1", "S"},
           Row{"0", "-1", "1", "S - 1"},
           Row{"-3", "2147483647", "1", "min(S, 3)"},
           Row{"1", "6", "1", "min(S - 1, 5)"},
           Row{"-4", "2", "1", "max(min(S, 2) - max(S - 4, 0), 0)"},
           Row{"1", "2147483647", "2", "S // 2"},
           Row{"0", "T", "1", "min(S, T)"},
           Row{"-T", "2147483647", "1", "min(S, T)"},
           Row{"0", "T - 3", "1", "max(S + T - 3, 0) if T < 3 else min(S, T - 3)"},
           Row{"-1", "-9223372036854775807", "-1", "S"},
           Row{"2", "9223372036854775807", "-1", "min(S, 3)"},
           Row{"-9", "-2147483648", "-1", "max(S - 8, 1)"},
           Row{"0", "9223372036854775807", "9223372036854775807", "1"},
           Row{"0", "2147483647", "T", "(S + T - 1) // T"},
       }) {
    SCOPED_TRACE(row.length);
    onnx_slice("float32[N, S]", row.start, row.end, row.step)
        .gives("float32[N, " + std::string(row.length) + "]")
        .needs_nothing()
        .cross_check();
  }
}

TEST(OnnxSlice, BoundsWhatDependsOnData) {
  onnx_slice("float32[S]", "?", "?").gives("float32[k]").bounds("k", "0", "S");
  OpCase("ai.onnx.Slice", {"float32[A, B]", "int64[1] = {0}", "int64[1] = {1}", "int64[1]"}).gives("float32[?, ?]");
  onnx_slice("float32[S]", "0", "1", "?").gives("float32[k]").bounds("k", "0", "S");
}

TEST(OnnxSlice, MovesElements) {
  onnx_slice("int64[4] = {N, 3, H, W}", "-2", "2147483647").gives("int64[2] = {H, W}");
  onnx_slice("int64[4] = {N, 3, H, W}", "-1", "-9", "-2").gives("int64[2] = {W, 3}");
  OpCase("ai.onnx.Slice", "int64[3] = {A, B, C}")
      .version(9)
      .attr("starts", {1})
      .attr("ends", {2})
      .gives("int64[1] = {B}");
}

TEST(OnnxSlice, RejectsBadArguments) {
  onnx_slice("float32[S]", "0", "1", "0").fails("must not be 0");
  onnx_slice("float32[]", "0", "1").fails("rank at least 1");
  OpCase("ai.onnx.Slice", {"float32[A, B]", "int64[2] = {0}", "int64[1] = {1}"}).fails("one length");
}

TEST(OnnxConcat, AddsOneAxisAndMatchesTheRest) {
  OpCase("ai.onnx.Concat", {"float32[5, A]", "float32[N, B]"})
      .attr("axis", 0)
      .gives("float32[N + 5, A]")
      .needs_only("A == B")
      .cross_check();
  OpCase("ai.onnx.Concat", {"int64[2, 1] = {A, B}", "int64[2, 2] = {1, 2, 3, 4}"})
      .attr("axis", -1)
      .gives("int64[2, 3] = {A, 1, 2, B, 3, 4}");
  OpCase("ai.onnx.Concat", {"float32[...]", "float32[N, 3]"}).attr("axis", 0).gives("float32[_, 3]");
  OpCase("ai.onnx.Concat", {"float32[A]", "float32[N, 3]"}).attr("axis", 0).fails("must have rank 1");
}

TEST(OnnxConcat, IgnoresTheSizesOfAnEmptyInput) {
  OpCase("ai.onnx.Concat", {"float32[A, P]", "float32[B, S]"})
      .attr("axis", 1)
      .dim("P=0..")
      .gives("float32[B, P + S]")
      .needs_only("P == 0 or A == B")
      .cross_check();
}

TEST(OnnxSplit, CutsByEachVersionsRule) {
  OpCase("ai.onnx.Split", {"float32[S, 2]", "int64[2] = {A, 3}"})
      .gives({"float32[A, 2]", "float32[3, 2]"})
      .needs_only("S == A + 3")
      .cross_check();
  OpCase("ai.onnx.Split", "int64[3] = {A, B, C}")
      .version(11)
      .attr("split", {2, 1})
      .gives({"int64[2] = {A, B}", "int64[1] = {C}"});
  OpCase("ai.onnx.Split", "float32[S]")
      .version(13)
      .gives({"float32[S // 2]", "float32[S // 2]"})
      .needs_only("S % 2 == 0");
  OpCase("ai.onnx.Split", "float32[S]")
      .attr("num_outputs", 3)
      .gives({"float32[(S + 2) // 3]", "_", "float32[S - 2*((S + 2) // 3)]"})
      .needs_only("S != 1");
  OpCase("ai.onnx.Split", "float32[S]").attr("num_outputs", 3).outputs(2).fails("number of outputs");
  OpCase("ai.onnx.Split", {"float32[S]", "int64[2] = {1, 1}"}).outputs(3).fails("one size for each output");
}

TEST(OnnxUnfoldTensor, AddsAWindowAxis) {
  OpCase("com.microsoft.UnfoldTensor", "float32[S, C]")
      .attr("dim", 0)
      .attr("size", 3)
      .attr("step", 2)
      .gives("float32[(S - 1) // 2, C, 3]")
      .needs_only("S >= 3")
      .cross_check();
}

}  // namespace
}  // namespace symshape::onnx_slicing
