#include <nlohmann/json.hpp>

#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

using nlohmann::json;

TEST_F(Cli, JsonHasShapesConstraintsAndOpenSizes) {
  const std::string text = output_of("symshape infer halve.onnx --format json --dim N=3");
  EXPECT_EQ(text, output_of("symshape infer halve.onnx --format json --dim N=3"));
  json report = json::parse(text);
  EXPECT_EQ(report["inputs"], R"({"x": ["N", "C"]})"_json);
  EXPECT_EQ(report["outputs"], R"({"y": {"dtype": "float32", "shape": [3, "C // 2"]}})"_json);
  EXPECT_EQ(report["values"]["y"], report["outputs"]["y"]);
  EXPECT_FALSE(report.contains("seconds"));

  json& even = report["constraints"].back();
  EXPECT_EQ(even["holds"], "C % 2 == 0");
  EXPECT_EQ(even["ops"], json({"Halve #0"}));
  EXPECT_EQ(even["message"], "the width must be even");
  EXPECT_TRUE(even["advice"].is_string());
  const std::string count = report["values"]["found"]["shape"][0];
  EXPECT_EQ(report["open"][count], R"json({"min": 0, "max": "3*(C // 2)", "op": "Nonzero #1"})json"_json);

  report = json::parse(output_of("symshape infer halve.onnx --format json --timings"));
  EXPECT_GT(report["seconds"]["load"], 0);
  EXPECT_GT(report["seconds"]["infer"], 0);
}

TEST_F(Cli, JsonMarksWhatIsUnknownOrOnlyAssumed) {
  write("m.onnx", sample_model(input("list", sequence_type(tensor_type({"", "4"}))) +
                               input("loose", unranked_type(SYMSHAPE_INT8)) + sample_node("Mystery", {}, "y") +
                               sample_node("Mystery", {}, "z") + output("y", tensor_type({"2"}))));
  json report = json::parse(shell("symshape infer m.onnx --format json").out);
  json& values = report["values"];
  EXPECT_EQ(values["loose"], R"({"dtype": "int8", "shape": null})"_json);
  EXPECT_EQ(values["y"], R"({"dtype": "float32", "shape": [2], "assumed": true})"_json);
  EXPECT_EQ(values["z"]["dtype"], nullptr);
  EXPECT_EQ(values["list"]["dtype"], "float32");
  EXPECT_TRUE(values["list"]["length"].is_string());
  EXPECT_EQ(values["list"]["item"]["shape"], "[null, 4]"_json);
  EXPECT_EQ(report["missing_rules"], R"([{"op": "sample.Mystery", "count": 2, "first": "Mystery #0"}])"_json);
  EXPECT_FALSE(report["caveats"].empty());
}

TEST_F(Cli, OddNamesStayDistinctAndStayText) {
  const Names names = {"\x1b[2J", "say \"hi\"\\", "\xc2\x9b", "\xff", "\xfe", "\xe5\x9b\xbe", "a\nb"};
  Bytes graph;
  for (const std::string& name : names) graph += input(name, tensor_type({name})) + output(name);
  write("m.onnx", sample_model(graph));
  for (const char* format : {"text --all", "json"}) {
    const std::string text = output_of(std::string("symshape infer m.onnx --format ") + format);
    for (const char* raw : {"\x1b", "\xc2\x9b", "\xff", "a\nb"}) EXPECT_FALSE(contains(text, raw)) << text;
  }
  const json values = json::parse(read("stdout"))["values"];
  EXPECT_EQ(values.size(), names.size());
  EXPECT_TRUE(values.contains(names[0]) && values.contains(names[1]) && values.contains(names[5]));
}

TEST_F(Cli, EveryOtherCommandHasAJsonReport) {
  EXPECT_EQ(json::parse(output_of("symshape check halve.onnx --input x=3,8 --format json"))["outputs"]["y"],
            json({3, 4}));
  EXPECT_EQ(json::parse(output_of("symshape ranges halve.onnx --dim '*=1..9' --format json"))["values"]["y"]["max"],
            json({9, 4}));
  EXPECT_TRUE(json::parse(output_of("symshape explain halve.onnx y --format json")).is_object());
  const json ops = json::parse(output_of("symshape ops --format json"));
  EXPECT_EQ(std::count(ops.begin(), ops.end(), R"({"op": "sample.Halve", "pack": "sample"})"_json), 1);
}

}  // namespace
}  // namespace symshape::cli_tests
