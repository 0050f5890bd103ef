// `check` over ranges and `diff`, as a pipeline uses them.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

TEST_F(Cli, CheckProvesOrRefutesWholeRanges) {
  EXPECT_EQ(output_of("symshape check halve.onnx --dim C=2..4096 --assume 'C % 2 == 0'"),
            "ok: every size in the ranges works\n");
  const Ran refuted = shell("symshape check halve.onnx --dim C=2..4096");
  EXPECT_EQ(refuted.status, 1);
  EXPECT_TRUE(refuted.out.starts_with("error: not every size in the ranges works: at C = 3, Halve #0 would fail"))
      << refuted.out;

  const Ran hopeless = shell("symshape check halve.onnx --dim N=2..9 --dim C=5 --format json");
  EXPECT_EQ(hopeless.status, 1);
  EXPECT_EQ(nlohmann::json::parse(hopeless.out)["counterexample"].dump(), R"({"x":[2,5]})");

  write("mystery.onnx",
        sample_model(input("x", tensor_type({"N"})) + sample_node("Mystery", {"x"}, "y") + output("y")));
  EXPECT_EQ(shell("symshape check mystery.onnx --dim N=1..9").status, 3);
}

TEST_F(Cli, DiffExitsWithItsVerdict) {
  const auto one_op = [](const std::string& op) {
    return sample_model(input("x", tensor_type({"rows", "columns"})) + sample_node(op, {"x"}, "y") + output("y"));
  };
  write("again.onnx", one_op("Halve"));
  write("same.onnx", sample_model(input("x", tensor_type({"rows", "columns"})) + output("x")));
  write("mystery.onnx", one_op("Mystery"));
  EXPECT_TRUE(output_of("symshape diff halve.onnx again.onnx").starts_with("ok: again.onnx accepts every request"));
  EXPECT_EQ(shell("symshape diff halve.onnx mystery.onnx").status, 3);

  const Ran refused = shell("symshape diff same.onnx halve.onnx --dim columns=4..");
  EXPECT_EQ(refused.status, 1);
  EXPECT_PRED2(contains, refused.out, "halve.onnx answers x=1x4 otherwise than same.onnx: 'x' is float32[1, 2], not");
  const auto report = nlohmann::json::parse(shell("symshape diff halve.onnx same.onnx --format json").out);
  EXPECT_EQ(report["compatible"], false);
  EXPECT_EQ(report["witness"].dump(), R"({"x":[1,2]})");
  EXPECT_EQ(report["newly_accepted"].dump(), R"({"x":[1,1]})");
}

TEST_F(Cli, AModelThatRunsAtNoSizeStillGivesJson) {
  const Ran ran = shell("symshape infer halve.onnx --dim C=3 --format json");
  EXPECT_EQ(ran.status, 1);
  EXPECT_PRED2(contains, nlohmann::json::parse(ran.out)["cannot_run"].get<std::string>(), "Halve #0");
}

}  // namespace
}  // namespace symshape::cli_tests
