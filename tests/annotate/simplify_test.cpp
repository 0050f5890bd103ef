// Simplifying through the public API. tests/differential runs the results.
#include "host/tests/onnx_reading.hpp"
#include "symshape/symshape.hpp"

namespace symshape::onnx_writer {
namespace {

Bytes simplified(const Bytes& bytes, const Options& options = {}) {
  static const Engine engine(SYMSHAPE_PACKS_BUILT_IN);
  Settings settings;
  for (const symshape_option& option : options.raw())
    settings.push_back({option.name, option.value, 0, nullptr, nullptr});
  Bytes result;
  const symshape_node_counts counts = engine.simplify_bytes(bytes, append_to(result), settings);
  EXPECT_EQ(counts.before, read(bytes)->nodes.size());
  EXPECT_EQ(counts.after, read(result)->nodes.size());
  return result;
}

// The result's nodes, with each integer constant's elements in place of its name.
std::string nodes_of(const Bytes& bytes, const Options& options = {}) {
  const Bytes result = simplified(bytes, options);
  EXPECT_TRUE(simplified(result) == result || !options.raw().empty()) << "a second pass changed it";
  const auto graph = read(result);
  for (const core::ValueId id : graph->constants) {
    const std::string type = spell(graph->values[id].declared);
    if (type.find('=') != std::string::npos)
      graph->values[id].name = graph->arena.copy("[" + type.substr(type.find('=') + 1) + "]");
  }
  return spell(*graph);
}

Bytes numbers(const std::string& name, const Numbers& elements) { return initializer(int64_vector(name, elements)); }
Bytes concat(const Names& parts, const std::string& result) {
  return node("Concat", parts, {result}, int_attribute("axis", 0));
}

// The vector [tensor.shape[axis]], in three nodes.
Bytes size_of(const std::string& tensor_name, int64_t axis, const std::string& name) {
  return initializer(tensor(name + "_i", SYMSHAPE_INT64, {}, number_field(7, axis))) + numbers(name + "_a", {0}) +
         node("Shape", {tensor_name}, {name + "_s"}) + node("Gather", {name + "_s", name + "_i"}, {name + "_g"}) +
         node("Unsqueeze", {name + "_g", name + "_a"}, {name});
}

Bytes split_heads(const std::string& from, const std::string& to) {
  return size_of(from, 0, to + "b") + size_of(from, 1, to + "s") + numbers(to + "h", {2, 4}) +
         concat({to + "b", to + "s", to + "h"}, to + "t") + node("Reshape", {from, to + "t"}, {to});
}

Bytes batch() { return input("x", tensor_type({"B", "S", "8"})); }

TEST(Simplify, AReshapeCopiesTheSizesThatItKeeps) {
  const Bytes bytes = model(batch() + split_heads("x", "y") + output("y"));
  EXPECT_EQ(nodes_of(bytes), "y=Reshape(x,[0,0,2,4])");
  EXPECT_NE(simplified(bytes).find(output("y", tensor_type({"B", "S", "2", "4"}))), Bytes::npos);
}

TEST(Simplify, AMinusOneNeverStandsBesideASizeThatMayBeZero) {
  const Bytes bytes = model(input("x", tensor_type({"B", "H", "W"})) + size_of("x", 0, "b") + size_of("x", 1, "h") +
                            size_of("x", 2, "w") + node("Mul", {"h", "w"}, {"a"}) + concat({"b", "a"}, "t") +
                            node("Reshape", {"x", "t"}, {"y"}, int_attribute("allowzero", 1)) + output("y"));
  EXPECT_EQ(nodes_of(bytes).find("-1"), std::string::npos);
  EXPECT_EQ(nodes_of(bytes, {{"dim", "B=1.."}}), "y=Reshape(x,[0,-1])");
}

TEST(Simplify, ASizeIsTakenOnceFromATensorThatCarriesIt) {
  const Bytes graph = input("x", tensor_type({"N"})) + concat({"x", "x"}, "d") + size_of("x", 0, "n") +
                      size_of("x", 0, "m") + node("Add", {"n", "m"}, {"sum"}) + node("Add", {"m", "n"}, {"again"}) +
                      node("ConstantOfShape", {"sum"}, {"a"}) + node("ConstantOfShape", {"again"}, {"b"}) +
                      node("Sum", {"a", "b", "d"}, {"y"}) + output("y");
  EXPECT_EQ(nodes_of(model(graph)), "d=Concat(x,x) size_0=Shape(d) a=ConstantOfShape(size_0) y=Sum(a,a,d)");
}

TEST(Simplify, DivisionStillTruncates) {
  const Bytes graph = input("x", tensor_type({"N"})) + node("Shape", {"x"}, {"n"}) + numbers("five", {5}) +
                      numbers("two", {2}) + node("Sub", {"n", "five"}, {"d"}) + node("Div", {"d", "two"}, {"y"}) +
                      output("y");
  EXPECT_EQ(nodes_of(model(graph)), "n=Shape(x) d=Sub(n,[5]) y=Div(d,[2])");
}

TEST(Simplify, OpsThatDoNothingGo) {
  const Bytes graph = batch() + node("Shape", {"x"}, {"s"}) + node("Expand", {"x", "s"}, {"a"}) +
                      numbers("ones", {1, 1, 1}) + node("Tile", {"a", "ones"}, {"b"}) + numbers("zeros", {0, 0, 0}) +
                      node("Slice", {"b", "zeros", "s"}, {"c"}) + concat({"zeros", "zeros"}, "pads") +
                      node("Pad", {"c", "pads"}, {"d"}) +
                      node("Cast", {"d"}, {"e"}, int_attribute("to", SYMSHAPE_FLOAT32)) + node("Neg", {"e"}, {"f"}) +
                      node("Reshape", {"f", "s"}, {"y"}) + node("Abs", {"x"}, {"unused"}) + output("y");
  EXPECT_EQ(nodes_of(model(graph)), "y=Neg(x)");
}

TEST(Simplify, AConcatWithAnEmptyCacheGoes) {
  const Bytes graph = batch() + initializer(tensor("cache", SYMSHAPE_FLOAT32, {0, 3, 8})) +
                      concat({"cache", "x"}, "all") + node("Neg", {"all"}, {"y"}) + output("y");
  EXPECT_EQ(nodes_of(model(graph), {{"dim", "S=3"}}), "y=Neg(x)");
}

TEST(Simplify, AnOpThatOnlyKeepsTheShapeStays) {
  const Bytes graph = input("x", tensor_type({"4"})) + numbers("pads", {1, -1}) + node("Pad", {"x", "pads"}, {"p"}) +
                      numbers("back", {-1}) + numbers("end", {-9}) +
                      node("Slice", {"p", "back", "end", "", "back"}, {"y"}) + output("y");
  EXPECT_EQ(nodes_of(model(graph)), "p=Pad(x,[1,-1]) y=Slice(p,[-1],[-9],_,[-1])");
}

TEST(Simplify, TheLastOpToEnforceAConditionStays) {
  const Bytes inputs = input("a", tensor_type({"M"})) + input("b", tensor_type({"N"}));
  const Bytes measured = inputs + node("Add", {"a", "b"}, {"sum"}) + node("Shape", {"sum"}, {"y"}) + output("y");
  EXPECT_EQ(nodes_of(model(measured)), "sum=Add(a,b) y=Shape(sum)");
  EXPECT_EQ(nodes_of(model(node("Mul", {"a", "b"}, {"z"}) + measured + output("z"))), "z=Mul(a,b) y=Shape(z)");
  // Afterwards the two sizes are equal, but only because of this op.
  const Bytes reshaped = inputs + node("Shape", {"b"}, {"s"}) + node("Reshape", {"a", "s"}, {"y"}) + output("y");
  EXPECT_EQ(nodes_of(model(reshaped)), "s=Shape(b) y=Reshape(a,s)");
}

TEST(Simplify, AProvedIfBecomesItsBranch) {
  const auto with = [](int64_t axis) {
    const Bytes squeezed = node("Squeeze", {"x", "one"}, {"t"}) + output("t");
    return model(batch() + numbers("one", {1}) + size_of("x", axis, "n") + node("Equal", {"n", "one"}, {"c"}) +
                 node("If", {"c"}, {"y"}, branches(squeezed, split_heads("x", "t") + output("t"))) + output("y"));
  };
  EXPECT_EQ(nodes_of(with(2)), "y=Reshape(x,[0,0,2,4])");
  EXPECT_EQ(nodes_of(with(1)),
            "size_0=Shape(x) c=Equal(size_0,[1]) y=If(c){: t=Squeeze(x,[1]) ->t}{: t_2=Reshape(x,[0,0,2,4]) ->t_2}");
}

TEST(Simplify, AFunctionIsInlinedWhereThatCanGain) {
  const Bytes functions = opset("local", 1) + function("Plain", {"i"}, {"o"}, function_node("Neg", {"i"}, {"o"})) +
                          function("Like", {"i"}, {"o"},
                                   function_node("Shape", {"i"}, {"s"}) + function_node("Expand", {"i", "s"}, {"e"}) +
                                       function_node("Cast", {"e"}, {"o"}, reference("to", 2, "dtype")));
  const auto like = [](const std::string& from, const std::string& to, symshape_dtype dtype) {
    return node("Like", {from}, {to}, domain("local") + int_attribute("dtype", dtype));
  };
  const Bytes bytes = model(batch() + like("x", "a", SYMSHAPE_FLOAT32) + node("Plain", {"a"}, {"b"}, domain("local")) +
                            like("b", "y", SYMSHAPE_INT32) + output("y")) +
                      functions;
  EXPECT_EQ(nodes_of(bytes), "b=Neg(x) y=Cast(b)");
  EXPECT_EQ(simplified(bytes).find("Like"), Bytes::npos);
  EXPECT_NE(simplified(bytes).find(function("Plain", {"i"}, {"o"}, function_node("Neg", {"i"}, {"o"}))), Bytes::npos);
}

TEST(Simplify, AnOpWithoutARuleStaysWithAllThatFeedsIt) {
  const Bytes graph = batch() + node("Shape", {"x"}, {"s"}) + node("Expand", {"x", "s"}, {"e"}) +
                      node("Odd", {"e"}, {"unused"}) + split_heads("x", "y") + output("y");
  EXPECT_EQ(nodes_of(model(graph)), "s=Shape(x) e=Expand(x,s) unused=Odd(e) y=Reshape(x,[0,0,2,4])");
}

TEST(Simplify, FixedShapesAreWrittenIntoTheInputs) {
  const Bytes bytes = model(batch() + input("any", unranked_type(SYMSHAPE_FLOAT32)) + node("Shape", {"any"}, {"s"}) +
                            node("Reshape", {"x", "s"}, {"y"}) + output("y"));
  const Options options{{"input", "x=1x3x8"}, {"input", "a*=6x4"}};
  EXPECT_EQ(nodes_of(bytes, options), "y=Reshape(x,[6,4])");
  const Bytes result = simplified(bytes, options);
  EXPECT_NE(result.find(input("x", tensor_type({"1", "3", "8"})) + input("any", tensor_type({"6", "4"}))), Bytes::npos);
  for (const char* wrong : {"x=1x3", "x=1x3x9", "z=1"})
    EXPECT_THROW(simplified(bytes, {{"input", wrong}}), Error) << wrong;
}

TEST(Simplify, KeepsWeightsMetadataAndUnknownFields) {
  const Bytes weights = field(9, Bytes(80'000, 'w')), metadata = field(14, field(1, "author") + field(2, "us"));
  const Bytes unknown = group(99, field(1, "kept"));
  const Bytes result =
      simplified(model(batch() + initializer(tensor("w", SYMSHAPE_FLOAT32, {8, 2500}, weights)) +
                       initializer(tensor("dead", SYMSHAPE_INT8, {80'000}, field(9, Bytes(80'000, 'd')))) +
                       node("MatMul", {"x", "w"}, {"y"}, field(6, "a doc string") + unknown) + output("y")) +
                 metadata);
  for (const Bytes& part : {weights, metadata, field(6, "a doc string") + unknown, opset("", 18)}) {
    EXPECT_NE(result.find(part), Bytes::npos);
  }
  EXPECT_LT(result.size(), 81'000);
}

TEST(Simplify, BeforeIrVersion4AConstantIsANode) {
  EXPECT_EQ(nodes_of(model(input("x", tensor_type({"2", "3"})) + input("z", tensor_type({"6"})) +
                               node("Shape", {"z"}, {"s"}) + node("Reshape", {"x", "s"}, {"y"}) + output("y"),
                           9, 3)),
            "size_0=Constant() y=Reshape(x,size_0)");
}

TEST(Simplify, ALongChainOfSharedSizesTakesNoDeepRecursion) {
  Bytes graph = input("x", tensor_type({"N"})) + node("Shape", {"x"}, {"s0"});
  for (int i = 0; i < 3000; ++i) {
    const std::string last = "s" + std::to_string(i), twice = "t" + std::to_string(i);
    graph += node("Add", {last, last}, {twice}) + node("Sub", {twice, last}, {"s" + std::to_string(i + 1)});
  }
  EXPECT_EQ(nodes_of(model(graph + output("s3000"))), "s3000=Shape(x)");
}

}  // namespace
}  // namespace symshape::onnx_writer
