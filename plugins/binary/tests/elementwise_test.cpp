#include <string>

#include "symshape/testing.hpp"

namespace symshape::binary_elementwise {
namespace {

using testing::OpCase;

TEST(Copysign, Broadcasts) {
  for (const char* name : {"pd_op.copysign", "pd_op.copysign_"}) {
    OpCase(name, {"float32[N, 1, A]", "float32[M, B]"})
        .gives("float32[N, M, broadcast(A, B)]")
        .needs_only("A == B or A == 1 or B == 1")
        .cross_check();
    OpCase(name, {"float32[2]", "float32[3]"}).fails("broadcast");
  }
}

TEST(BinaryArithmetic, CarriesElements) {
  struct Row {
    std::string op;
    std::string result;
  };
  for (const Row& row : std::initializer_list<Row>{
           {"add", "int64[2] = {N + 2, -5}"},
           {"subtract", "int64[2] = {N - 2, -9}"},
           {"multiply", "int64[2] = {2*N, -14}"},
           {"divide", "int64[2] = {N // 2, -3}"},
           {"floor_divide", "int64[2] = {N // 2, -4}"},
           {"trunc_divide", "int64[2] = {N // 2, -3}"},
           {"remainder", "int64[2] = {N % 2, 1}"},
           {"elementwise_pow", "int64[2] = {N*N, 49}"},
           {"minimum", "int64[2] = {min(N, 2), -7}"},
           {"maximum", "int64[2] = {max(N, 2), 2}"},
           {"bitwise_and", "int64[2] = {_, 0}"},
           {"bitwise_or", "int64[2] = {_, -5}"},
           {"bitwise_xor", "int64[2] = {_, -5}"},
           {"bitwise_left_shift", "int64[2] = {4*N, -28}"},
           {"bitwise_right_shift", "int64[2] = {N // 4, _}"},
           {"equal", "bool[2] = {1 if N == 2 else 0, 0}"},
           {"not_equal", "bool[2] = {0 if N == 2 else 1, 1}"},
           {"less_than", "bool[2] = {1 if N < 2 else 0, 1}"},
           {"less_equal", "bool[2] = {1 if N <= 2 else 0, 1}"},
           {"greater_than", "bool[2] = {1 if N > 2 else 0, 0}"},
           {"greater_equal", "bool[2] = {1 if N >= 2 else 0, 0}"},
           {"logical_and", "bool[2] = {1, 1}"},
           {"logical_or", "bool[2] = {1, 1}"},
           {"logical_xor", "bool[2] = {0, 0}"},
       }) {
    SCOPED_TRACE(row.op);
    OpCase("pd_op." + row.op, {"int64[2] = {N, -7}", "int64[] = {2}"}).gives(row.result);
  }
  OpCase("pd_op.floor_divide", {"int64[] = {8}", "int64[] = {N - 1}"}).needs_only("N != 1");
}

TEST(BinaryArithmetic, SomeOpsChangeTheDtypeOrRank) {
  OpCase("pd_op.complex", {"float64[N, 1]", "float64[M]"}).gives("complex128[N, M]");
  OpCase("pd_op.dist", {"float32[N, 3]", "float32[M]"}).gives("float32[]").needs_only("M in (1, 3)");
  OpCase("pd_op.reduce_as", {"int32[N, C]", "int32[K]"}).gives("int64[K]").needs_only("K == C or K == 1");
  OpCase("pd_op.dropout", {"float32[N]", "none", "float32[1]"}).gives({"float32[N]", "uint8[N]"});
  OpCase("pd_op.shape_broadcast", {"int64[2] = {N, A}", "int64[1] = {3}"})
      .gives("int64[2] = {N, 3}")
      .needs_only("A in (1, 3)");
}

TEST(Pairwise, DoesNotBroadcast) {
  OpCase("pd_op.isclose", {"float32[N]", "float32[M]"}).gives("bool[N]").needs_only("N == M");
  OpCase("pd_op.allclose", {"float32[N]", "float32[M]"}).gives("bool[]").needs_only("N == M");
  OpCase("pd_op.binomial", {"float32[N]", "float32[M]"}).gives("int64[N]").needs_only("N == M");
  OpCase("pd_op.swiglu", {"float32[N]", "float32[M]"}).gives("float32[N]").needs_only("N == M");
  OpCase("pd_op.swiglu", {"float32[N, C]", "none"}).gives("float32[N, C // 2]").needs_only("C % 2 == 0");
  OpCase("pd_op.atan2", {"int32[N]", "int32[M]"}).gives("float64[N]").needs_only("N <= M");
  OpCase("pd_op.atan2", {"float32[N, 2]", "float32[2]"}).fails("rank 2");
  OpCase("pd_op.fused_softmax_mask", {"float32[N, H, S, T]", "float32[M, K, S, T]"})
      .gives("float32[N, H, S, T]")
      .needs_only("M == N and K == 1");
}

TEST(EqualAll, ComparesShapesToo) {
  OpCase("pd_op.equal_all", {"int64[2] = {N, 3}", "int64[2] = {M, 3}"}).gives("bool[] = {1 if N == M else 0}");
  OpCase("pd_op.equal_all", {"float32[2]", "float32[3]"}).gives("bool[] = {0}");
  OpCase("pd_op.equal_all", {"float32[N]", "float32[M]"}).gives("bool[]").needs_nothing();
}

}  // namespace
}  // namespace symshape::binary_elementwise
