#include "symshape/testing.hpp"

namespace symshape::onnx_tokens {
namespace {

using testing::OpCase;

TEST(RemovePadding, KeepsAnOpenNumberOfTokens) {
  OpCase("com.microsoft.RemovePadding", {"float16[B, S, H]", "int32[B]"})
      .gives({"float16[k, H]", "int32[B, S]", "int32[B + 1]", "int32[1]"})
      .bounds("k", "0", "B * S");
}

TEST(RestorePadding, TakesItsShapeFromTheOffsets) {
  OpCase("com.microsoft.RestorePadding", {"float16[T, H]", "int32[B, S]"}).gives("float16[B, S, H]").cross_check();
}

TEST(MixtureOfExperts, RoutesEachToken) {
  for (const char* op : {"com.microsoft.MoE", "com.microsoft.QMoE"}) {
    OpCase(op, {"float32[B, S, 4]", "float32[T, E]", "float32[2, 8, 4]", "none", "float32[2, 4, 8]"})
        .gives("float32[B, S, 4]")
        .needs_only("T == B * S and E == 2");
    OpCase(op, {"float32[4]", "float32[1, 2]", "float32[2, 8, 4]"}).fails("rank 2 or 3");
  }
}

TEST(MixtureOfExperts, TakesWeightsInEitherLayout) {
  OpCase("com.microsoft.MoE", {"float32[T, 3]", "float32[T, 2]", "float32[2, M, N]", "none", "float32[E, 3, 2]"})
      .needs_only("E == 2 and N == 3 and M == 2")
      .attr("activation_type", "swiglu")
      .needs_only("E == 2 and N == 3 and M in (2, 4)");
  OpCase("com.microsoft.MoE", {"float32[T, H]", "float32[T, 2]", "float32[2, 3, 5]", "none", "float32[2, 5, 3]"})
      .needs_only("H in (3, 5)");
}

}  // namespace
}  // namespace symshape::onnx_tokens
