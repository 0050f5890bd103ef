// What `check` concludes, with the built-in rules.
#include <numeric>

#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

class Verdicts : public Cli {
 protected:
  void expect_check(const std::string& arguments, int status, const Names& parts) const {
    const Ran ran = shell("symshape check " + arguments);
    EXPECT_EQ(ran.status, status) << arguments << "\n" << ran.out << ran.err;
    for (const std::string& part : parts) EXPECT_PRED2(contains, ran.out, part) << arguments;
  }
};

Bytes table(int64_t rows) { return initializer(tensor("table", SYMSHAPE_FLOAT32, {rows, 8})); }

TEST_F(Verdicts, AnEmptyCacheWorksUnlessTheUserRulesItOut) {
  write("cache.onnx", model(input("past", tensor_type({"P", "8"})) + input("x", tensor_type({"S", "8"})) +
                            node("Concat", {"past", "x"}, {"y"}, int_attribute("axis", 0)) + output("y")));
  expect_check("cache.onnx --input past=0x8 --input x=3x8", 0, {"these sizes work", "float32[3, 8]"});
  expect_check("cache.onnx --input past=0x8 --input x=3x8 --dim P=1..", 1, {"P is taken to be at least 1"});
}

TEST_F(Verdicts, AModelThatRunsOnlyOnEmptyInputsIsStillJudged) {
  write("none.onnx", model(input("x", tensor_type({"N", "3"})) + initializer(int64_vector("to", {0, 2})) +
                           node("Reshape", {"x", "to"}, {"y"}) + output("y")));
  expect_check("none.onnx --input x=0x3", 0, {"float32[0, 2]"});
  expect_check("none.onnx --input x=2x3", 1, {"Reshape #0"});
}

TEST_F(Verdicts, IndicesFromAnInputAreTheCallersDuty) {
  write("ids.onnx", model(input("ids", tensor_type({"B", "S"}, SYMSHAPE_INT64)) + table(100) +
                          node("Gather", {"table", "ids"}, {"y"}) + output("y")));
  expect_check("ids.onnx --input ids=2x600 --format json", 0, {"\"decided\": true", "\"cause\": null"});
  EXPECT_PRED2(contains, output_of("symshape infer ids.onnx"), "ids within 0..99");
}

TEST_F(Verdicts, IndicesComputedFromDataAreInDoubtAndStillOk) {
  write("sum.onnx",
        model(input("ids", tensor_type({"B", "S"}, SYMSHAPE_INT64)) + table(100) +
              node("Add", {"ids", "ids"}, {"twice"}) + node("Gather", {"table", "twice"}, {"y"}) + output("y")));
  expect_check("sum.onnx --input ids=2x6", 0, {"ok: ", "the data decides", "Gather #1"});
  expect_check("sum.onnx --input ids=2x6 --format json", 0,
               {"\"ok\": true", "\"decided\": false", "\"cause\": \"data\""});
}

TEST_F(Verdicts, StoredPositionsLimitTheLengthHoweverManyThereAre) {
  Numbers positions(2000);
  std::iota(positions.begin(), positions.end(), 2);
  write("stored.onnx", model(input("x", tensor_type({"S"})) + table(1500) +
                             initializer(int64_vector("all", positions)) + initializer(int64_vector("zero", {0})) +
                             node("Shape", {"x"}, {"length"}) + node("Slice", {"all", "zero", "length"}, {"used"}) +
                             node("Gather", {"table", "used"}, {"y"}) + output("y")));
  expect_check("stored.onnx --input x=1498", 0, {"these sizes work"});
  expect_check("stored.onnx --input x=1499", 1, {"Gather #2"});
}

TEST_F(Verdicts, ASmallerVocabularyCannotStandIn) {
  for (const auto& [name, rows] : {std::pair("large.onnx", 8), std::pair("small.onnx", 4)}) {
    write(name, model(input("ids", tensor_type({"S"}, SYMSHAPE_INT64)) + table(rows) +
                      node("Gather", {"table", "ids"}, {"y"}) + output("y")));
  }
  const Ran narrower = shell("symshape diff large.onnx small.onnx");
  EXPECT_EQ(narrower.status, 3);
  EXPECT_PRED2(contains, narrower.out, "ids within 0..3");
  EXPECT_EQ(shell("symshape diff small.onnx large.onnx").status, 0);
}

TEST_F(Verdicts, AComputedDivisorIsProvedOrInDoubt) {
  const auto divides_by_range = [&](const char* first) {
    write("div.onnx", model(input("x", tensor_type({"N"})) + initializer(int64_vector("zero", {0})) +
                            initializer(int64_vector("one", {1})) + node("Shape", {"x"}, {"n"}) +
                            node("Range", {first, "n", "one"}, {"r"}) + node("Div", {"n", "r"}, {"y"}) + output("y")));
  };
  divides_by_range("one");
  expect_check("div.onnx --input x=5000", 0, {"these sizes work"});
  divides_by_range("zero");
  expect_check("div.onnx --input x=3", 1, {"divisor must not be 0"});
  expect_check("div.onnx --input x=5000", 3, {"Div #2"});
}

TEST_F(Verdicts, AComputedAxisIsNotTakenOnTrust) {
  for (const char* op : {"CumSum", "ReduceSum", "Unsqueeze"}) {
    write("axis.onnx", model(input("x", tensor_type({"N"})) + node("Shape", {"x"}, {"n"}) +
                             node(op, {"x", "n"}, {"y"}) + output("y")));
    expect_check("axis.onnx --input x=3", 1, {op});
    EXPECT_NE(shell("symshape check axis.onnx --dim N=1..9").status, 0) << op;
  }
}

// Halves the height and width, and keeps only whole windows.
Bytes halved(const std::string& from, const std::string& to) {
  return node("MaxPool", {from}, {to}, ints_attribute("kernel_shape", {2, 2}) + ints_attribute("strides", {2, 2}));
}

TEST_F(Verdicts, AnEquationOfGridsIsSplitByAxis) {
  write("grid.onnx", model(input("x", tensor_type({"1", "1", "H", "W"})) + halved("x", "half") +
                           node("Flatten", {"x"}, {"all"}) + node("Flatten", {"half"}, {"part"}) +
                           node("Concat", {"part", "part", "part", "part"}, {"parts"}, int_attribute("axis", 1)) +
                           node("Concat", {"all", "parts"}, {"y"}, int_attribute("axis", 0)) + output("y")));
  const std::string report = output_of("symshape infer grid.onnx --dim H=2.. --dim W=2..");
  EXPECT_PRED2(contains, report, "H % 2 == 0");
  EXPECT_PRED2(contains, report, "W % 2 == 0");
  expect_check("grid.onnx --input x=1x1x4x6", 0, {"these sizes work"});
  expect_check("grid.onnx --input x=1x1x5x6", 1, {"Concat #4"});
}

TEST_F(Verdicts, ALongPartThatRepeatsIsNamed) {
  const std::string height(30, 'h'), width(30, 'w');
  write("long.onnx", model(input("a", tensor_type({height})) + input("b", tensor_type({width})) +
                           node("Add", {"a", "b"}, {"y"}) + node("Relu", {"y"}, {"z"}) + output("y") + output("z")));
  const std::string report = output_of("symshape infer long.onnx");
  EXPECT_PRED2(contains, report, "float32[$1]");
  EXPECT_PRED2(contains, report, "where    $1  broadcast(" + height + ", " + width + ")");
}

TEST_F(Verdicts, AnInfiniteSizeIsNotHiddenByAnOpenChoice) {
  const auto cast = [](const char* from, const char* to, int64_t dtype) {
    return node("Cast", {from}, {to}, int_attribute("to", dtype));
  };
  write("inf.onnx",
        model(input("x", tensor_type({"N"})) + input("w", tensor_type({"M"})) +
              input("flag", tensor_type({"1"}, SYMSHAPE_BOOL)) + node("Shape", {"x"}, {"n"}) +
              node("Shape", {"w"}, {"m"}) + cast("n", "a", SYMSHAPE_FLOAT32) + cast("m", "b", SYMSHAPE_FLOAT32) +
              node("Div", {"a", "b"}, {"q"}) + node("Where", {"flag", "q", "a"}, {"chosen"}) +
              cast("chosen", "size", SYMSHAPE_INT64) + node("ConstantOfShape", {"size"}, {"y"}) + output("y")));
  EXPECT_FALSE(contains(shell("symshape check inf.onnx --input x=4 --input w=0").out, "ok: these sizes work"));
}

TEST_F(Verdicts, ARangeOfFloatsMayHaveNoEnd) {
  write("nan.onnx", model(input("x", tensor_type({"N"})) + node("Size", {"x"}, {"n"}) +
                          node("Cast", {"n"}, {"a"}, int_attribute("to", SYMSHAPE_FLOAT32)) +
                          node("Mod", {"a", "a"}, {"limit"}, int_attribute("fmod", 1)) + node("Cos", {"a"}, {"step"}) +
                          node("Range", {"a", "limit", "step"}, {"y"}) + output("y")));
  expect_check("nan.onnx --input x=0", 3, {"Range #4"});
}

TEST_F(Verdicts, AnOpWithoutARuleIsNotOk) {
  write("odd.onnx", sample_model(input("x", tensor_type({"N"})) + sample_node("Unheard", {"x"}, "y") + output("y")));
  expect_check("odd.onnx --input x=3 --format json", 3, {"\"ok\": false", "\"cause\": \"no_rule\""});
  EXPECT_FALSE(contains(shell("symshape check odd.onnx --input x=3").out, "ok"));
}

TEST_F(Verdicts, AnInputOfUnknownRankIsJudgedAtItsGivenShape) {
  write("any.onnx", model(input("x", unranked_type(SYMSHAPE_FLOAT32)) + table(4) + node("Add", {"x", "table"}, {"y"}) +
                          output("y")));
  expect_check("any.onnx --input x=5x1x8", 0, {"these sizes work", "float32[5, 4, 8]"});
  expect_check("any.onnx --input x=5x7", 1, {"Add #0"});
  expect_check("any.onnx --format json", 3, {"\"cause\": \"not_followed\""});
}

TEST_F(Verdicts, AnInputWithADefaultMayBeGiven) {
  write("tile.onnx",
        model(input("x", tensor_type({"N"})) + input("times", tensor_type({"1"}, SYMSHAPE_INT64)) +
              initializer(int64_vector("times", {2})) + node("Tile", {"x", "times"}, {"y"}) + output("y")));
  expect_check("tile.onnx --input x=3", 0, {"float32[6]"});
  expect_check("tile.onnx --input x=3 --input times=1", 0, {"the contents of 'times'"});
  expect_check("tile.onnx --input x=3 --value times=5", 0, {"these sizes work", "float32[15]"});
}

TEST_F(Verdicts, ExplainTellsApartAxesOfOneSize) {
  write("heads.onnx", model(input("x", tensor_type({"N", "S", "64"})) +
                            initializer(int64_vector("heads", {0, 0, 8, 8})) + node("Reshape", {"x", "heads"}, {"t"}) +
                            node("Transpose", {"t"}, {"y"}, ints_attribute("perm", {0, 2, 1, 3})) + output("y")));
  EXPECT_PRED2(contains, output_of("symshape explain heads.onnx y"), "axis 1   8  Reshape #0\n");
}

}  // namespace
}  // namespace symshape::cli_tests
