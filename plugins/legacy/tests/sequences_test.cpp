#include "symshape/testing.hpp"

namespace symshape::legacy_sequences {
namespace {

using testing::OpCase;

TEST(Sequences, HaveAsManyRowsAsTheirOffsetsSay) {
  OpCase("pd_legacy.sequence_expand", {"float32[N, 4]", "float32[M, 1]"}).gives("float32[K, 4]").bounds("K", "0", "");
  OpCase("pd_legacy.sequence_unpad", {"float32[B, T, C]", "int64[N]"})
      .gives("float32[K, C]")
      .bounds("K", "0", "B*T")
      .needs_only("N == B");
  OpCase("pd_legacy.sequence_unpad", {"float32[B, T]", "int64[B]"}).gives("float32[K, 1]");
}

}  // namespace
}  // namespace symshape::legacy_sequences
