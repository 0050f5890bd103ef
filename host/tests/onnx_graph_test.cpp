// The ONNX reader on graphs, names, opsets and functions.
#include "core/base/limits.hpp"
#include "host/tests/onnx_reading.hpp"

namespace symshape::onnx_writer {
namespace {

TEST(OnnxGraph, ReadsPortsNodesAndTypes) {
  const auto graph = read(model(input("x", tensor_type({"N", "3", "", "-1"})) +
                                node("Clip", {"x", "", "top"}, {"y", ""}, field(3, "layer/clip")) +
                                initializer(int64_vector("top", {6})) + output("y", unranked_type(SYMSHAPE_INT8)) +
                                value_info("y", tensor_type({"2"})) + value_info("x", tensor_type({}))));
  EXPECT_EQ(spell(*graph), "y,_=Clip(x,_,top)");
  EXPECT_EQ(node_label(*graph, 0), "Clip #0 (layer/clip)");
  ASSERT_EQ(graph->inputs.size(), 1);
  EXPECT_EQ(spell(graph->values[graph->inputs[0].value].declared), "float32[N,3,,]");
  EXPECT_EQ(graph->outputs.at(0).name, "y");
  EXPECT_EQ(spell(graph->values[graph->outputs[0].value].declared), "float32[2]");
  EXPECT_EQ(spell(graph->values[graph->constants.at(0)].declared), "int64[1]=6");
  EXPECT_TRUE(graph->warnings.empty());
}

TEST(OnnxGraph, ReadsSequencesOptionalsAndMaps) {
  const auto graph = read(model(input("s", sequence_type(tensor_type({"N"}))) +
                                input("o", optional_type(tensor_type({"2"}))) + input("m", field(5, ""))));
  EXPECT_EQ(spell(graph->values[graph->inputs[0].value].declared), "(float32[N])");
  EXPECT_EQ(spell(graph->values[graph->inputs[1].value].declared), "float32[2]");
  EXPECT_EQ(spell(graph->values[graph->inputs[2].value].declared), "unknown");
  EXPECT_EQ(graph->warnings, Names{});
}

TEST(OnnxGraph, NamesOpsByDomainAndOpset) {
  const auto graph = read(model(node("A", {}, {}) + node("A", {}, {}, domain("ai.onnx")) +
                                    node("B", {}, {}, domain("ai.onnx.ml")) + node("C", {}, {}, domain("com.x")),
                                30) +
                          opset("ai.onnx.ml", 3));
  Names types;
  for (const core::OpType& type : graph->op_types) {
    types.push_back(std::string(type.name) + "-" + std::to_string(type.version));
  }
  EXPECT_EQ(types, (Names{"ai.onnx.A-30", "ai.onnx.ml.B-3", "com.x.C-1"}));
  EXPECT_EQ(graph->warnings,
            (Names{"the model uses opset 30 of ai.onnx, newer than symshape knows; its ops are read as in opset 29",
                   "the model imports no opset of 'com.x'; its ops are read as in opset 1"}));
  EXPECT_TRUE(read(model(node("A", {}, {}), 29))->warnings.empty());
}

TEST(OnnxGraph, AnInitializerIsAnInputOnlyIfACallerCouldChangeItsShape) {
  const Bytes graph = input("fixed", tensor_type({"2"}, SYMSHAPE_INT64)) +
                      input("free", tensor_type({"N"}, SYMSHAPE_INT64)) + initializer(int64_vector("fixed", {1, 2})) +
                      initializer(int64_vector("free", {3}));
  const auto recent = read(model(graph));
  ASSERT_EQ(recent->inputs.size(), 1);
  EXPECT_EQ(spell(recent->values[recent->inputs[0].value].declared), "int64[N]");
  EXPECT_EQ(recent->constants.size(), 1);
  EXPECT_EQ(recent->warnings,
            Names{"inputs that have an initializer are assumed to keep its contents, except when rewriting: 'fixed'"});

  const auto old = read(model(graph, 8, 3));
  EXPECT_TRUE(old->inputs.empty());
  EXPECT_EQ(old->constants.size(), 2);
  EXPECT_TRUE(old->warnings.empty());
}

TEST(OnnxGraph, SortsNodesByOperandsAndByWhatSubgraphsCapture) {
  const Bytes inner = node("If", {"x"}, {"r"}, branches(output("b"), output("x"))) + output("r");
  const auto graph = read(model(input("x") + node("If", {"x"}, {"c"}, graph_attribute("g", inner)) +
                                node("Neg", {"a"}, {"b"}) + node("Abs", {"x"}, {"a"})));
  EXPECT_EQ(spell(*graph), "a=Abs(x) b=Neg(a) c=If(x){: r=If(x){:  ->b}{:  ->x} ->r}");
  EXPECT_EQ(node_label(*graph, 0), "Abs #2");
}

TEST(OnnxGraph, SortsALongChainWithoutRecursion) {
  constexpr int kLength = 50'000;
  Bytes nodes = input("0");
  for (int i = kLength; i > 0; --i) nodes += node("Neg", {std::to_string(i - 1)}, {std::to_string(i)});
  const auto graph = read(model(nodes));
  EXPECT_EQ(graph->nodes.front().number, kLength - 1);
  EXPECT_EQ(graph->nodes.back().number, 0);
}

TEST(OnnxGraph, KeepsRepeatedNamesOfSubgraphsApart) {
  const Bytes branch = node("Neg", {"x"}, {"t"}) + output("t");
  const Bytes body = input("x") + node("Abs", {"x"}, {"y"}) + output("y");
  const auto graph = read(model(input("x") + node("If", {"x"}, {"t@2"}, branches(branch, branch)) +
                                node("Loop", {}, {"y"}, graph_attribute("body", body)) + node("Neg", {"x"}, {"z"})));
  EXPECT_EQ(spell(*graph),
            "t@2=If(x){: t=Neg(x) ->t}{: t@2@=Neg(x) ->t@2@} y=Loop(){x@3: y@3=Abs(x@3) ->y@3} z=Neg(x)");
  const core::Attribute& second = graph->nodes[graph->regions[0].nodes[0]].attributes[1];
  EXPECT_EQ(second.name, "else_branch");
  EXPECT_EQ(second.kind, SYMSHAPE_ATTRIBUTE_INTEGER);
  EXPECT_EQ(*second.integers, 1);
}

TEST(OnnxFunction, ExpandsCallsInPlace) {
  const auto graph = read(
      model(input("x") + node("Outer", {"x"}, {"y", "", "same", "twin"}, domain("local") + field(3, "call"))) +
      function("Outer", {"x", "omitted"}, {"a", "b", "x", "a"},
               function_node("Inner", {"b"}, {"a"}, domain("local")) + function_node("Clip", {"x", "omitted"}, {"b"})) +
      function("Inner", {"a"}, {"b"}, function_node("Neg", {"a"}, {"b"}) + opset("", 13, 9)));
  EXPECT_EQ(spell(*graph), "%4=Clip(x,_) y=Neg(%4) same=Identity(x) twin=Identity(y)");
  EXPECT_EQ(node_label(*graph, 1), "Neg #0 (call)");
  EXPECT_EQ(graph->op_types[graph->nodes[0].type].version, 18);
  EXPECT_EQ(graph->op_types[graph->nodes[1].type].version, 13);
}

TEST(OnnxFunction, ResolvesAttributesFromTheCallThenTheDefaults) {
  const auto fallback = [](const std::string& name) { return field(11, field(1, name) + number_field(3, 7)); };
  const auto graph = read(model(node("F", {}, {}, domain("local") + int_attribute("given", 5))) +
                          function("F", {}, {},
                                   fallback("given") + fallback("usual") +
                                       function_node("Op", {}, {},
                                                     reference("a", 2, "given") + reference("b", 2, "usual") +
                                                         reference("c", 2, "missing"))));
  const auto attributes = graph->nodes.at(0).attributes;
  ASSERT_EQ(attributes.size(), 2);
  EXPECT_EQ(attributes[0].name, "a");
  EXPECT_EQ(*attributes[0].integers, 5);
  EXPECT_EQ(*attributes[1].integers, 7);
}

TEST(OnnxFunction, AGraphArgumentSeesTheCallersNames) {
  const auto graph = read(
      model(input("x") + input("c") + node("F", {"c"}, {"y"}, domain("local") + graph_attribute("g", output("x")))) +
      function("F", {"x"}, {"y"}, function_node("If", {"x"}, {"y"}, reference("then_branch", 5, "g"))));
  EXPECT_EQ(spell(*graph), "y=If(c){:  ->x}");
}

TEST(OnnxFunction, PicksTheOverload) {
  const auto graph = read(model(node("F", {}, {"y"}, domain("local") + field(8, "second"))) +
                          function("F", {}, {"y"}, function_node("First", {}, {"y"})) +
                          function("F", {}, {"y"}, function_node("Second", {}, {"y"}) + field(13, "second")));
  EXPECT_EQ(spell(*graph), "y=Second()");
}

TEST(OnnxFaults, EachNamesItsCause) {
  const Bytes fine = model(input("x") + node("Neg", {"x"}, {"y"}) + output("y"));
  const auto call = [](const std::string& name) { return function_node(name, {}, {}, domain("local")); };
  const Bytes calls_f = model(node("F", {}, {}, domain("local")));
  const std::pair<Bytes, const char*> cases[] = {
      {"", "the file holds no graph: it is truncated, or not an ONNX model"},
      {"\xff\xff\xff", "the file is not an ONNX model: it does not begin as one"},
      {fine.substr(0, 12), "the file is truncated: it ends after 12 bytes, inside a field"},
      {fine.substr(0, fine.size() - 6), "the model imports no opset for its standard ops; the file may be truncated"},
      {model("\x0a\x7f"), "the file is corrupt: it is not valid protobuf (end of buffer exception)"},
      {fine + varint(1000 * 8 + 3) + varint(1001 * 8 + 4),
       "the file is corrupt: it is not valid protobuf (invalid tag exception)"},
      {model(node("Neg", {"b"}, {"a"}) + node("Abs", {"a"}, {"b"})),
       "the graph has a cycle: Abs #1 reads 'a', which depends on its own result"},
      {model(node("If", {}, {"a"}, graph_attribute("g", output("a")))),
       "the graph has a cycle: If #0 reads 'a', which depends on its own result"},
      {model(node("A", {}, {"y\x1b"}) + node("B", {}, {"y\x1b"})), "the name 'y\\x1b' is defined twice"},
      {model(input("x") + node("A", {}, {"x"})), "the name 'x' is defined twice"},
      {model(input("x") + input("x")), "the name 'x' is defined twice"},
      {model(initializer(int64_vector("w", {1})) + initializer(int64_vector("w", {2}))),
       "the name 'w' is defined twice"},
      {model(node("Neg", {"q"}, {"y"})), "Neg #0 reads 'q', which nothing defines"},
      {model(node("If", {}, {}, graph_attribute("g", node("A", {}, {"t"}))) + node("Neg", {"t"}, {"y"})),
       "Neg #1 reads 't', which nothing defines"},
      {model(output("q")), "nothing defines the output 'q'"},
      {model(input("")), "an input of a graph has no name"},
      {model(node("", {}, {})), "a node has no op type"},
      {model(node("If", {}, {}, attribute("g", 5, ""))), "the attribute 'g' must hold one graph, and holds 0"},
      {model(node("A", {}, {}, reference("a", 2, "b"))),
       "the attribute 'a' refers to one of a function, but stands outside any"},
      {calls_f + function("F", {}, {}, call("F")), "the function 'F' is recursive: it calls itself"},
      {calls_f + function("F", {}, {}, call("G")) + function("G", {}, {}, call("F")),
       "the function 'F' is recursive: it calls itself through 'G'"},
      {calls_f + function("F", {}, {}, "") + function("F", {}, {}, ""), "the function 'F' is defined twice"},
      {calls_f + function("F", {}, {"y"}, ""), "the function 'F' reads 'y', which it does not define"},
      {model(node("F", {}, {"y"}, domain("local"))) + function("F", {}, {}, ""),
       "F #0 has more inputs or outputs than the function that it calls"},
  };
  for (const auto& [bytes, message] : cases) EXPECT_EQ(refusal(bytes), message);
  for (size_t size = 0; size < fine.size(); ++size) EXPECT_NE(refusal(fine.substr(0, size)), "accepted") << size;
}

TEST(OnnxFaults, LimitsRefuse) {
  const auto nested_graphs = [](size_t depth) {
    Bytes graph;
    for (size_t i = 0; i < depth; ++i) graph = node("If", {}, {}, graph_attribute("g", graph));
    return model(graph);
  };
  // Each function calls the next `fan_out` times.
  const auto call_tree = [](size_t depth, int fan_out, const Bytes& leaf) {
    Bytes bytes = model(node("0", {}, {}, domain("local"))) + function(std::to_string(depth), {}, {}, leaf);
    for (size_t i = 0; i < depth; ++i) {
      Bytes body;
      for (int k = 0; k < fan_out; ++k) body += function_node(std::to_string(i + 1), {}, {}, domain("local"));
      bytes += function(std::to_string(i), {}, {}, body);
    }
    return bytes;
  };
  Bytes deep_type = tensor_type({});
  for (size_t i = 0; i <= core::kMaxNesting; ++i) deep_type = sequence_type(deep_type);

  EXPECT_EQ(read(nested_graphs(core::kMaxNesting))->regions.size(), core::kMaxNesting + 1);
  const std::pair<Bytes, const char*> cases[] = {
      {nested_graphs(core::kMaxNesting + 1), "subgraphs nest more than 64 levels deep"},
      {call_tree(core::kMaxNesting, 1, ""), "subgraphs and functions nest more than 64 levels deep"},
      {call_tree(40, 2, function_node("Sum", Names(10'000), {})),
       "the model's functions expand to more than 1000000 ops"},
      {model(input("x", deep_type)), "a type nests more than 64 levels deep"},
      {model(input("x", tensor_type(Names(65, "1")))), "a type has more than 64 dimensions"},
      {model(initializer(tensor("w", SYMSHAPE_INT8, Numbers(65, 1)))), "a tensor has more than 64 dimensions"},
  };
  for (const auto& [bytes, message] : cases) EXPECT_EQ(refusal(bytes, core::Fault::over_limit), message);
}

TEST(OnnxGraph, TellsABlockedInputTheChannelsOfItsFilter) {
  const Bytes blocked = domain("com.microsoft.nchwc");
  const auto graph = read(model(input("x") + initializer(tensor("w", SYMSHAPE_FLOAT32, {16, 8, 1, 1})) +
                                node("ReorderInput", {"x"}, {"r"}, blocked) +
                                node("Conv", {"r", "w"}, {"y"}, blocked + int_attribute("group", 2))) +
                          opset("com.microsoft.nchwc", 1));
  ASSERT_EQ(graph->nodes[0].attributes.size(), 1U);
  EXPECT_EQ(graph->nodes[0].attributes[0].name, "symshape.padded_channels");
  EXPECT_EQ(*graph->nodes[0].attributes[0].integers, 16);
}

}  // namespace
}  // namespace symshape::onnx_writer
