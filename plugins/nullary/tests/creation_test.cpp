#include <string>

#include "symshape/testing.hpp"

namespace symshape::nullary_creation {
namespace {

using testing::OpCase;

TEST(Full, HoldsItsValueInItsDtype) {
  OpCase full("pd_op.full", {});
  full.attr("shape", {2, 3}).attr("value", 2.7).attr("dtype", "int64").gives("int64[2, 3] = {2}").cross_check();
  full.attr("dtype", "bool").gives("bool[2, 3] = {1}");
  full.attr("dtype", "int32").attr("value", 1e10).gives("int32[2, 3] = {?}");
  OpCase("pd_op.full_with_tensor", {"float32[] = {1}", "(int64[] = {N}, int32[1] = {3})"})
      .attr("dtype", "int64")
      .gives("int64[N, 3] = {1}");
  OpCase("pd_op.full_with_tensor", {"float32[K]", "int64[R]"}).gives("float32[...]").needs_only("K == 1");
}

TEST(ListedValues, BecomeElements) {
  OpCase("pd_op.full_int_array", {})
      .attr("value", {-1, 9223372036854775807})
      .gives("int64[2] = {-1, 9223372036854775807}");
  OpCase("pd_op.assign_value_", {"int64[2]"})
      .attr("shape", {2, 1})
      .attr("dtype", "int64")
      .attr("values", {4.0, 5.0})
      .gives("int64[2, 1] = {4, 5}");
}

TEST(Random, HasTheGivenShape) {
  for (const std::string name : {"empty", "gaussian", "uniform"}) {
    OpCase("pd_op." + name, {"int64[2] = {N - 2, 3}"}).gives("float32[N - 2, 3]").needs_only("N >= 2");
  }
  OpCase("pd_op.truncated_gaussian_random", {}).attr("shape", {2, 3}).gives("float32[2, 3]");
  OpCase integers("pd_op.randint", {"int64[1] = {N}"});
  integers.attr("low", 0).attr("high", 5).gives("int64[N]").attr("high", 0).fails("less than high");
  OpCase("pd_op.randperm", {}).attr("n", 7).gives("int64[7]");
  OpCase("pd_op.seed", {}).gives("int32[1]");
}

TEST(Arange, ConvertsItsOperandsFirst) {
  OpCase range("pd_op.arange", {"float32[1] = {0}", "float32[] = {N / 2}", "float32[1] = {1}"});
  range.attr("dtype", "int64").gives("int64[N // 2]").cross_check();
  range.attr("dtype", "float32").gives("float32[(N + 1) // 2]");
  OpCase("pd_op.arange", {"float64[1] = {0}", "float64[1] = {1}", "float64[1] = {0.04}"})
      .attr("dtype", "float32")
      .gives("float32[25]");
  OpCase("pd_op.arange", {"int64[] = {0}", "int64[] = {2}", "float32[] = {0.5}"}).attr("dtype", "int64").fails("step");
  OpCase("pd_op.range_v2", {"int64[] = {0}", "int64[] = {N}", "int64[] = {2}"}).gives("int64[N // 2 + 1]");
}

TEST(Spaced, HaveTheGivenCount) {
  OpCase("pd_op.linspace", {"float32[1]", "float32[1]", "int32[1] = {N - 1}"}).gives("float32[N - 1]").needs_nothing();
  OpCase("pd_op.logspace", {"float32[1]", "float32[1]", "int32[1] = {N - 1}", "float32[1]"})
      .gives("float32[N - 1]")
      .needs_only("N >= 2");
  OpCase("pd_op.eye", {"int64[] = {N}", "float32[1] = {3}"}).gives("float32[N, 3]");
  OpCase("pd_op.eye", {"int64[] = {N}", "float32[1] = {-1}"}).gives("float32[N, N]");
}

TEST(TriangleIndices, CountThePlaces) {
  for (const int rows : {1, 2, 5}) {
    for (int offset = -6; offset <= 4; ++offset) {
      int lower = 0;
      int upper = 0;
      for (int place = 0; place < rows * 3; ++place) {
        lower += place % 3 <= place / 3 + offset ? 1 : 0;
        upper += place % 3 >= place / 3 + offset ? 1 : 0;
      }
      const auto indices = [](int count) { return "int64[2, " + std::to_string(count) + "]"; };
      OpCase("pd_op.tril_indices", {}).attr("rows", rows).attr("cols", 3).attr("offset", offset).gives(indices(lower));
      OpCase("pd_op.triu_indices", {}).attr("row", rows).attr("col", 3).attr("offset", offset).gives(indices(upper));
    }
  }
  OpCase no_rows("pd_op.tril_indices", {});
  no_rows.attr("rows", 0).attr("cols", 2).gives("int64[2, 0]").attr("offset", 5).gives("int64[2, 2]");
  OpCase("pd_op.tril_indices", {}).attr("rows", -1).attr("cols", 3).fails("negative");
}

TEST(Received, IsOpenWhereItIsDynamic) {
  OpCase receive("pd_op.recv_v2", {});
  receive.attr("out_shape", {-1, 3}).gives("float32[?, 3]").attr("dynamic_shape", true).gives("float32[...]");
  OpCase("pd_op.data", {}).attr("shape", {-1, 3}).attr("dtype", "int64").gives("int64[?, 3]");
  OpCase("pd_op.feed", {}).gives("unknown");
}

}  // namespace
}  // namespace symshape::nullary_creation
