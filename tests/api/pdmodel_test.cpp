// Programs of Paddle 1 and 2, through the reader and the built-in rules.
#include <gtest/gtest.h>

#include <random>
#include <sstream>

#include "host/tests/pdmodel_writer.hpp"
#include "symshape/symshape.hpp"

namespace symshape::pdmodel_test {
namespace {

using namespace pdmodel_writer;

Analysis analysed(const Bytes& file, const Options& options = {}) {
  static const Engine engine(SYMSHAPE_PACKS_BUILT_IN);
  return engine.infer(Model::from_bytes(file), options);
}

// With single spaces between words.
std::string report_of(const Bytes& file, const Options& options = {}) {
  const Analysis analysis = analysed(file, options);
  std::string report, words;
  analysis.report_infer([&](std::string_view piece) { report += piece; }, {{"all"}});
  std::istringstream stream(report);
  for (std::string word; stream >> word;) words += word + " ";
  return words;
}

::testing::AssertionResult says(const std::string& report, const std::string& part) {
  if (report.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "no '" << part << "' in: " << report;
}

std::string warnings_of(const Bytes& file) {
  std::string log;
  const auto logger = [](void* text, int32_t /*level*/, const char* message) {
    static_cast<std::string*>(text)->append(message);
  };
  const Analysis analysis = Engine(SYMSHAPE_PACKS_BUILT_IN, logger, &log).infer(Model::from_bytes(file));
  return log;
}

std::string check_of(const Bytes& file, const std::vector<int64_t>& shape) {
  std::string report;
  analysed(file).report_check({{shape.data(), shape.size(), nullptr, 0}},
                              [&](std::string_view piece) { report += piece; }, {{"format", "json"}});
  std::erase_if(report, [](char c) { return c == ' ' || c == '\n'; });
  return report;
}

std::string refusal_of(const Bytes& file) {
  try {
    Model::from_bytes(file);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

// These steps on x[x_0, 4, x_2], with a variable y to write.
Bytes on_x(const Bytes& steps, int64_t version = 2'006'002) {
  return program({input("x", {-1, 4, -1}) + tensor("y") + steps + output("y")}, version);
}

TEST(Pdmodel, ReadsOpsByTheTable) {
  const std::string report = report_of(image_program());
  EXPECT_TRUE(says(report, " r float32[x_0, 8, 2*((x_2 + 1) // 2), 2*((x_3 + 1) // 2)] nearest_interp #3"));
  EXPECT_TRUE(says(report, "outputs y float32[x_0, 32*((x_2 + 1) // 2)*((x_3 + 1) // 2)]"));
  EXPECT_TRUE(says(report, "as on Paddle 2.6, the release that wrote the file"));
  EXPECT_TRUE(says(report_of(image_program(0)), "as on Paddle 2.6, since the file names no release"));
}

TEST(Pdmodel, GivesAVariablesNameToItsLastValue) {
  const std::string report = report_of(on_x(concat({"x", "x"}, "y", 1) + concat({"y", "y"}, "y", 1) + tensor("y#1") +
                                            simple("relu", {"x"}, "y#1") + concat({"y", "x"}, "x", 1)));
  EXPECT_TRUE(says(report, "inputs x float32[x_0, 4, x_2]"));
  EXPECT_TRUE(says(report, "y#2 float32[x_0, 8, x_2] concat #1 y float32[x_0, 16, x_2] concat #2"));
  EXPECT_TRUE(says(report, " x float32[x_0, 20, x_2] concat #4"));
}

TEST(Pdmodel, OrdersInputsAndOutputsByColumn) {
  const Bytes file =
      program({input("b", {2}, 1) + input("a", {1}, 0) + output("a", 1) + output("b", 0) + output("b", 2)});
  EXPECT_TRUE(says(report_of(file), "inputs a float32[1] b float32[2] outputs b float32[2] a float32[1] needs"));
  const Bytes unfed =
      program({tensor("x", {-1}, kFloat32, number_field(4, 1)) + tensor("y") + simple("relu", {"x"}, "y")});
  EXPECT_TRUE(says(report_of(unfed), "inputs x float32[x_0]"));
}

TEST(Pdmodel, LetsTensorsOverrideAttributes) {
  const Bytes sizes = constant("two", 2) + constant("rest", -1) + tensor("pair") + concat({"rest", "two"}, "pair", 0);
  const auto reshape = [&](const Slots& more) {
    Slots inputs = more;
    inputs.push_back({"X", {"x"}});
    return report_of(on_x(sizes + op("reshape2", inputs, {{"Out", {"y"}}}, integers("shape", {-1}))));
  };
  EXPECT_TRUE(says(reshape({}), "outputs y float32[4*x_0*x_2]"));
  EXPECT_TRUE(says(reshape({{"Shape", {"pair"}}}), "outputs y float32[2*x_0*x_2, 2]"));
  EXPECT_TRUE(
      says(reshape({{"Shape", {"pair"}}, {"ShapeTensor", {"two", "rest"}}}), "outputs y float32[2, 2*x_0*x_2]"));
  const Bytes by_variable = attribute("dim", 14, field(18, "two"));
  EXPECT_TRUE(
      says(report_of(on_x(sizes + simple("reduce_sum", {"x"}, "y", by_variable))), "outputs y float32[x_0, 4]"));
}

TEST(Pdmodel, ReadsPackedListsAndScalars) {
  const Bytes packed = attribute("axis", 3, onnx_writer::packed_field(6, {2, 0, 1}));
  EXPECT_TRUE(says(report_of(on_x(simple("transpose2", {"x"}, "y", packed))), "outputs y float32[x_2, x_0, 4]"));
  const Bytes values = attribute("values", 17, field(21, number_field(3, 5)) + field(21, number_field(3, 7)));
  const Bytes sizes =
      tensor("s") + simple("assign_value", {}, "s", values + integers("shape", {2}) + integer("dtype", kInt64));
  EXPECT_TRUE(says(report_of(on_x(sizes + op("fill_constant", {{"ShapeTensor", {"s"}}}, {{"Out", {"y"}}}))),
                   "outputs y float32[5, 7]"));
}

TEST(Pdmodel, FollowsTheReleaseThatWroteTheFile) {
  const Bytes total = simple("reduce_sum", {"x"}, "y", integers("dim", {1}) + flag("reduce_all"));
  EXPECT_TRUE(says(report_of(on_x(total)), "outputs y float32[] "));
  EXPECT_TRUE(says(report_of(on_x(total, 2'004'002)), "outputs y float32[1] "));
  EXPECT_TRUE(says(report_of(on_x(total, 0)), "outputs y float32[] "));
  EXPECT_TRUE(says(report_of(on_x(tensor("y", {1}) + total, 0)), "outputs y float32[1] "));

  const Bytes halved = constant("a", -7) + constant("b", 2) + tensor("q") +
                       simple("elementwise_floordiv", {"a", "b"}, "q") + simple("abs", {"q"}, "q") +
                       op("fill_constant", {{"ShapeTensor", {"q"}}}, {{"Out", {"y"}}});
  EXPECT_TRUE(says(report_of(on_x(halved)), "outputs y float32[4] "));
  EXPECT_TRUE(says(report_of(on_x(halved, 2'003'002)), "outputs y float32[3] "));
}

TEST(Pdmodel, DoubtsAnOpOnAnEmptyTensor) {
  const Bytes added = simple("elementwise_add", {"x", "x"}, "y");
  EXPECT_TRUE(says(check_of(on_x(added), {1, 4, 2}), "\"decided\":true"));
  EXPECT_TRUE(says(check_of(on_x(added), {1, 4, 0}), "\"decided\":false"));
  EXPECT_TRUE(says(check_of(on_x(added, 3'002'000), {1, 4, 0}), "\"decided\":true"));
  EXPECT_TRUE(says(check_of(on_x(concat({"x", "x"}, "y", 2)), {1, 4, 0}), "\"decided\":true"));
}

TEST(Pdmodel, FollowsBranches) {
  EXPECT_TRUE(says(report_of(branching_program(), {{"dim", "x_0=1..3"}}), "outputs y float32[2*x_0, x_1]"));
  EXPECT_TRUE(says(check_of(branching_program(), {3, 5}), "\"y\":[6,5]"));
  EXPECT_TRUE(says(check_of(branching_program(), {4, 5}), "\"y\":[4,5]"));
}

TEST(Pdmodel, KeepsWhatABranchLeavesAlone) {
  const Bytes file = program({input("x", {-1}) + size_of("n", "x", 0) + constant("four", 4) + tensors({"few", "own"}) +
                                  simple("less_than", {"n", "four"}, "few") + simple("assign", {"x"}, "own") +
                                  conditional("few", 1) + output("x") + output("own", 1),
                              tensor("own") + concat({"x", "x"}, "own", 0) + simple("assign", {"own"}, "x")});
  EXPECT_TRUE(says(check_of(file, {3}), "\"x\":[6],\"own\":[3]"));
  EXPECT_TRUE(says(check_of(file, {5}), "\"x\":[5],\"own\":[5]"));
}

TEST(Pdmodel, FollowsLoopsAndArrays) {
  EXPECT_TRUE(says(report_of(looping_program()), "outputs y float32[x_0, 3*x_0 + 3] stacked float32[x_0, x_0, 3]"));
}

TEST(Pdmodel, LeavesOpenAnOpThatHasMoreThanTheTableKnows) {
  const std::pair<Bytes, const char*> ops[] = {
      {simple("relu", {"x"}, "y", integer("fold", 2)), "the attribute 'fold'"},
      {simple("relu", {"x", "x"}, "y"), "the input 'Y'"},
      {op("relu", {{"X", {"x", "x"}}}, {{"Out", {"y"}}}), "the input 'X'"},
      {simple("matmul_v2", {"x", "x"}, "y", integers("fused_reshape_Out", {-1})), "the attribute 'fused_reshape_Out'"},
      {simple("softmax", {"x"}, "y", attribute("axis", 13, field(17, "x"))), "the attribute 'axis'"},
      {simple("reshape2", {"x"}, "y"), "the lack of 'shape'"},
      {array("a") + simple("relu", {"a"}, "y"), "the input 'X'"},
  };
  for (const auto& [step, cause] : ops) {
    const std::string report = warnings_of(on_x(step));
    EXPECT_TRUE(says(report, cause));
    EXPECT_TRUE(says(report, "no rule for 'custom_op."));
  }
}

TEST(Pdmodel, TakesACustomOpsDeclaredShapeAsAssumed) {
  const Bytes file = on_x(tensor("y", {-6, 0, 5}) + simple("my_op", {"x"}, "y"));
  EXPECT_TRUE(says(report_of(file), "outputs y float32[u0, u1, 5] (assumed)"));
  EXPECT_TRUE(says(warnings_of(file), "no rule for 'custom_op.my_op'"));
}

Bytes nested_loops(size_t depth) {
  std::vector<Bytes> blocks{input("go", {1}, 0, kBool) + loop("go", 1)};
  while (blocks.size() < depth) blocks.push_back(loop("go", static_cast<int64_t>(blocks.size()) + 1));
  blocks.emplace_back();
  return program(blocks);
}

TEST(Pdmodel, RefusesADamagedFile) {
  const Bytes go = input("go", {1}, 0, kBool);
  const std::pair<Bytes, const char*> files[] = {
      {image_program().substr(0, 200), "corrupt"},
      {on_x(simple("relu", {"z"}, "y")), "relu #1: it reads 'z', which the file does not have"},
      {on_x(field(4, "")), "an op has no type"},
      {on_x(simple("feed", {"feed"}, "x")), "'x' is fed twice"},
      {program({go + loop("go", 1)}), "while #1: the file has no inner block 1"},
      {program({go + loop("go", 1), loop("go", 1)}), "block 1 is used twice"},
      {program({go + op("while", {{"Condition", {"go"}}}, {})}), "it must have one block"},
      {program({input("x", Numbers(65, 1))}), "more than 64 dimensions"},
      {on_x(concat(Names(65'537, "x"), "y", 0)), "more than 65536 variables"},
      {nested_loops(65), "nested more than 64 deep"},
      {nested_loops(64), "accepted"},
  };
  for (const auto& [file, cause] : files) EXPECT_TRUE(says(refusal_of(file), cause));
}

TEST(Pdmodel, AnswersOrRefusesAChangedFile) {
  std::minstd_rand random(1);
  int answered = 0;
  for (const Bytes& whole : {image_program(), branching_program(), looping_program()}) {
    for (int round = 0; round < 300; ++round) {
      Bytes file = whole;
      file[random() % file.size()] = static_cast<char>(random() % (round % 2 == 0 ? 256 : 8));
      try {
        analysed(file);
        ++answered;
      } catch (const Error& error) {
        EXPECT_NE(error.status(), SYMSHAPE_INTERNAL_ERROR) << error.what();
        EXPECT_NE(error.status(), SYMSHAPE_BAD_PACK) << error.what();
      }
    }
  }
  EXPECT_GT(answered, 100);
}

}  // namespace
}  // namespace symshape::pdmodel_test
