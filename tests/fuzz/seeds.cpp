// fuzz_seeds FOLDER: writes seed models into a folder for each format: one for each feature of the readers, and one
// for each op that the standard input names or the table of legacy ops has.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "host/readers/pdmodel/recipe.hpp"
#include "host/tests/pdmodel_writer.hpp"
#include "tests/fuzz/models.hpp"

namespace symshape::onnx_writer {
namespace {

const Bytes kInputs = input("x", tensor_type({"N", "4", "H", "W"})) + input("c", tensor_type({}, SYMSHAPE_BOOL)) +
                      initializer(int64_vector("k", {1, -1}));

std::vector<Bytes> onnx_features() {
  const Bytes axis = int_attribute("axis", 0);
  const Bytes branch = node("Concat", {"x", "x"}, {"t"}, axis) + output("t");
  const Bytes body = input("i") + input("go") + input("x") + branch;
  const Bytes sparse = field(1, int64_vector("s", {3, 2})) + field(2, int64_vector("", {0, 1})) + number_field(3, 2);
  const Bytes half = tensor("", SYMSHAPE_FLOAT16, {2}, packed_field(5, {0x3c00, 0x4000}));
  return {
      pyramid_model(),
      model(kInputs + node("Shape", {"x"}, {"s"}) + node("Gather", {"s", "k"}, {"g"}) + node("Div", {"g", "k"}, {"d"}) +
            node("Abs", {"d"}, {"a"}) + node("Reshape", {"x", "a"}, {"r"}) + node("NonZero", {"r"}, {"y"}) +
            output("y", tensor_type({"2", "n"}, SYMSHAPE_INT64)) + value_info("r", tensor_type({"", ""}))),
      model(kInputs + node("If", {"c"}, {"y"}, branches(branch, node("Neg", {"x"}, {"t"}) + output("t"))) +
            output("y")),
      model(kInputs + node("Loop", {"", "c", "x"}, {"y"}, graph_attribute("body", output("go") + body)) + output("y")),
      model(kInputs + input("s", sequence_type(tensor_type({"N"}))) + input("o", optional_type(tensor_type({"2"}))) +
            node("OptionalGetElement", {"o"}, {"e"}) + node("SequenceInsert", {"s", "e"}, {"y"}) + output("y")),
      model(kInputs + node("F", {"x"}, {"t", "y"}, domain("local") + axis) + output("y")) +
          function("F", {"a"}, {"a", "b"}, function_node("Flatten", {"a"}, {"b"}, reference("axis", 2, "axis"))),
      model(kInputs + field(15, sparse) + input("k", tensor_type({"2"}, SYMSHAPE_INT64)) +
            initializer(tensor("w", SYMSHAPE_INT4, {3}, stored_in("w.bin") + external_entry("offset", "8"))) +
            node("Constant", {}, {"h"}, attribute("value", 4, field(5, half))) + node("Expand", {"h", "s"}, {"y"})),
      model(kInputs + node("Odd", {"x"}, {"t"}, domain("custom")) + value_info("t", tensor_type({"N", "m"})) +
            node("Neg", {"t"}, {"y"}) + output("y")),
  };
}

Bytes onnx_op(const std::string& name) {
  const size_t dot = name.rfind('.');
  const Bytes rest = domain(name.substr(0, dot)) + int_attribute("axis", 1) + ints_attribute("kernel_shape", {2, 2});
  return model(kInputs + node(name.substr(dot + 1), {"x", "x", "k"}, {"y"}, rest) + output("y"));
}

// `attributes` and `regions` are JSON.
std::string paddle_op(const std::string& name, const Numbers& operands, const Numbers& results,
                      const std::string& attributes = {}, const std::string& regions = {}) {
  const auto list = [](const Numbers& ids, const std::string& rest) {
    std::string text;
    for (const int64_t id : ids) text += (text.empty() ? R"({"%":)" : R"(,{"%":)") + std::to_string(id) + rest + "}";
    return text;
  };
  const std::string type = R"(,"TT":{"#":"0.t_dtensor","D":[{"#":"0.t_f32"},[-1,4,-1,-1],"NCHW",[],0]})";
  return R"({"#":")" + name + R"(","A":[)" + attributes + R"(],"I":[)" + list(operands, "") + R"(],"O":[)" +
         list(results, type) + "]" + (regions.empty() ? "" : R"(,"regions":[)" + regions + "]") + "}";
}
std::string paddle_attribute(const std::string& name, const std::string& kind, const std::string& value) {
  return R"({"AT":{"#":")" + kind + R"(","D":)" + value + R"(},"N":")" + name + R"("})";
}
std::string paddle_region(const std::string& ops, const std::string& arguments = {}) {
  return R"({"#":"region_0","blocks":[{"#":"block_0","args":[)" + arguments + R"(],"ops":[)" + ops + "]}]}";
}

// `ops` may read the input %1, the integers %2 and the flag %3, and must define %4.
std::string paddle_model(const std::string& ops) {
  const auto dtype = [](const char* name) { return paddle_attribute("dtype", "1.a_dtype", name) + ","; };
  const auto shape = [](const char* dims) { return paddle_attribute("shape", "1.a_intarray", dims) + ","; };
  const std::string integers =
      paddle_attribute("value", "0.a_array", R"([{"#":"0.a_i64","D":1},{"#":"0.a_i64","D":-1}])");
  const std::string program =
      paddle_op("1.data", {}, {1},
                dtype(R"("float32")") + shape("[-1,4,-1,-1]") + paddle_attribute("name", "0.a_str", R"("x")")) +
      "," + paddle_op("1.full_int_array", {}, {2}, dtype(R"("int64")") + integers) + "," +
      paddle_op("1.full", {}, {3}, dtype(R"("bool")") + shape("[1]") + paddle_attribute("value", "0.a_f64", "1.0")) +
      "," + ops + "," + paddle_op("1.fetch", {4}, {99}, paddle_attribute("name", "0.a_str", R"("y")"));
  return R"({"base_code":{"magic":"pir","version":4},"program":{"regions":[)" + paddle_region(program) + "]}}";
}

std::vector<std::string> paddle_features() {
  const std::string yields_x = paddle_region(paddle_op("2.yield", {1}, {}));
  const std::string reshapes = paddle_region(paddle_op("1.reshape", {1, 2}, {5}) + "," + paddle_op("2.yield", {5}, {}));
  const std::string body = paddle_region(paddle_op("1.add", {-1, 1}, {5}) + "," + paddle_op("2.yield", {3, 5}, {}),
                                         R"({"#":-1,"TT":{"#":"0.t_vec","D":[]}})");
  return {
      paddle_model(paddle_op("1.if", {3}, {4}, "", reshapes + "," + yields_x)),
      paddle_model(paddle_op("1.while", {3, 1}, {4}, "", body)),
      paddle_model(paddle_op("0.combine", {1, 1}, {5}) + "," + paddle_op("1.concat", {5, 3}, {4})),
      paddle_model(paddle_op("1.shape64", {1}, {5}) + "," + paddle_op("1.expand", {3, 5}, {4})),
      paddle_model(
          R"({"#":"p","A":[0,1,1,"w"],"O":{"%":4,"TT":{"#":"0.t_dtensor","D":[{"#":"0.t_i32"},[2],"NCHW",[],0]}}})"),
  };
}

}  // namespace
}  // namespace symshape::onnx_writer

namespace symshape::pdmodel_writer {
namespace {

// It has every slot and attribute that the recipe reads.
Bytes op_by(const std::string& type, const host::pdmodel::Recipe& recipe) {
  using host::pdmodel::Source;
  Slots inputs, outputs;
  Bytes attributes;
  const auto add = [&](const Source& source, Slots& slots, const std::string& variable) {
    const std::string name(source.name);
    if (source.kind == Source::Kind::attribute)
      attributes += name.ends_with('s') ? integers(name, {1, 1}) : integer(name, 1);
    if (source.kind < Source::Kind::attribute)
      slots.push_back({name, {source.kind == Source::Kind::array ? "a" : variable}});
  };
  for (const std::vector<Source>& sources : recipe.operands) add(sources.back(), inputs, "x");
  for (const Source& source : recipe.results) add(source, outputs, "y");
  for (const host::pdmodel::PassedAttribute& passed : recipe.attributes) add(passed.sources[0], inputs, "x");
  return program(
      {input("x", {-1, 4, -1, -1}) + array("a") + tensor("y") + op(type, inputs, outputs, attributes) + output("y")});
}

std::vector<Bytes> pdmodel_seeds() {
  std::vector<Bytes> seeds{image_program(), image_program(2'003'002), branching_program(), looping_program()};
  host::pdmodel::Recipes recipes;
  for (const std::string_view type : host::pdmodel::Recipes::op_types()) {
    for (const host::pdmodel::Recipe& recipe : recipes.of(type)) seeds.push_back(op_by(std::string(type), recipe));
  }
  return seeds;
}

}  // namespace
}  // namespace symshape::pdmodel_writer

int main(int argc, char** argv) {
  using namespace symshape::onnx_writer;
  if (argc != 2) return 2;
  std::vector<Bytes> onnx = onnx_features();
  std::vector<std::string> paddle = paddle_features();
  for (std::string op; std::cin >> op;) {
    if (op.starts_with("ai.") || op.starts_with("com.")) {
      onnx.push_back(onnx_op(op));
    } else if (op.starts_with("pd_op.") && !op.ends_with('_')) {
      const std::string axis = paddle_attribute("axis", "0.a_i32", "1");
      paddle.push_back(paddle_model(paddle_op("1" + op.substr(op.find('.')), {1, 1, 2}, {4}, axis)));
    }
  }
  std::vector<Bytes> pdmodel = symshape::pdmodel_writer::pdmodel_seeds();
  for (const auto& [format, seeds] :
       {std::pair("onnx", &onnx), std::pair("paddle", &paddle), std::pair("pdmodel", &pdmodel)}) {
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / format;
    std::filesystem::create_directories(folder);
    for (size_t i = 0; i < seeds->size(); ++i) std::ofstream(folder / std::to_string(i)) << (*seeds)[i];
  }
}
