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
