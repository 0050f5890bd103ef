#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

Bytes linear_layer() {
  return input("x", tensor_type({"N", "4"})) + initializer(tensor("w", SYMSHAPE_FLOAT32, {4, 8})) +
         node("MatMul", {"x", "w"}, {"y"}) + output("y");
}

TEST_F(Cli, CostGivesFormulasOrNumbers) {
  write("linear.onnx", model(linear_layer()));
  EXPECT_EQ(output_of("symshape cost linear.onnx"),
            "macs     32*N\n"
            "ops      100.0%  ai.onnx.MatMul x1  32*N\n"
            "weights  128 bytes\n"
            "io       48*N bytes\n"
            "inputs   x  16*N bytes\n"
            "outputs  y  32*N bytes\n");
  const std::string numbers = output_of("symshape cost linear.onnx --input x=8x4 --format json");
  EXPECT_PRED2(contains, numbers, "\"macs\": 256,");
  EXPECT_PRED2(contains, numbers, "\"arena\": {\"bytes\":384,\"live_bytes\":384,");
}

TEST_F(Cli, CostFailsOnlyForARequestThatCannotRun) {
  write("unknown.onnx", sample_model(linear_layer() + sample_node("Unheard", {"y"}, "z")));
  const Ran undecided = shell("symshape cost unknown.onnx --input x=8x4");
  EXPECT_EQ(undecided.status, 0);
  EXPECT_PRED2(contains, undecided.out, "omits    sample.Unheard");
  EXPECT_EQ(shell("symshape cost unknown.onnx --input x=8x5").status, 1);
  expect_error("symshape cost halve.onnx --input y=8x4", {"no input is named 'y'"});
}

TEST_F(Cli, GuardNeverOverwritesItsModel) {
  write("linear.onnx", model(linear_layer()));
  expect_error("symshape guard linear.onnx -o ./linear.onnx", {"would overwrite the model"});
  EXPECT_EQ(shell("symshape cost linear.onnx").status, 0);
}

}  // namespace
}  // namespace symshape::cli_tests
