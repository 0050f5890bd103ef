// Annotation through the public API. Each result is compared byte for byte.
#include <gtest/gtest.h>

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

bool has(const Bytes& bytes, const Bytes& part) { return bytes.find(part) != Bytes::npos; }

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

TEST(Annotate, AStatedSizeIsWrittenIntoTheInputsToo) {
  const auto with = [](const std::string& size, const Bytes& type) {
    return model(input("x", tensor_type({size, "M"})) + join({"x", "x"}, "y") + output("y", type));
  };
  for (const Options& options : {Options{{"dim", "N=8"}}, Options{{"assume", "2*N == 16"}}}) {
    EXPECT_EQ(annotated(with("N", ""), options), with("8", tensor_type({"16", "M"})));
  }
}

TEST(Annotate, ASizeMayBeZeroUnlessThatIsStated) {
  const Bytes graph = input("x", tensor_type({"N"})) + initializer(int64_vector("zero", {0})) +
                      initializer(int64_vector("one", {1})) + node("Slice", {"x", "zero", "one"}, {"y"});
  expect_annotation(model(graph), model(graph + value_info("y", tensor_type({"min(N, 1)"}))));
  expect_annotation(model(graph), model(graph + value_info("y", tensor_type({"1"}))), {{"dim", "N=1.."}});
}

TEST(Annotate, SizesOfOneNameMayDifferUnlessThatIsStatedOrRequired) {
  const Bytes inputs = input("a", tensor_type({"N"})) + input("b", tensor_type({"N"}));
  const auto with = [&](const std::string& op, const Bytes& type) {
    return model(inputs + node(op, {"a", "b"}, {"y"}) + output("y", type));
  };
  Options equal_names;
  equal_names.add(Option("equal-names"));
  expect_annotation(with("Add", ""), with("Add", tensor_type({"broadcast(N, N_2)"})));
  expect_annotation(with("Add", ""), with("Add", tensor_type({"N"})), equal_names);

  const Bytes dot =
      inputs + node("MatMul", {"a", "b"}, {"y"}) + node("Neg", {"b"}, {"z"}) + output("y", tensor_type({}));
  expect_annotation(model(dot), model(dot + value_info("z", tensor_type({"N"}))));
}

TEST(Annotate, NothingRestsOnANodeThatTheOptimiserMayRemove) {
  const Bytes graph = input("x", tensor_type({"2", "K"})) + initializer(tensor("w", SYMSHAPE_FLOAT32, {4, 5})) +
                      node("MatMul", {"x", "w"}, {"p"}) + node("Shape", {"p"}, {"s"}) + node("Neg", {"x"}, {"y"}) +
                      output("s") + output("y");
  EXPECT_TRUE(has(annotated(model(graph)), output("y", tensor_type({"2", "K"}))));
  EXPECT_TRUE(has(annotated(model(graph + output("p"))), output("y", tensor_type({"2", "4"}))));
}

TEST(Annotate, ADefaultMayBeReplacedAndAnOptionalLeftOut) {
  const Bytes repeats = input("n", tensor_type({"1"}, SYMSHAPE_INT64)) + initializer(int64_vector("n", {2}));
  const Bytes tiled = model(input("x", tensor_type({"3"})) + repeats + node("Tile", {"x", "n"}, {"y"}) + output("y"));
  EXPECT_TRUE(has(annotated(tiled), output("y", tensor_type({"3*n"}))));
  EXPECT_TRUE(has(annotated(tiled, {{"value", "n=2"}}), output("y", tensor_type({"6"}))));

  const Bytes optional = input("o", optional_type(tensor_type({"3"}))) + node("OptionalHasElement", {"o"}, {"h"}) +
                         node("Cast", {"h"}, {"k"}, int_attribute("to", SYMSHAPE_INT64)) +
                         initializer(int64_vector("one", {1})) + node("Mul", {"k", "one"}, {"s"}) +
                         node("ConstantOfShape", {"s"}, {"y"}) + output("y");
  EXPECT_TRUE(has(annotated(model(optional)), output("y", tensor_type({"u0"}))));
}

TEST(Annotate, OfAnOpWithoutARuleOnlyTheDeclaredDtypeCounts) {
  const Bytes graph = input("x", tensor_type({"N"})) + node("Odd", {"x"}, {"a"}) + node("Neg", {"a"}, {"y"}) +
                      value_info("a", tensor_type({"7"}));
  expect_annotation(model(graph), model(graph + value_info("y", unranked_type(SYMSHAPE_FLOAT32))));
}

TEST(Annotate, NoSizeIsTakenToFitInt32) {
  const Bytes graph = input("x", tensor_type({"N"})) + node("Shape", {"x"}, {"s"}) +
                      node("Cast", {"s"}, {"narrow"}, int_attribute("to", SYMSHAPE_INT32)) +
                      node("Mul", {"narrow", "narrow"}, {"square"}) +
                      node("Cast", {"square"}, {"wide"}, int_attribute("to", SYMSHAPE_INT64)) +
                      node("ConstantOfShape", {"wide"}, {"y"}) + output("y");
  EXPECT_FALSE(has(annotated(model(graph)), output("y", tensor_type({"N*N"}))));
  EXPECT_TRUE(has(annotated(model(graph), {{"dim", "N=0..1000"}}), output("y", tensor_type({"N*N"}))));
}

TEST(Annotate, ABranchThatIsNeverTakenStillLoads) {
  const auto with_dead = [](const Bytes& dead) {
    const Bytes never = initializer(tensor("never", SYMSHAPE_BOOL, {}, number_field(5, 0)));
    return annotated(
        model(input("x", tensor_type({"N", "64"})) + never + initializer(int64_vector("axis", {1})) +
              node("Neg", {"x"}, {"t"}) + node("Abs", {"x"}, {"other"}) +
              node("If", {"never"}, {"y"}, branches(dead + output("a"), node("Neg", {"t"}, {"b"}) + output("b"))) +
              output("y")));
  };
  EXPECT_TRUE(has(with_dead(node("Neg", {"t"}, {"a"})), value_info("t", tensor_type({"N", "64"}))));
  const Bytes squeezed = with_dead(node("Squeeze", {"t", "axis"}, {"a"}));
  EXPECT_TRUE(has(squeezed, value_info("t", tensor_type({"N", "(64)"}))));
  EXPECT_TRUE(has(squeezed, value_info("other", tensor_type({"N", "64"}))));
  EXPECT_TRUE(has(with_dead(node("Transpose", {"t"}, {"a"}, ints_attribute("perm", {0, 2, 1}))),
                  value_info("t", unranked_type(SYMSHAPE_FLOAT32))));
}

TEST(Annotate, ALoopOfNoTurnsGivesTheSameEmptyResult) {
  const auto with = [](const Bytes& turns, const Bytes& item) {
    const Bytes body = input("i", tensor_type({"1"}, SYMSHAPE_INT64)) + input("c", tensor_type({}, SYMSHAPE_BOOL)) +
                       node("Neg", {"x"}, {"item"}) + output("c") + output("item", item);
    return annotated(model(input("x", tensor_type({"3"})) + turns +
                           node("Loop", {"n", ""}, {"y"}, graph_attribute("body", body)) + output("y")));
  };
  const Bytes any_turns = input("n", tensor_type({}, SYMSHAPE_INT64));
  EXPECT_TRUE(has(with(any_turns, ""), output("item", unranked_type(SYMSHAPE_FLOAT32))));
  EXPECT_TRUE(has(with(any_turns, tensor_type({""})), output("item", tensor_type({"(3)"}))));
  EXPECT_TRUE(has(with(any_turns, tensor_type({"3"})), output("item", tensor_type({"3"}))));
  const Bytes two_turns = with(initializer(int64_vector("n", {2})), "");
  EXPECT_TRUE(has(two_turns, output("item", tensor_type({"3"}))));
  EXPECT_TRUE(has(two_turns, input("i", tensor_type({"1"}, SYMSHAPE_INT64))));
}

TEST(Annotate, AnInputThatFeedsALoopOfNoTurnsStaysDynamic) {
  const auto fixed_with = [](int64_t turns) {
    const Bytes body = input("i", tensor_type({}, SYMSHAPE_INT64)) + input("c", tensor_type({}, SYMSHAPE_BOOL)) +
                       node("Neg", {"x"}, {"item"}) + output("c") + output("item");
    return annotated(model(input("x", tensor_type({"N"})) + initializer(int64_vector("n", {turns})) +
                           node("Loop", {"n", ""}, {"y"}, graph_attribute("body", body)) + output("y")),
                     {{"dim", "N=3"}});
  };
  EXPECT_TRUE(has(fixed_with(0), input("x", tensor_type({"N"}))));
  EXPECT_TRUE(has(fixed_with(2), input("x", tensor_type({"3"}))));
}

TEST(Annotate, NoNameLetsTheOptimiserPutAMinusOneBesideAnEmptyAxis) {
  const auto entry = [](const std::string& axis) {
    return initializer(tensor("i" + axis, SYMSHAPE_INT64, {}, number_field(7, std::stoi(axis)))) +
           node("Gather", {"s", "i" + axis}, {"g" + axis}) +
           node("Unsqueeze", {"g" + axis}, {"e" + axis}, ints_attribute("axes", {0}));
  };
  const Bytes graph = input("x", tensor_type({"N", "2", "2"})) + node("Neg", {"x"}, {"t"}) +
                      node("Flatten", {"x"}, {"flat"}) + node("Shape", {"flat"}, {"s"}) + entry("0") + entry("1") +
                      join({"e0", "e1"}, "target") + node("Reshape", {"t", "target"}, {"y"}) + output("y");
  EXPECT_TRUE(has(annotated(model(graph, 12)), value_info("t", tensor_type({"(N) + 0*1", "2", "2"}))));
  EXPECT_TRUE(has(annotated(model(graph, 12), {{"dim", "N=1.."}}), value_info("t", tensor_type({"N", "2", "2"}))));
}

TEST(Annotate, AnEmptyOperandOfAConcatMayHaveOtherSizes) {
  const Bytes graph = input("x", tensor_type({"N", "4"})) + input("none", tensor_type({"0", "7"})) +
                      node("Neg", {"none"}, {"t"}) + input("z", tensor_type({"1", "4"})) + join({"z", "t", "x"}, "y") +
                      output("y");
  EXPECT_TRUE(has(annotated(model(graph)), value_info("t", tensor_type({"(0)", "(7)"}))));
}

TEST(Annotate, KeepsGroupsAndMergesParts) {
  const Bytes first = input("x", tensor_type({"N"})) + group(99, field(1, "kept")), second = node("Neg", {"x"}, {"y"});
  const Bytes head = number_field(1, 8) + opset("", 18);
  expect_annotation(head + field(7, first) + field(7, second),
                    head + field(7, first + second + value_info("y", tensor_type({"N"}))));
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
  const Bytes graph = input("x", tensor_type({"N", "2"})) + join({"x", "x"}, "y") +
                      value_info("y", tensor_type({"2*N", "2"})) + node("SequenceConstruct", {"x", "y"}, {"s"});
  expect_annotation(model(graph), model(graph + value_info("s", sequence_type(tensor_type({"", "2"})))));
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

}  // namespace
}  // namespace symshape::onnx_writer
