// --dim on a size that the file fixes, and on one that depends on data.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

TEST_F(Cli, FreesAFixedSizeAndNamesEachOpThatStillPinsIt) {
  write("baked.onnx",
        sample_model(input("x", tensor_type({"1"})) + input("w", tensor_type({"1"})) +
                     sample_node("PairUp", {"x", "w"}, "y") + sample_node("PairUp", {"w", "x"}, "z") + output("z")));
  const std::string text = output_of("symshape infer baked.onnx --dim 'x[0]=1..8'");
  EXPECT_PRED2(contains, text,
               "pins     PairUp #0 pins x_0 at 1, with w: float32[1]\n         PairUp #1 pins x_0 at 1");
  EXPECT_PRED2(contains, text, "x[0] is free, though a runtime holds it to the 1 that the file declares");
  EXPECT_TRUE(output_of("symshape infer baked.onnx --dim '*[0]=1..8'")
                  .starts_with("works    any sizes\ninputs   x  float32[x_0]"));
  for (const char* range : {"x[0]=1", "x[*]=1..8"}) {
    EXPECT_PRED2(contains, output_of(std::string("symshape infer baked.onnx --dim '") + range + "'"), "x  float32[1]");
  }
}

TEST_F(Cli, BoundsASizeThatDependsOnData) {
  const auto most_found = [&](const std::string& bound) {
    const std::string report = output_of("symshape ranges halve.onnx --format json --dim N=1..9 --dim C=100 " + bound);
    return nlohmann::json::parse(report)["values"]["found"]["max"][0];
  };
  EXPECT_EQ(most_found(""), 450);
  EXPECT_EQ(most_found("--dim u0=0..20"), 20);
  EXPECT_EQ(most_found("--assume '2*u0 <= 7*x[0]'"), 31);
  EXPECT_PRED2(contains, output_of("symshape infer halve.onnx --dim u0=0..20"), "as stated: 0 <= u0 <= 20");
  expect_error("symshape infer halve.onnx --dim u7=0..20", {"no size that depends on data is named 'u7'"});
  expect_error("symshape infer halve.onnx --assume 'u0 % 2 == 0'", {"it must bound one size"});
}

TEST_F(Cli, ExplainsASymbolWhereItFirstStands) {
  EXPECT_EQ(output_of("symshape explain halve.onnx u0"), output_of("symshape explain halve.onnx found"));
  EXPECT_EQ(output_of("symshape explain halve.onnx C"), output_of("symshape explain halve.onnx x"));
}

}  // namespace
}  // namespace symshape::cli_tests
