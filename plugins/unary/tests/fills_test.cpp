#include "symshape/testing.hpp"

namespace symshape::unary_fills {
namespace {

using testing::OpCase;

TEST(FullLike, ConvertsTheValue) {
  OpCase("pd_op.full_like", {"float32[N]", "float32[1] = {2.7}"}).attr("dtype", "int64").gives("int64[N] = {2}");
  OpCase("pd_op.fill_", {"int64[N] = {1}", "int64[] = {M}"}).gives("int64[N] = {M}");
  OpCase("pd_op.empty_like", {"float32[N] = {1}"}).attr("dtype", "int32").gives("int32[N] = {?}");
}

TEST(BatchSizeLike, TakesOneSizeFromTheInput) {
  OpCase full("pd_op.full_batch_size_like", {"float32[N, C]"});
  full.attr("shape", {2, -1}).attr("input_dim_idx", 1).attr("output_dim_idx", 1).attr("dtype", "int64");
  full.attr("value", 1.0).gives("int64[2, C] = {1}").cross_check();
  full.attr("input_dim_idx", 2).fails("out of range");
  OpCase("pd_op.uniform_random_batch_size_like", {"int64[N]"}).attr("shape", {-1, 3}).gives("float32[N, 3] = {?}");
}

TEST(Draws, ForgetTheElements) {
  OpCase("pd_op.bernoulli", {"float32[N] = {0.5}"}).gives("float32[N] = {?}");
  OpCase("pd_op.uniform_inplace_", {"float32[N] = {0}"}).gives("float32[N] = {?}");
  OpCase("pd_op.dirichlet", {"float32[N]"}).gives("float32[N]");
  OpCase("pd_op.dirichlet", {"float32[]"}).fails("rank");
}

TEST(Multinomial, NeedsEnoughCategories) {
  OpCase draw("pd_op.multinomial", {"float32[N, C]", "int32[1] = {K - 1}"});
  draw.gives("int64[N, K - 1]").needs_only("K >= 2 and K - 1 <= C").cross_check();
  draw.attr("replacement", true).needs_only("K >= 2");
  OpCase("pd_op.multinomial", {"float32[2, 2, 2]", "int32[1] = {1}"}).fails("rank");
}

}  // namespace
}  // namespace symshape::unary_fills
