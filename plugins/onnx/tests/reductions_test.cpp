#include <string>

#include "symshape/testing.hpp"

namespace symshape::onnx_reductions {
namespace {

using testing::OpCase;

TEST(Reduce, ReadsAxesFromAnAttributeOrAnInput) {
  for (const std::string kind : {"Sum", "Prod", "Min", "Max", "Mean", "L1", "L2", "LogSum", "LogSumExp", "SumSquare"}) {
    const std::string name = "ai.onnx.Reduce" + kind;
    OpCase(name, {"float32[N, C, H]"}).version(11).attr("axes", {0, -1}).gives("float32[1, C, 1]");
    OpCase(name, {"float32[N, C, H]", "int64[1] = {1}"}).attr("keepdims", 0).gives("float32[N, H]").needs_nothing();
  }
  OpCase("com.microsoft.ReduceSumInteger", {"uint8[N, C]"}).attr("axes", {1}).gives("uint32[N, 1]");
  OpCase("ai.onnx.ReduceSum", {"float32[N]", "int64[1] = {1}"}).fails("out of range");
}

TEST(Reduce, TakesNoAxesAsAllOrNone) {
  OpCase sum("ai.onnx.ReduceSum", {"float32[N, C]", "int64[0]"});
  sum.gives("float32[1, 1]").attr("noop_with_empty_axes", 1).gives("float32[N, C]");
  OpCase("ai.onnx.ReduceSum", {"float32[...]"}).attr("keepdims", 0).gives("float32[]");
}

TEST(Reduce, KeepsWhatItCanUnderUnknownAxes) {
  OpCase sum("ai.onnx.ReduceSum", {"float32[N, 1, 1]", "int64[1]"});
  sum.gives("float32[k, 1, 1]").bounds("k", "1", "N");
  sum.attr("keepdims", 0).gives("float32[?, 1]");
  OpCase("ai.onnx.ReduceSum", {"float32[N, C]", "int64[K]"}).attr("keepdims", 0).gives("float32[...]");
}

TEST(Reduce, FoldsElements) {
  const std::string sizes = "int64[2, 2] = {N, 3, M, K}";
  OpCase("ai.onnx.ReduceProd", {sizes}).gives("int64[1, 1] = {3*N*M*K}").cross_check();
  OpCase("ai.onnx.ReduceSum", {sizes, "int64[1] = {0}"}).gives("int64[1, 2] = {N + M, K + 3}");
  OpCase("ai.onnx.ReduceMax", {sizes, "int64[1] = {1}"}).gives("int64[2, 1] = {max(N, 3), max(M, K)}");
  OpCase("ai.onnx.ReduceMin", {"float32[2] = {N, M}"}).gives("float32[1] = {min(N, M)}");
  OpCase("ai.onnx.ReduceMean", {"int64[2] = {N, M}"}).gives("int64[1] = {(N + M) // 2}");
  OpCase("ai.onnx.ReduceSum", {"int64[N, M] = {1}", "int64[1] = {1}"}).gives("int64[N, 1] = {M}");
  OpCase("ai.onnx.ReduceProd", {"int64[0]"}).gives("int64[1] = {1}");
  OpCase("ai.onnx.ReduceSum", {"float32[3] = {0.1, 0.2, 0.7}"}).gives("float32[1] = {?}");
}

TEST(ArgMax, NeedsSomethingToPick) {
  for (const char* name : {"ai.onnx.ArgMax", "ai.onnx.ArgMin"}) {
    OpCase pick(name, {"float32[N, C]"});
    pick.dim("N=0..").gives("int64[1, C]").needs_only("N >= 1");
    pick.attr("axis", -1).attr("keepdims", 0).gives("int64[N]").needs_nothing();
  }
}

TEST(RunningTotals, FollowElements) {
  OpCase sums("ai.onnx.CumSum", {"int64[2, 2] = {A, B, C, D}", "int64[] = {0}"});
  sums.gives("int64[2, 2] = {A, B, A + C, B + D}").cross_check();
  sums.attr("exclusive", 1).attr("reverse", 1).gives("int64[2, 2] = {C, D, 0, 0}");
  OpCase("ai.onnx.CumProd", {"int64[3] = {A, B, 2}", "int64[] = {-1}"}).gives("int64[3] = {A, A*B, 2*A*B}");
  OpCase("ai.onnx.CumSum", {"float32[N]", "int64[K]"}).gives("float32[N]").needs_only("K == 1");
  OpCase("ai.onnx.CumSum", {"float32[]", "int64[] = {0}"}).fails("rank");
  OpCase("ai.onnx.LogCumSumExp", {"float32[N]"}).gives("float32[N]").attr("axis", 1).fails("out of range");
}

}  // namespace
}  // namespace symshape::onnx_reductions
