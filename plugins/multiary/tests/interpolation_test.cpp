#include "symshape/testing.hpp"

namespace symshape::multiary_interpolation {
namespace {

using testing::OpCase;

TEST(Interpolate, TakesItsTargetFromTheFirstSourceGiven) {
  const auto nearest = [](const char* sizes, const char* list, const char* scales) {
    OpCase result("pd_op.nearest_interp", {"float32[N, C, H, W]", sizes, list, scales});
    result.attr("out_h", 3).attr("out_w", 4);
    return result;
  };
  const char* scale = "float32[1] = {3}";
  nearest("int32[2] = {5, 6}", "(int32[1] = {A}, int32[] = {B})", scale).gives("float32[N, C, A, B]");
  nearest("int32[2] = {A, ?}", "none", scale).gives("float32[N, C, A, ?]");
  nearest("none", "none", scale).attr("scale", {2.0, 2.0}).gives("float32[N, C, 3*H, 3*W]");
  nearest("none", "none", "float32[2]").gives("float32[N, C, ?, ?]");
  nearest("none", "none", "none")
      .attr("scale", {2.0, 0.5})
      .gives("float32[N, C, 2*H, W // 2]")
      .needs_only("W >= 2")
      .cross_check();
  nearest("none", "none", "none").gives("float32[N, C, 3, 4]").needs_nothing();
  nearest("none", "none", "none").attr("scale", {2.0, -1.0}).fails("scales must be positive");
  nearest("none", "none", "none").attr("scale", {2.0}).fails("a scale for each");
  nearest("none", "none", "none").dim("H=0..").needs_only("H >= 1");
  nearest("int32[3] = {1, 2, 3}", "none", "none").fails("a size for each");
}

TEST(Interpolate, PutsChannelsLastInEveryFormatButNchw) {
  OpCase volume("pd_op.trilinear_interp", {"float32[N, A, B, C, D]"});
  volume.attr("scale", {2.0, 2.0, 2.0}).gives("float32[N, A, 2*B, 2*C, 2*D]");
  volume.attr("data_format", "NCDHW").gives("float32[N, 2*A, 2*B, 2*C, D]");
}

TEST(Interpolate, MultipliesAsTheReleaseThatWroteTheFile) {
  OpCase linear("pd_op.linear_interp", {"float32[1, 1, W]"});
  linear.attr("scale", {0.7}).gives("float32[1, 1, scale64(W, 0.7)]").needs_only("W >= 2");
  linear.dim("W=90").gives("float32[1, 1, 62]");
  linear.attr("paddle_release", 3'002'000).gives("float32[1, 1, 63]");
}

// Each product is one that float32, or exact arithmetic, would give differently.
TEST(Interpolate, MultipliesInFloat64) {
  for (const double scale : {0.7, 0.58, 2.3, 1.0 / 3, static_cast<double>(0.9F), 1.4142135623730951}) {
    for (const int64_t size : {10, 50, 90, 100, 170, 180, 190, 3000, 12'000'000}) {
      const std::string result = std::to_string(static_cast<int64_t>(static_cast<double>(size) * scale));
      if (result.size() > 7) continue;
      // The size is fixed only after the formula is made.
      testing::GraphCase()
          .op("pd_op.linear_interp", {"float32[1, 1, W]"}, "y")
          .attr("scale", {scale})
          .op("pd_op.instance_norm", {"float32[1, W, 1]", "float32[" + std::to_string(size) + "]"}, "z")
          .has("y", "float32[1, 1, " + result + "]");
    }
  }
}

}  // namespace
}  // namespace symshape::multiary_interpolation
