#include "symshape/testing.hpp"

namespace symshape::onnx_control_flow_test {
namespace {

using testing::GraphCase;
using testing::OpCase;

TEST(OnnxIf, FindsItsBranchesByName) {
  GraphCase()
      .op("ai.onnx.Greater", {"int64[1] = {N}", "int64[] = {3}"}, "long")
      .op("ai.onnx.If", "long")
      .region("else_branch")
      .yields("float32[B]")
      .region("then_branch")
      .yields("float32[A]")
      .gives("float32[A if N > 3 else B]");
}

// Appends x to the carried rows and to a scan output. It goes on while `again`, which may compare `i` with N.
GraphCase appending(const char* count, const char* condition, const char* again = "going") {
  return GraphCase()
      .value("x", "float32[B, 4]")
      .op("ai.onnx.Loop", {count, condition, "float32[M, 4]"}, {"grown", "stacked"})
      .region("body", {"i", "going", "rows"})
      .op("ai.onnx.Concat", {"rows", "x"}, "longer")
      .attr("axis", 0)
      .op("ai.onnx.Less", {"i", "int64[] = {N}"}, "below")
      .yields({again, "longer", "x"});
}

TEST(OnnxLoop, KeepsItsTripCountAsAFormula) {
  appending("int64[] = {T}", "none").gives({"float32[M + T*B, 4]", "float32[T, B, 4]"}).needs_nothing();
  appending("int64[1] = {3}", "bool[] = {1}").gives({"float32[M + 3*B, 4]", "float32[3, B, 4]"});
  appending("none", "bool[] = {1}", "below").gives({"float32[M + (N + 1)*B, 4]", "float32[N + 1, B, 4]"});
  appending("int64[] = {T}", "none", "below").gives({"_", "float32[min(T, N + 1), B, 4]"});
  appending("int64[] = {9223372036854775807}", "none", "below").gives({"_", "float32[N + 1, B, 4]"});
}

TEST(OnnxLoop, ThatDataEndsHasABoundedTripCount) {
  appending("int64[] = {T}", "none", "bool[]").gives({"float32[M + k*B, 4]", "float32[k, B, 4]"}).bounds("k", "1", "T");
}

TEST(OnnxLoop, WithoutTurnsHasEmptyScanOutputs) {
  appending("int64[] = {T - 2}", "none")
      .gives({"float32[M + max(T - 2, 0)*B, 4]", "float32[max(T - 2, 0), B if T > 2 else 0, ?]"})
      .in_doubt(true)
      .dim("T=3..")
      .in_doubt(false);
}

TEST(OnnxLoop, UnrollsAChangeOfRank) {
  OpCase("ai.onnx.Loop", {"int64[] = {2}", "none", "float32[N]"})
      .region("body", {"i", "going", "x"})
      .op("ai.onnx.Unsqueeze", {"x", "int64[1] = {0}"}, "y")
      .yields({"going", "y"})
      .gives("float32[1, 1, N]");
}

TEST(OnnxLoop, ScanOutputsMustKeepTheirShape) {
  OpCase("ai.onnx.Loop", {"int64[] = {2}", "none", "float32[N]"})
      .outputs(2)
      .region("body", {"i", "going", "x"})
      .yields({"going", "float32[M]", "x"})
      .needs_only("N == M");
}

TEST(OnnxLoop, ScanOutputsOfLaterTurnsAreCheckedToo) {
  OpCase("ai.onnx.Loop", {"int64[] = {T}", "none", "float32[N]"})
      .outputs(2)
      .region("body", {"i", "going", "x"})
      .yields({"going", "float32[M]", "x"})
      .needs_only("T == 1 or N == M")
      .in_doubt(false);
}

TEST(OnnxLoop, ACounterThatIndexesLimitsTheCount) {
  const auto indexing = [](const char* count) {
    return OpCase("ai.onnx.Loop", {count, "none"})
        .region("body", {"i", "going"})
        .op("ai.onnx.Mul", {"i", "int64[] = {2}"}, "even")
        .op("ai.onnx.Gather", {"float32[S, 4]", "even"}, "row")
        .yields({"going", "row"});
  };
  indexing("int64[] = {T}").gives("float32[T, 4]").needs_only("2*T - 1 <= S").in_doubt(false);
  indexing("int64[] = {100000}").needs_only("S >= 199999").in_doubt(false);
}

TEST(OnnxLoop, OnlyTurnsThatAreFollowedKeepTheBoundsOfAnIndex) {
  const auto shifting = [](const char* count) {
    return GraphCase()
        .op("ai.onnx.Range", {"int64[] = {0}", "int64[] = {N}", "int64[] = {1}"}, "first")
        .op("ai.onnx.Loop", {count, "none", "first"}, "last")
        .region("body", {"i", "going", "places"})
        .op("ai.onnx.Gather", {"float32[S]", "places"}, "picked")
        .op("ai.onnx.Add", {"places", "int64[] = {1}"}, "next")
        .yields({"going", "next"});
  };
  shifting("int64[] = {3}").needs_only("N + 2 <= S").in_doubt(false);
  shifting("int64[] = {T}").needs("N <= S").in_doubt(true);
}

TEST(OnnxLoop, TheFirstTurnMayDiffer) {
  OpCase("ai.onnx.Loop", {"int64[] = {T}", "none", "float32[N]", "float32[0]"})
      .outputs(2)
      .region("body", {"i", "going", "fresh", "cache"})
      .op("ai.onnx.Concat", {"cache", "fresh"}, "grown")
      .attr("axis", 0)
      .yields({"going", "float32[1]", "grown"})
      .gives({"float32[1]", "float32[N + T - 1]"})
      .in_doubt(false);
}

// The body has `chunk`, which is up to four rows of a tensor of T.
GraphCase chunking(const char* initial) {
  return GraphCase()
      .op("ai.onnx.Loop", {"int64[] = {(T + 3) // 4}", "none", initial}, "all")
      .region("body", {"i", "going", "done"})
      .op("ai.onnx.Mul", {"i", "int64[1] = {4}"}, "start")
      .op("ai.onnx.Add", {"start", "int64[1] = {4}"}, "end")
      .op("ai.onnx.Slice", {"float32[T, C]", "start", "end"}, "chunk");
}

TEST(OnnxLoop, UnevenChunksAddUp) {
  chunking("float32[0, C]")
      .op("ai.onnx.Concat", {"done", "chunk"}, "more")
      .attr("axis", 0)
      .yields({"going", "more"})
      .gives("float32[T, C]")
      .needs_nothing()
      .in_doubt(false);
  chunking("()")
      .op("ai.onnx.SequenceInsert", {"done", "chunk"}, "more")
      .yields({"going", "more"})
      .op("ai.onnx.ConcatFromSequence", "all")
      .attr("axis", 0)
      .gives("float32[T, C]")
      .needs_nothing()
      .in_doubt(false);
}

// Turn i adds i rows, which no fixed step describes.
GraphCase triangular(const char* count) {
  return OpCase("ai.onnx.Loop", {count, "none", "float32[0]"})
      .region("body", {"i", "going", "rows"})
      .op("ai.onnx.Range", {"int64[] = {0}", "i", "int64[] = {1}"}, "steps")
      .op("ai.onnx.Cast", "steps", "fresh")
      .attr("to", 1)
      .op("ai.onnx.Concat", {"rows", "fresh"}, "grown")
      .attr("axis", 0)
      .yields({"going", "grown"});
}

TEST(OnnxLoop, WithoutAClosedFormAConstantCountIsFollowedOrLeftOpen) {
  triangular("int64[] = {100}").gives("float32[4950]").in_doubt(false);
  triangular("int64[] = {100000}").gives("float32[?]").in_doubt(true);
  triangular("int64[] = {T}").gives("float32[?]");
}

TEST(OnnxSequence, ItsLastChunkMayBeShorter) {
  const GraphCase chunks = GraphCase().op("ai.onnx.SplitToSequence", {"float32[T, 3]", "int64[] = {4}"}, "chunks");
  GraphCase(chunks).op("ai.onnx.ConcatFromSequence", "chunks").attr("axis", 0).gives("float32[T, 3]").needs_nothing();
  GraphCase(chunks)
      .op("ai.onnx.ConcatFromSequence", "chunks")
      .attr("axis", 0)
      .attr("new_axis", 1)
      .gives("float32[(T + 3) // 4, min(T, 4), 3]")
      .needs_only("T <= 4 or T % 4 == 0");
  GraphCase(chunks).op("ai.onnx.SequenceAt", {"chunks", "int64[] = {-1}"}).gives("float32[(T - 1) % 4 + 1, 3]");
  OpCase("ai.onnx.ConcatFromSequence", "n x float32[?, ?]").attr("axis", 0).in_doubt(true);
}

GraphCase summing(const testing::Texts& operands) {
  return OpCase("ai.onnx.Scan", operands)
      .attr("num_scan_inputs", 2)
      .outputs(2)
      .region("body", {"sum", "a", "b"})
      .op("ai.onnx.Add", {"sum", "a"}, "next")
      .yields({"next", "b"});
}

TEST(OnnxScan, OutputsWhoseSizeMayChangeAreInDoubt) {
  OpCase("ai.onnx.Scan", {"float32[T, C]"})
      .attr("num_scan_inputs", 1)
      .region("body", {"row"})
      .op("ai.onnx.NonZero", {"row"}, "found")
      .yields({"found"})
      .in_doubt(true)
      .dim("T=1")
      .in_doubt(false);
}

TEST(OnnxScan, SlicesAndStacksAlongItsAxes) {
  summing({"float32[C]", "float32[T, C]", "float32[U, D]"}).gives({"float32[C]", "float32[T, D]"}).needs_only("T == U");
  summing({"float32[C]", "float32[C, T]", "float32[T, D]"})
      .attr("scan_input_axes", {-1, 0})
      .attr("scan_output_axes", {1})
      .gives({"float32[C]", "float32[D, T]"});
  summing({"float32[C]", "float32[T, D]", "float32[T]"}).needs_only("C == D or D == 1");
  summing({"float32[C]", "float32[T, C]", "float32[T, D]"}).dim("T=0..").needs_only("T >= 1");
  summing({"float32[C]"}).fails("num_scan_inputs");
}

TEST(OnnxScan, HadABatchAxisInOpset8) {
  summing({"int64[L]", "float32[B, C]", "float32[N, T, C]", "float32[N, T, D]"})
      .version(8)
      .gives({"float32[B, C]", "float32[B, T, D]"})
      .needs_only("B == N and L == B");
}

GraphCase mapping(const char* first, const char* second) {
  return OpCase("ai.onnx.SequenceMap", {first, second})
      .region("body", {"a", "b"})
      .op("ai.onnx.Concat", {"a", "b"}, "c")
      .attr("axis", 0)
      .yields("c");
}

TEST(OnnxSequenceMap, MapsItemsOrTheirPattern) {
  mapping("(float32[A], float32[B])", "float32[1]").gives("(float32[A + 1], float32[B + 1])");
  mapping("n x float32[A, C]", "m x float32[B, C]").gives("n x float32[A + B, C]").needs_only("n == m");
  mapping("n x float32[?, C]", "float32[1, C]").gives("n x float32[?, C]");
}

constexpr const char* kTwo = "(float32[A], float32[B])";

TEST(OnnxSequence, IsBuilt) {
  OpCase("ai.onnx.SequenceEmpty", {}).gives("()");
  OpCase("ai.onnx.SequenceConstruct", {"float32[A]", "float32[B]"}).gives(kTwo).cross_check();
  OpCase("ai.onnx.SequenceConstruct", {"float32[A]", "int64[B]"}).fails("one dtype");
  OpCase("ai.onnx.SequenceLength", "n x float32[?]").gives("int64[] = {n}");
}

TEST(OnnxSequence, PositionsCountFromEitherEnd) {
  OpCase("ai.onnx.SequenceAt", {kTwo, "int64[] = {-2}"}).gives("float32[A]").cross_check();
  OpCase("ai.onnx.SequenceAt", {"n x float32[A]", "int64[] = {-I}"}).gives("float32[A]").needs_only("I <= n");
  OpCase("ai.onnx.SequenceInsert", {kTwo, "float32[C]"}).gives("(float32[A], float32[B], float32[C])");
  OpCase("ai.onnx.SequenceInsert", {kTwo, "float32[C]", "int64[] = {-1}"})
      .gives("(float32[A], float32[C], float32[B])");
  OpCase("ai.onnx.SequenceInsert", {kTwo, "float32[C]", "int64[] = {I}"}).gives("3 x float32[?]").needs_only("I <= 2");
  OpCase("ai.onnx.SequenceErase", kTwo).gives("(float32[A])");
  OpCase("ai.onnx.SequenceErase", {kTwo, "int64[] = {0}"}).gives("(float32[B])");
  OpCase("ai.onnx.SequenceErase", {kTwo, "int64[] = {2}"}).fails("inside the sequence");
  OpCase("ai.onnx.SequenceErase", "()").fails("must not be empty");
}

TEST(OnnxSequence, IsSplitAndJoined) {
  OpCase("ai.onnx.ConcatFromSequence", kTwo).attr("axis", 0).gives("float32[A + B]");
  OpCase("ai.onnx.ConcatFromSequence", "n x float32[A]").attr("axis", -1).attr("new_axis", 1).gives("float32[A, n]");
  OpCase("ai.onnx.SplitToSequence", "float32[N, 3]").attr("keepdims", 0).gives("N x float32[3]");
  OpCase("ai.onnx.SplitToSequence", {"float32[5]", "int64[] = {3}"}).gives("(float32[3], float32[2])").cross_check();
  OpCase("ai.onnx.SplitToSequence", {"float32[N]", "int64[] = {3}"}).gives("(N + 2) // 3 x float32[?]");
  OpCase("ai.onnx.SplitToSequence", {"float32[3*N]", "int64[] = {3}"}).gives("N x float32[3]");
  OpCase("ai.onnx.SplitToSequence", {"float32[N]", "int64[2] = {A, B}"}).gives(kTwo).needs_only("A + B == N");
  OpCase("ai.onnx.SplitToSequence", {"float32[N, 3]", "int64[K]"}).gives("K x float32[?, 3]");
  OpCase("ai.onnx.SplitToSequence", {"float32[N, 3]", "int64[] = {S}"})
      .attr("keepdims", 0)
      .gives("N x float32[3]")
      .needs_only("S == 1 or N == 1");
  OpCase("ai.onnx.SplitToSequence", {"float32[N]", "int64[] = {0}"}).fails("must be positive");
}

TEST(OnnxOptional, IsItsContents) {
  OpCase("ai.onnx.Optional", kTwo).gives(kTwo);
  OpCase("ai.onnx.Optional", {}).gives("none");
  OpCase("ai.onnx.OptionalHasElement", "float32[A]").gives("bool[] = {1}");
  OpCase("ai.onnx.OptionalHasElement", "none").gives("bool[] = {0}");
  OpCase("ai.onnx.OptionalHasElement", "unknown").gives("bool[] = {?}");
  OpCase("ai.onnx.OptionalGetElement", "float32[A]").gives("float32[A]");
  OpCase("ai.onnx.OptionalGetElement", "none").fails("must not be empty");
}

}  // namespace
}  // namespace symshape::onnx_control_flow_test
