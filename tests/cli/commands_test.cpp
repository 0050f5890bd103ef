// Usage, the text reports, exit statuses and a stdout that cannot be written.
#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

TEST_F(Cli, GivesHelpAndItsVersion) {
  EXPECT_PRED2(contains, output_of("symshape --help"), "annotate");
  EXPECT_PRED2(contains, output_of("symshape ranges --help"), "--budget");
  EXPECT_TRUE(output_of("symshape --version").starts_with("symshape 1."));
}

TEST_F(Cli, RefusesBadUsage) {
  expect_error("symshape", {"command is required", "symshape --help"});
  expect_error("symshape inferr halve.onnx", {"inferr"});
  expect_error("symshape infer", {"MODEL is required", "symshape infer --help"});
  expect_error("symshape infer halve.onnx --frob", {"--frob"});
  expect_error("symshape infer halve.onnx --dim", {"--dim"});
  expect_error("symshape infer halve.onnx --dim N=many", {"N=many"});
  expect_error("symshape check halve.onnx --format html", {"html"});
  expect_error("symshape check halve.onnx", {"--input"});
  expect_error("symshape annotate halve.onnx", {"--output is required"});
}

TEST_F(Cli, InferShowsPortsConditionsAndOpenSizes) {
  const std::string text = output_of("symshape infer halve.onnx");
  EXPECT_TRUE(
      text.starts_with("works    C a multiple of 2\n"
                       "inputs   x  float32[N, C]\n"
                       "outputs  y  float32[N, C // 2]\n"
                       "needs    C % 2 == 0  Halve #0; "))
      << text;
  EXPECT_PRED2(contains, text, " <= N*(C // 2)  Nonzero #1\n");
  EXPECT_FALSE(contains(text, "found"));
  EXPECT_PRED2(contains, output_of("symshape infer halve.onnx --all"), "found  int64[");
  EXPECT_PRED2(contains, output_of("symshape infer halve.onnx --timings"), "seconds  load");
}

TEST_F(Cli, TakesOptionsRepeatedlyAndOnEitherSideOfTheModel) {
  EXPECT_PRED2(contains, output_of("symshape infer --dim N=2 --pack \"$PACKS/sample_pack.so\" halve.onnx --dim C=6"),
               "float32[2, 3]");
  EXPECT_PRED2(contains, output_of("symshape infer halve.onnx --assume 'C in (8, 9)'"), "float32[N, 4]");

  write("zeros.onnx",
        sample_model(input("s", tensor_type({"2"}, SYMSHAPE_INT64)) + sample_node("Zeros", {"s"}, "y") + output("y")));
  EXPECT_PRED2(contains, output_of("symshape infer zeros.onnx --value s=4,5"), "float32[4, 5]");

  write("pair.onnx", sample_model(input("a", tensor_type({"N"})) + input("b", tensor_type({"N"})) +
                                  sample_node("PairUp", {"a", "b"}, "y") + output("y")));
  EXPECT_FALSE(contains(output_of("symshape infer pair.onnx"), "PairUp #0"));
  EXPECT_PRED2(contains, output_of("symshape infer pair.onnx --separate-names"), "PairUp #0");
}

TEST_F(Cli, AModelThatCannotRunExitsWithOneOnEveryCommand) {
  for (const char* command : {"infer halve.onnx", "check halve.onnx --input x=1,3", "explain halve.onnx y",
                              "ranges halve.onnx", "annotate halve.onnx -o out.onnx"}) {
    expect_error(std::string("symshape ") + command + " --dim C=3", {"Halve #0", "must be even"}, 1);
  }
}

TEST_F(Cli, CheckExitsWithItsVerdict) {
  EXPECT_PRED2(contains, output_of("symshape check halve.onnx --input x=3x8"), "[3, 4]");
  const Ran refused = shell("symshape check halve.onnx --input x=3,7");
  EXPECT_EQ(refused.status, 1);
  EXPECT_PRED2(contains, refused.out, "6 and 8");
  EXPECT_PRED2(contains, refused.out, "the nearest request that works is x=3x6\n");
}

TEST_F(Cli, ExplainsRangesAndWritesAPage) {
  EXPECT_PRED2(contains, output_of("symshape explain halve.onnx y"), "Halve #0");
  EXPECT_PRED2(contains, output_of("symshape ranges halve.onnx --dim N=1..4 --dim C=1..9 --trtexec"),
               "--maxShapes=x:4x8");
  EXPECT_PRED2(contains, output_of("symshape ranges halve.onnx --dim C=2 --budget N=1200"), "100");
  EXPECT_PRED2(contains, output_of("symshape infer halve.onnx --format html"), "halve.onnx");
}

TEST_F(Cli, AnnotatesWithEitherSpellingOfItsPaths) {
  write("folder/model.onnx", read("halve.onnx"));
  EXPECT_EQ(output_of("symshape annotate folder -o a.onnx && symshape annotate --input halve.onnx --output halve.onnx"),
            "");
  EXPECT_PRED2(contains, read("a.onnx"), "C // 2");
  EXPECT_EQ(read("a.onnx"), read("halve.onnx"));
}

TEST_F(Cli, SimplifiesAndPrintsTheNodeCounts) {
  write("same.onnx", model(input("x", tensor_type({"N"})) + node("Shape", {"x"}, {"s"}) +
                           node("Expand", {"x", "s"}, {"e"}) + node("Neg", {"e"}, {"y"}) + output("y")));
  EXPECT_EQ(output_of("symshape simplify same.onnx -o a.onnx --input x=5"), "nodes: 3 before, 1 after\n");
  EXPECT_PRED2(contains, read("a.onnx"), output("y", tensor_type({"5"})));
  EXPECT_EQ(output_of("symshape simplify same.onnx -o /dev/stdout --dim N=5 | cat"), read("a.onnx"));
}

TEST_F(Cli, WarnsOfAnOpWithoutARuleOnStderrOnly) {
  write("mystery.onnx", sample_model(sample_node("Mystery", {}, "y") + output("y", tensor_type({"2"}))));
  const Ran ran = shell("symshape infer mystery.onnx");
  EXPECT_EQ(ran.status, 0);
  EXPECT_TRUE(ran.err.starts_with("warning: ")) << ran.err;
  EXPECT_PRED2(contains, ran.out, "float32[2] (assumed)");
  EXPECT_PRED2(contains, ran.out, "no rule  sample.Mystery");
}

TEST_F(Cli, VerboseTracesEachOpOnStderr) {
  const Ran ran = shell("symshape infer halve.onnx --verbose");
  EXPECT_EQ(ran.out, output_of("symshape infer halve.onnx"));
  EXPECT_TRUE(
      ran.err.starts_with("trace: Halve #0 [sample] (x: float32[N, C]) -> y: float32[N, C // 2]\n"
                          "trace:   needs C % 2 == 0: "))
      << ran.err;
  EXPECT_TRUE(ran.err.ends_with("trace: u2 above is u0 in the report\n")) << ran.err;
}

TEST_F(Cli, AStdoutThatCannotBeWrittenExitsWithTwo) {
  expect_error("symshape infer halve.onnx >/dev/full", {"No space left on device"});
  expect_error("symshape --version >&-", {"cannot write"});
  // A pipe whose reader has gone before the command starts.
  const Ran ran = shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; symshape ops >&4");
  EXPECT_EQ(ran.status, 2);
  EXPECT_EQ(ran.err, "");
}

}  // namespace
}  // namespace symshape::cli_tests
