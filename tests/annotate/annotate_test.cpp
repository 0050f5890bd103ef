// Annotation through the public API. Each result is compared byte for byte.
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "host/tests/onnx_writer.hpp"
#include "symshape/symshape.hpp"

namespace symshape::onnx_writer {
namespace {

Analysis analyse(const Bytes& bytes, const Options& options = {}) {
  static const Engine engine(SYMSHAPE_PACKS_BUILT_IN);
  return engine.infer(Model::from_bytes(bytes), options);
}

Bytes annotated(const Bytes& bytes, const Options& options = {}) {
  Bytes result;
  analyse(bytes, options).annotate_bytes(bytes, append_to(result));
  return result;
}

void expect_annotation(const Bytes& before, const Bytes& after, const Options& options = {}) {
  EXPECT_EQ(annotated(before, options), after);
  EXPECT_EQ(annotated(after, options), after) << "a second pass changed it";
}

Bytes join(const Names& operands, const std::string& result) {
  return node("Concat", operands, {result}, int_attribute("axis", 0));
}

TEST(Annotate, WritesFormulasIntoOutputsAndNewEntries) {
  const Bytes graph = input("x", tensor_type({"N", "", "3"})) + join({"x", "x"}, "t") + node("Shape", {"t"}, {"y"});
  expect_annotation(model(graph + output("y")), model(graph + output("y", tensor_type({"3"}, SYMSHAPE_INT64)) +
                                                      value_info("t", tensor_type({"2*N", "x_1", "3"}))));
}

TEST(Annotate, CorrectsAnEntryAndKeepsAllElse) {
  const Bytes unknown = field(1000, "kept") + number_field(1001, -1) + float_field(1002, 1);
  const auto with = [&](symshape_dtype dtype, const Bytes& size) {
    const Bytes shape = field(1, size + field(3, "DATA_BATCH")) + unknown;
    const Bytes type = field(1, number_field(1, dtype) + field(2, shape) + unknown) + field(6, "IMAGE");
    return model(input("x", tensor_type({"N"})) + unknown +
                 field(13, typed_name("t", type) + field(3, "a doc string") + unknown) +
                 node("Neg", {"x"}, {"t"}, unknown) +
                 initializer(tensor("w", SYMSHAPE_FLOAT32, {4096}, stored_in("weights.bin") + unknown))) +
           unknown;
  };
  expect_annotation(with(SYMSHAPE_INT8, number_field(1, 7)), with(SYMSHAPE_FLOAT32, field(2, "N")));
}

TEST(Annotate, EqualNamesMeanEqualSizes) {
  const Bytes graph = input("a", tensor_type({"batch size", "?"})) + input("b", tensor_type({"None"})) +
                      input("n", tensor_type({"N"})) + input("m", tensor_type({"2*N"})) + node("Neg", {"a"}, {"p"}) +
                      node("Neg", {"b"}, {"q"}) + join({"n", "n"}, "r") + node("Neg", {"m"}, {"s"});
  expect_annotation(
      model(graph),
      model(graph + value_info("p", tensor_type({"batch size", "a_1"})) + value_info("q", tensor_type({"b_0"})) +
            value_info("r", tensor_type({"(2*N)"})) + value_info("s", tensor_type({"2*N"}))));
}

TEST(Annotate, NoFormulaTakesANameThatAnOpWithoutARuleKeeps) {
  const Bytes graph = input("x", tensor_type({"N"})) + join({"x", "x"}, "y") + node("Odd", {"x"}, {"a"}) +
                      value_info("a", tensor_type({"2*N"}));
  expect_annotation(model(graph), model(graph + value_info("y", tensor_type({"(2*N)"}))));
}

TEST(Annotate, FollowsTheOptionsAndLeavesTheInputs) {
  const Bytes graph = input("x", tensor_type({"N"})) + join({"x", "x"}, "y");
  expect_annotation(model(graph + output("y")), model(graph + output("y", tensor_type({"16"}))), {{"dim", "N=8"}});
}

TEST(Annotate, WritesIntoEachSubgraphUnderItsOwnNames) {
  const auto with = [](const Bytes& then_type, const Bytes& else_type, const Bytes& type) {
    const Bytes then_graph = node("Neg", {"x"}, {"t"}) + output("t", then_type);
    const Bytes else_graph = node("Transpose", {"x"}, {"t"}) + output("t", else_type);
    return model(input("x", tensor_type({"N", "3", "M"})) + input("c", tensor_type({}, SYMSHAPE_BOOL)) +
                 node("If", {"c"}, {"u"}, branches(then_graph, else_graph)) + value_info("u", type));
  };
  const Bytes result = annotated(with("", "", ""));
  for (const Bytes& type : {tensor_type({"N", "3", "M"}), tensor_type({"M", "3", "N"})}) {
    EXPECT_NE(result.find(output("t", type)), Bytes::npos);
  }
  EXPECT_EQ(annotated(result), result);
}

TEST(Annotate, ASequenceGetsWhatItsItemsShare) {
  const Bytes graph = input("x", tensor_type({"N", "2"})) + input("y", tensor_type({"N", "3"})) +
                      node("SequenceConstruct", {"x", "y"}, {"s"});
  expect_annotation(model(graph), model(graph + value_info("s", sequence_type(tensor_type({"N", ""})))));
}

TEST(Annotate, AnOptionalIsNeverDeclaredATensor) {
  const Bytes graph = input("x", tensor_type({"N"})) + node("Optional", {"x"}, {"o"}) + node("Identity", {"o"}, {"p"}) +
                      node("OptionalGetElement", {"p"}, {"y"});
  expect_annotation(
      model(graph + output("p", optional_type(unranked_type(SYMSHAPE_FLOAT32)))),
      model(graph + output("p", optional_type(tensor_type({"N"}))) + value_info("y", tensor_type({"N"}))));
}

TEST(Annotate, LeavesFunctionsAndOpsWithoutARule) {
  const Bytes graph = input("x", tensor_type({"N"})) + node("F", {"x"}, {"y"}, domain("local")) +
                      node("Odd", {"y"}, {"a", "b"}, domain("local")) + value_info("a", tensor_type({"its own"}));
  const Bytes rest =
      opset("local", 1) +
      function("F", {"i"}, {"o"}, function_node("Neg", {"i"}, {"t"}) + function_node("Neg", {"t"}, {"o"}));
  expect_annotation(model(graph) + rest, model(graph + value_info("y", tensor_type({"N"}))) + rest);
}

TEST(Annotate, RefusesAnotherModel) {
  const auto with = [](const std::string& op) {
    return model(input("x", tensor_type({"N"})) + node(op, {"x"}, {"y"}));
  };
  Bytes result;
  EXPECT_THROW(analyse(with("Neg")).annotate_bytes(with("Shape"), append_to(result)), Error);
  EXPECT_EQ(result, "");
}

TEST(Annotate, AFileMayReplaceItself) {
  Bytes weights(9 << 20, 0);  // several writes long
  for (size_t i = 0; i < weights.size(); i += 4093) weights[i] = static_cast<char>(i);
  const Bytes bytes = model(initializer(tensor("w", SYMSHAPE_INT8, {std::ssize(weights)}, field(9, weights))) +
                            node("Neg", {"w"}, {"y"}) + output("y"));
  const std::string path = ::testing::TempDir() + "symshape_annotate_" + std::to_string(getpid());
  std::ofstream(path) << bytes;
  analyse(bytes).annotate_file(path, path);
  std::ostringstream written;
  written << std::ifstream(path).rdbuf();
  std::filesystem::remove(path);
  EXPECT_TRUE(written.str() == annotated(bytes));
  EXPECT_GT(written.str().size(), bytes.size());
}

}  // namespace
}  // namespace symshape::onnx_writer
