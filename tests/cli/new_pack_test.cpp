// What new-pack writes. tests/install/journey builds and uses it.
#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

TEST_F(Cli, NewPackListsOnlyTheOpsThatLackARule) {
  write("m.onnx",
        sample_model(input("x", tensor_type({"N", "4"})) + initializer(int64_vector("k", {2, -1})) +
                     sample_node("Halve", {"x"}, "h") +
                     node("MyOp", {"h", "", "k"}, {"y", "z"}, domain("sample") + ints_attribute("a", {1, 2})) +
                     sample_node("my_op", {"y"}, "w") + output("w")));
  EXPECT_PRED2(contains, output_of("symshape new-pack 'a/My Ops/' --for m.onnx"), "rules.cpp");

  const std::string rules = read("a/My Ops/rules.cpp");
  for (const char* part :
       {R"(op.input(0): "float32[N, 2]")", R"(op.attr("a").integers(): {1, 2})", R"(add("sample.MyOp", infer_my_op))",
        R"(add("sample.my_op", infer_my_op_No2))", R"(SYMSHAPE_DEFINE_PACK("my_ops")"}) {
    EXPECT_PRED2(contains, rules, part);
  }
  EXPECT_FALSE(contains(rules, "Halve"));
  EXPECT_PRED2(contains, read("a/My Ops/rules_test.cpp"),
               R"(OpCase("sample.MyOp", {"float32[N, 2]", "none", "int64[2] = {2, -1}"}))");
}

TEST_F(Cli, NewPackKeepsAModelsNamesAsText) {
  const std::string odd = "a\");\n#error */ ?\?/\xff\\";
  write("m.onnx",
        sample_model(node(odd, {}, {"y"}, domain("sample") + attribute(odd, 3, field(4, odd))) + output("y")));
  EXPECT_EQ(shell("symshape new-pack p --for m.onnx").status, 0);
  for (const char* file : {"p/rules.cpp", "p/rules_test.cpp"}) {
    EXPECT_PRED2(contains, read(file), R"x("sample.a\");\012#error */ ?\?/\377\\")x");
    EXPECT_FALSE(contains(read(file), "\n#error"));
  }
}

TEST_F(Cli, NewPackDraftsARuleFileThatClaimsNothing) {
  write("m.onnx",
        sample_model(input("x", tensor_type({"N", "4"})) + initializer(int64_vector("k", {2, -1})) +
                     node("MyOp", {"x", "", "k"}, {"y", "z"},
                          domain("sample") + ints_attribute("N", {1, 2}) + attribute("mode", 3, field(4, "avg"))) +
                     output("y")));
  EXPECT_PRED2(contains, output_of("symshape new-pack 'my ops.rules' --for m.onnx"), "symshape test my\\ ops.rules\n");
  EXPECT_PRED2(contains, read("my ops.rules"),
               "\n# sample.MyOp(x0[x0_0, x0_1], x1?, x2[x2_0]; N) -> [?], [?]\n"
               "# test sample.MyOp(float32[N, 4], none, int64[2] = {2, -1}; N=[1, 2]) -> float32[?], float32[?]\n");
  EXPECT_FALSE(contains(output_of("symshape ops --pack 'my ops.rules'"), "MyOp"));
  EXPECT_EQ(output_of("symshape test 'my ops.rules'"), "1 passed, 0 failed\n");

  const std::string uncommented = "sed -E 's/^# (test |sample)/\\1/' 'my ops.rules'";
  expect_error(uncommented + " >a.rules; symshape test a.rules", {"a.rules:10:", "write the size's formula"});
  EXPECT_EQ(output_of(uncommented + " | sed 's/\\[?]/[3]/g' >b.rules; symshape test b.rules"), "2 passed, 0 failed\n");
  EXPECT_EQ(shell("sed 's/float32.3./float32[4]/' b.rules >c.rules; symshape test c.rules").status, 1);
}

TEST_F(Cli, NewPackTakesItsKindFromTheNameOrTheFlag) {
  EXPECT_EQ(output_of("{ symshape new-pack a/one.py; symshape new-pack b --kind python; symshape new-pack c --kind "
                      "rules; } >/dev/null; "
                      "echo ?/*"),
            "a/one.py a/test_one.py b/b.py b/test_b.py c/c.rules\n");
  expect_error("symshape new-pack c/c.rules", {"File exists"});
  expect_error("symshape new-pack d --kind rust", {"rust"});
}

TEST_F(Cli, NewPackKeepsAModelsNamesAsTextInEveryKind) {
  const std::string odd = "a\")\nsample.Halve = a.b\rimport os\xff\\";
  const Bytes attributes = domain("sample") + attribute(odd, 3, field(4, odd)) + int_attribute(odd + "2", 1);
  write("m.onnx", sample_model(input("x", tensor_type({odd})) + node(odd, {"x"}, {"y"}, attributes) +
                               node("Plain", {"x"}, {"z"}, attributes) + output("y")));
  EXPECT_EQ(shell("symshape new-pack p.rules --for m.onnx && symshape new-pack p.py --for m.onnx").status, 0);
  EXPECT_EQ(output_of("symshape test p.rules"), "1 passed, 0 failed\n");
  for (const char* file : {"p.rules", "p.py", "test_p.py"}) {
    EXPECT_PRED2(contains, read(file), R"("sample.a\x22)\x0asample.Halve = a.b\x0dimport os\xff\\")");
    EXPECT_FALSE(contains(read(file), "\nsample.Halve") || contains(read(file), "\r")) << file;
  }
}

TEST_F(Cli, NewPackNeverOverwritesOrLeavesAPart) {
  write("p/rules_test.cpp", "mine");
  expect_error("symshape new-pack p", {"p/rules_test.cpp", "File exists"});
  EXPECT_EQ(output_of("cat p/*"), "mine");
  expect_error("mkdir q; ln -s ../target q/rules.cpp; symshape new-pack q", {"File exists"});
  expect_error("symshape new-pack halve.onnx", {"'halve.onnx'"});
  expect_error("symshape new-pack r --for absent.onnx", {"absent.onnx"});
  EXPECT_FALSE(std::filesystem::exists(folder / "target") || std::filesystem::exists(folder / "r"));
}

}  // namespace
}  // namespace symshape::cli_tests
