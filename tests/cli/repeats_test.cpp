// Calls of a rule that look alike, and must not be taken for each other.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

class Repeats : public Cli {
 protected:
  [[nodiscard]] std::string shape_of(const std::string& name, const Bytes& graph) const {
    write("m.onnx", model(graph + output(name)));
    const std::string report = output_of("symshape infer m.onnx");
    const size_t start = report.find("float32", report.find("outputs"));
    return report.substr(start, report.find('\n', start) - start);
  }
};

TEST_F(Repeats, TextAttributesTellCallsApart) {
  const auto pool = [](const std::string& result, const std::string& padding) {
    return node("MaxPool", {"x"}, {result},
                ints_attribute("kernel_shape", {3}) + attribute("auto_pad", 3, field(4, padding)));
  };
  EXPECT_EQ(shape_of("b", input("x", tensor_type({"1", "1", "8"})) + pool("a", "SAME_UPPER") + pool("b", "VALID")),
            "float32[1, 1, 6]");
}

TEST_F(Repeats, SoDoesTheNumberOfResults) {
  EXPECT_EQ(shape_of("c", input("x", tensor_type({"6"})) + node("Split", {"x"}, {"a", "b"}) +
                              node("Split", {"x"}, {"c", "d", "e"})),
            "float32[2]");
}

TEST_F(Repeats, EachCallOpensASizeOfItsOwn) {
  const Bytes inputs = input("x", tensor_type({"N"})) + input("p", tensor_type({"N"}, SYMSHAPE_BOOL)) +
                       input("q", tensor_type({"N"}, SYMSHAPE_BOOL));
  EXPECT_EQ(shape_of("c", inputs + node("Compress", {"x", "p"}, {"a"}) + node("Compress", {"x", "q"}, {"b"}) +
                              node("Concat", {"a", "b"}, {"c"}, int_attribute("axis", 0))),
            "float32[u0 + u1]");
}

TEST_F(Repeats, EachViewIsOfItsOwnOperand) {
  write("m.onnx", model(input("x", tensor_type({"N", "16"})) + node("Relu", {"x"}, {"a"}) + node("Relu", {"x"}, {"b"}) +
                        node("Flatten", {"a"}, {"c"}) + node("Flatten", {"b"}, {"d"}) + node("Add", {"c", "d"}, {"y"}) +
                        output("y")));
  const auto offsets =
      nlohmann::json::parse(output_of("symshape cost m.onnx --input x=4x16 --format json"))["arena"]["offsets"];
  EXPECT_EQ(offsets["c"], offsets["a"]);
  EXPECT_EQ(offsets["d"], offsets["b"]);
  EXPECT_NE(offsets["c"], offsets["d"]);
}

TEST_F(Repeats, DiffTellsApartLongTablesOfIndices) {
  const auto lookup = [](int64_t last) {
    Numbers indices(2'000);
    indices.back() = last;
    return model(input("x", tensor_type({"N"})) + initializer(int64_vector("at", indices)) +
                 node("Gather", {"x", "at"}, {"y"}) + output("y"));
  };
  write("old.onnx", lookup(3));
  write("new.onnx", lookup(9));
  EXPECT_EQ(shell("symshape diff old.onnx new.onnx").status, 1);
}

}  // namespace
}  // namespace symshape::cli_tests
