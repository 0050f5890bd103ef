#include <string>

#include "symshape/testing.hpp"

namespace symshape::unary_copies {
namespace {

using testing::OpCase;

TEST(Copies, KeepTheElements) {
  for (const std::string name : {"assign", "assign_out_", "copy_to", "fetch", "memcpy_d2h", "share_data_"}) {
    OpCase("pd_op." + name, {"int64[2] = {N, 3}"}).gives("int64[2] = {N, 3}").needs_nothing();
  }
  OpCase("pd_op.copy_to", {"none"}).fails("missing");
}

TEST(Collectives, MixInOtherProcesses) {
  OpCase("pd_op.all_reduce", {"int64[N] = {1}"}).gives("int64[N] = {?}");
  OpCase("pd_op.c_concat", {"float32[N, C]"})
      .attr("nranks", 4)
      .gives("float32[N, 4*C]")
      .attr("nranks", 1)
      .fails("nranks");
}

TEST(MergeSelectedRows, BoundsItsRows) {
  OpCase("pd_op.merge_selected_rows", {"float32[N, C]"}).gives("float32[k, C]").bounds("k", "1", "N");
}

TEST(Measures, GiveSizesAsElements) {
  OpCase("pd_op.shape", {"float32[N, 3]"}).gives("int32[2] = {N, 3}");
  OpCase("pd_op.shape64", {"float32[N, 3]"}).gives("int64[2] = {N, 3}");
  OpCase("pd_op.shape64", {"float32[...]"}).gives("int64[?]");
  OpCase("pd_op.numel", {"float32[N, 3]"}).gives("int64[] = {3*N}");
  OpCase("pd_op.is_empty", {"float32[N, 3]"}).dim("N=0..").gives("bool[] = {1 if N == 0 else 0}");
}

}  // namespace
}  // namespace symshape::unary_copies
