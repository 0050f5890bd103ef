// What protobuf accepts, though no exporter writes it.
#include "host/tests/onnx_reading.hpp"

namespace symshape::onnx_writer {
namespace {

TEST(OnnxWire, GroupsAreSkippedAtEveryLevel) {
  const Bytes skipped = group(99, field(1, "x") + group(7, number_field(1, 5)));
  const Bytes type = skipped + field(1, skipped + number_field(1, SYMSHAPE_INT64) +
                                            field(2, skipped + field(1, skipped + field(2, "N"))));
  const auto graph =
      read(skipped + model(skipped + input("x", type) + node("Neg", {"x"}, {"y"}, skipped) +
                           initializer(tensor("w", SYMSHAPE_INT64, {1}, skipped + number_field(7, 3))) + skipped));
  EXPECT_EQ(spell(*graph), "y=Neg(x)");
  EXPECT_EQ(spell(graph->values[graph->inputs[0].value].declared), "int64[N]");
  EXPECT_EQ(spell(graph->values[graph->constants[0]].declared), "int64[1]=3");

  Bytes deep;
  for (int level = 0; level < 100; ++level) deep = group(99, deep);
  EXPECT_EQ(refusal(model(deep), core::Fault::over_limit), "unknown fields nest more than 64 levels deep");
}

TEST(OnnxWire, AGraphInPartsIsMerged) {
  EXPECT_EQ(spell(*read(model(input("x") + node("Neg", {"x"}, {"t"})) + field(7, node("Abs", {"t"}, {"y"})))),
            "t=Neg(x) y=Abs(t)");
  const Bytes body = attribute("body", 5, field(6, node("Neg", {"x"}, {"t"})) + field(6, output("t")));
  EXPECT_EQ(spell(*read(model(input("x") + node("Op", {}, {"y"}, body)))), "y=Op(){: t=Neg(x) ->t}");
}

TEST(OnnxWire, TypesAndTensorsInPartsAreMerged) {
  const auto declared = [](const Bytes& parts) {
    return spell(read(model(field(11, field(1, "x") + parts)))->values[0].declared);
  };
  const Bytes one_more_dim = field(1, field(2, field(1, number_field(1, 3))));
  EXPECT_EQ(declared(field(2, tensor_type({"N"})) + field(2, one_more_dim)), "float32[N,3]");
  EXPECT_EQ(declared(field(2, tensor_type({"N"}) + one_more_dim)), "float32[N,3]");
  EXPECT_EQ(declared(field(2, field(4, field(1, tensor_type({"N"})) + field(1, one_more_dim)))), "(float32[N,3])");
  EXPECT_EQ(declared(field(2, tensor_type({"N"}) + sequence_type("") + tensor_type({"2"}))), "float32[2]");

  const Bytes parts = field(5, tensor("", SYMSHAPE_INT64, {2}, number_field(7, 4))) + field(5, number_field(7, 5));
  const auto graph = read(model(node("Constant", {}, {"y"}, attribute("value", 4, parts))));
  EXPECT_EQ(spell(graph->nodes[0].attributes[0].value), "int64[2]=4,5");
}

TEST(OnnxWire, TheRuntimesOwnOpWinsOverAFunctionOfItsName) {
  const auto called = [](const std::string& op_domain, const std::string& op, int64_t version) {
    const Bytes body = field(1, op) + field(4, "i") + field(5, "o") + function_node("Transpose", {"i"}, {"o"});
    return spell(*read(model(input("x") + node(op, {"x"}, {"y"}, domain(op_domain)), version) +
                       opset("com.microsoft", 1) + field(25, body + field(10, op_domain))));
  };
  EXPECT_EQ(called("com.microsoft", "Gelu", 18), "y=Gelu(x)");
  EXPECT_EQ(called("com.microsoft", "Gel", 18), "y=Transpose(x)");
  EXPECT_EQ(called("", "Gelu", 20), "y=Gelu(x)");
  EXPECT_EQ(called("", "Gelu", 19), "y=Transpose(x)");
}

}  // namespace
}  // namespace symshape::onnx_writer
