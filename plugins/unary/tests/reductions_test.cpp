#include <string>

#include "symshape/testing.hpp"

namespace symshape::unary_reductions {
namespace {

using testing::OpCase;

TEST(Reductions, TakeAxesFromAnOperand) {
  for (const std::string name : {"sum", "prod", "max", "min", "mean", "frobenius_norm"}) {
    OpCase("pd_op." + name, {"float32[N, C, H]", "int64[2] = {0, -1}"}).gives("float32[C]").needs_nothing();
    OpCase("pd_op." + name, {"float32[N, C]", "int64[0]"}).attr("keepdim", true).gives("float32[1, 1]");
  }
  OpCase("pd_op.sum", {"float32[N, C]", "(int64[] = {1})"}).gives("float32[N]");
  OpCase("pd_op.sum", {"float32[]", "int64[1] = {-1}"}).gives("float32[]");
  OpCase("pd_op.sum", {"float32[N, C]", "int64[2] = {1, -1}"}).fails("twice");
  OpCase("pd_op.sum", {"float32[N, C]", "int64[1]"}).gives("float32[?]");
  OpCase("pd_op.max", {"float32[N, C]", "int64[1] = {0}"}).dim("N=0..").dim("C=0..").needs_only("N >= 1");
}

TEST(Reductions, TakeAxesFromAnAttribute) {
  for (const std::string name : {"amax", "amin", "nansum", "logsumexp", "std", "var", "variance"}) {
    OpCase reduce("pd_op." + name, {"float32[N, C]"});
    reduce.attr("axis", {1}).attr("keepdim", true).gives("float32[N, 1]").attr("axis", {2}).fails("out of range");
  }
  OpCase("pd_op.any", {"float32[N, C]"}).attr("axis", {0}).gives("bool[C]");
}

TEST(Reductions, LetReduceAllOverrideTheAxes) {
  OpCase("pd_op.frobenius_norm", {"float32[N, C]", "int64[1] = {0}"}).attr("reduce_all", true).gives("float32[]");
  OpCase("pd_op.logsumexp", {"float32[N, C]"}).attr("axis", {0}).attr("reduce_all", true).gives("float32[]");
}

TEST(Reductions, FoldElements) {
  OpCase("pd_op.prod", {"int64[3] = {N, 3, H}", "int64[0]"}).gives("int64[] = {3*N*H}").cross_check();
  OpCase("pd_op.sum", {"int32[2] = {N, H}", "int64[0]"}).gives("int64[] = {N + H}");
  OpCase("pd_op.sum", {"bool[N] = {1}", "int64[0]"}).attr("dtype", "float32").gives("float32[] = {N}");
  OpCase("pd_op.all", {"int64[2] = {N - 1, 1}"}).gives("bool[] = {1 if N > 1 else 0}");
  OpCase("pd_op.any", {"bool[2] = {?, 1}"}).gives("bool[] = {1}");
}

TEST(Norms, ReduceOneAxisOrAll) {
  OpCase norm("pd_op.p_norm", {"float32[N, C]"});
  norm.attr("axis", 0).gives("float32[C]").attr("asvector", true).attr("keepdim", true).gives("float32[1, 1]");
  OpCase("pd_op.l1_norm", {"float32[...]"}).gives("float32[]");
  OpCase("pd_op.mean_all", {"float64[N]"}).gives("float64[]");
  OpCase("pd_op.squared_l2_norm", {"float32[N, C]"}).gives("float32[1]");
}

TEST(ArgMax, GivesIndices) {
  OpCase pick("pd_op.argmax", {"float32[N, C]", "int64[1] = {-1}"});
  pick.gives("int64[N]").attr("dtype", "int32").attr("keepdims", true).gives("int32[N, 1]");
  pick.attr("flatten", true).gives("int32[1, 1]").cross_check();
  OpCase("pd_op.argmin", {"float32[]", "int64[1] = {0}"}).attr("keepdims", true).gives("int64[1]");
}

TEST(OrderStatistics, GiveValuesAndIndices) {
  OpCase kth("pd_op.kthvalue", {"float32[N, C]"});
  kth.attr("k", 3).gives({"float32[N]", "int64[N]"}).needs_only("C >= 3").attr("k", 0).fails("positive");
  OpCase("pd_op.mode", {"float32[N, C]"}).dim("C=0..").gives({"float32[N]", "int64[N]"}).needs_only("C >= 1");
  OpCase most("pd_op.max_with_index", {"float32[N, C]"});
  most.attr("dim", 0).gives({"float32[C]", "int64[C]"}).attr("flatten", true).gives({"float32[]", "int64[]"});
  OpCase median("pd_op.median", {"float32[N, C]"});
  median.attr("axis", {1}).attr("mode", "avg").gives({"float32[N]", "int64[N, 2]"});
  median.attr("mode", "min").gives({"float32[N]", "int64[N]"});
}

TEST(RunningTotals, KeepOrFlattenTheShape) {
  OpCase("pd_op.cumsum", {"int32[3] = {A, B, 1}", "int32[1] = {0}"}).gives("int32[3] = {A, A + B, A + B + 1}");
  OpCase("pd_op.cumsum", {"float32[N, C]", "int32[1] = {-1}"}).attr("flatten", true).gives("float32[N*C]");
  OpCase("pd_op.cumprod", {"int64[2] = {A, B}"}).attr("dim", 0).attr("reverse", true).gives("int64[2] = {A*B, B}");
  OpCase("pd_op.logcumsumexp", {"float32[N, C]"}).gives("float32[N, C]").attr("axis", 2).fails("out of range");
  OpCase("pd_op.cummax", {"float32[N, C]"}).attr("dtype", "int32").gives({"float32[N, C]", "int32[N, C]"});
}

}  // namespace
}  // namespace symshape::unary_reductions
