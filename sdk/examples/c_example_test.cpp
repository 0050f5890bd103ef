#include <symshape/testing.hpp>

using symshape::testing::OpCase;

TEST(CExample, TwiceDoublesTheColumns) {
  for (const char* op : {"com.example.Twice", "custom_op.twice"}) {
    OpCase(op, {"float32[N, C]"}).gives("float32[N, 2*C]").needs_nothing().cross_check();
    OpCase(op, {"float32[N]"}).fails("must have rank 2");
  }
}

TEST(CExample, HeadReadsItsOperandsElement) {
  for (const char* op : {"com.example.Head", "custom_op.head"}) {
    OpCase(op, {"float32[N, T]", "int64[] = {K}"}).gives("float32[N, K]").needs_only("K <= T").cross_check();
    OpCase(op, {"float32[N, T]", "unknown[]"}).gives("float32[N, k]").bounds("k", "0", "T");
    OpCase(op, {"float32[N, 4]", "int64[] = {5}"}).fails("k must not exceed the last axis");
  }
}

TEST(CExample, HeadGivesUpPastItsLimit) {
  OpCase("com.example.Head", {"bool[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]", "int64[] = {1}"})
      .fails("at most 16 axes");
}
