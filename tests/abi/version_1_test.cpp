// A pack of version 1 is given only the kinds of element that it knows.
#include "symshape/pack.hpp"
#include "tests/api/fixtures.hpp"

namespace symshape::version_1_test {
namespace {

// {N, N / 3, N * 0.7, N / 3 * 3}, each in float32.
void make_floats(Op& op) {
  const auto step = [](int32_t operation, const Element& a, double b) {
    return compute_float(operation, DType::float32, a, Element::real(b));
  };
  const Element size = step(SYMSHAPE_FLOAT_CONVERT, op.input(0).shape()[0], 0);
  const Element third = step(SYMSHAPE_FLOAT_DIVIDE, size, 3);
  op.set_output(0, Value::tensor({4}, DType::float32,
                                 {size, third, step(SYMSHAPE_FLOAT_MULTIPLY, size, 0.7),
                                  step(SYMSHAPE_FLOAT_MULTIPLY, third, 3)}));
}

// The shape has each element's kind, and then the quotient's parts.
void show_elements(Op& op) {
  const Elements elements = *op.input(0).elements();
  Shape shape;
  for (const Element& element : elements) shape.push_back(element.raw().kind);
  if (elements[1].kind() == Element::Kind::quotient) shape = shape + Shape{elements[1].value(), elements[1].divisor()};
  op.set_output(0, shape, DType::boolean);
}

void add_maker(Registry& registry) { registry.add("sample.Floats", make_floats); }
void add_shower(Registry& registry) { registry.add("sample.Show", show_elements); }

std::string shown_to(uint32_t version) {
  using namespace onnx_writer;
  static constexpr symshape_pack kMaker{SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), "maker",
                                        detail::register_rules<add_maker>};
  const symshape_pack shower{version, sizeof(symshape_pack), "shower", detail::register_rules<add_shower>};
  Engine engine{0};
  engine.add_pack(kMaker);
  engine.add_pack(shower);
  const std::string graph = input("x", tensor_type({"N"})) + api_tests::sample_node("Floats", {"x"}, "t") +
                            api_tests::sample_node("Show", {"t"}, "y") + output("y");
  return engine.infer(Model::from_bytes(api_tests::sample_bytes(graph))).output(0).type->text;
}

TEST(Version1, GetsIntegersQuotientsAndProductsForFloats) {
  EXPECT_EQ(shown_to(1), "bool[1, 3, 4, 0, N, 3]");
  EXPECT_EQ(shown_to(SYMSHAPE_ABI_VERSION), "bool[5, 5, 5, 5]");
}

}  // namespace
}  // namespace symshape::version_1_test
