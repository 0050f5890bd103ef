#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

constexpr int64_t kTwoByAny[] = {2, -1};
constexpr int64_t kFourAndFive[] = {4, 5};

symshape_declaration declared(int64_t rank = 2, symshape_dtype dtype = SYMSHAPE_FLOAT32) {
  return {SYMSHAPE_VALUE_TENSOR, dtype, rank, kTwoByAny, nullptr, 0, nullptr, nullptr, nullptr};
}

symshape_attribute integer_attribute(const int64_t& number) {
  return {SYMSHAPE_ATTRIBUTE_INTEGER, 1, &number, nullptr, nullptr, nullptr};
}

TEST(Builder, BuildsInputsConstantsAndRegions) {
  symshape_declaration sizes = declared(1, SYMSHAPE_INT64);
  sizes.count = 2;
  sizes.integers = kFourAndFive;
  const symshape_declaration item = declared();
  const symshape_declaration list{
      SYMSHAPE_VALUE_LIST, SYMSHAPE_FLOAT32, 0, nullptr, nullptr, -1, nullptr, nullptr, &item};

  Builder builder;
  builder.add_input("x", declared()).add_input("list", list).add_constant("sizes", sizes);
  builder.add_op("sample.Zeros", 1, {"sizes"}, {"zeros"});
  builder.add_op("sample.Call", 1, {"x"}, {"y"}).begin_region({"argument"});
  builder.add_op("sample.Halve", 1, {"argument"}, {"half"}, "neck/split").end_region({"half"});
  builder.add_attribute("body", integer_attribute(0)).add_output("y");
  const Analysis analysis = sample_engine().infer(builder.finish());

  EXPECT_STREQ(analysis.find_value("zeros").type->text, "float32[4, 5]");
  EXPECT_STREQ(analysis.output(0).type->text, "float32[2, x_1 // 2]");
  EXPECT_STREQ(analysis.condition(0).ops[0], "Halve #2 (neck/split)");
  EXPECT_EQ(analysis.input(1).type->count, -1);
  EXPECT_EQ(sample_engine().infer(builder.finish()).info().value_count, 0U);
}

TEST(Builder, RefusesAMalformedGraphAndStaysUsable) {
  Builder builder;
  builder.add_input("x", declared());
  EXPECT_TRUE(refuses([&] { builder.add_input("x", declared()); }, "'x' is defined twice"));
  EXPECT_TRUE(refuses([&] { builder.add_input("", declared()); }, "must not be empty"));
  EXPECT_TRUE(refuses([&] { builder.add_op("sample.Copy", 1, {"x"}, {"y", "y"}); }, "'y' is defined twice"));
  EXPECT_TRUE(refuses([&] { builder.add_op("sample.Copy", 1, {"y"}, {"y"}); }, "'y' is not defined"));
  EXPECT_TRUE(refuses([&] { builder.add_attribute("body", integer_attribute(0)); }, "no op yet"));
  EXPECT_TRUE(refuses([&] { builder.begin_region({}); }, "no op yet"));
  EXPECT_TRUE(refuses([&] { builder.end_region({}); }, "no region has begun"));

  builder.add_op("sample.Call", 1, {"x"}, {"y"}).add_attribute("body", integer_attribute(0));
  EXPECT_TRUE(refuses([&] { builder.add_attribute("body", integer_attribute(1)); }, "already has"));
  builder.begin_region({"argument"});
  EXPECT_TRUE(refuses([&] { builder.end_region({"y"}); }, "'y' cannot be seen"));
  EXPECT_TRUE(refuses([&] { builder.finish(); }, "has begun and not ended"));
  builder.end_region({"argument"});
  EXPECT_TRUE(refuses([&] { builder.add_output("argument"); }, "'argument' cannot be seen"));
  EXPECT_STREQ(sample_engine().infer(builder.add_output("y").finish()).output(0).type->text, "float32[2, x_1]");
}

TEST(Builder, RefusesMalformedDeclarations) {
  const auto with = [](const std::function<void(symshape_declaration&)>& change) {
    return [change] {
      symshape_declaration type = declared(1);
      change(type);
      Builder().add_constant("c", type);
    };
  };
  using Type = symshape_declaration&;
  EXPECT_TRUE(refuses(with([](Type type) { type.kind = 17; }), "kind"));
  EXPECT_TRUE(refuses(with([](Type type) { type.dtype = 999; }), "no dtype 999"));
  EXPECT_TRUE(refuses(with([](Type type) { type.rank = -2; }), "the rank must not be -2"));
  EXPECT_TRUE(refuses(with([](Type type) { type.rank = 65; }), "limit of 64", SYMSHAPE_OVER_LIMIT));
  EXPECT_TRUE(refuses(with([](Type type) { type.sizes = nullptr; }), "'sizes' must not be null"));
  EXPECT_TRUE(refuses(with([](Type type) { type.count = 3; }), "the count of elements"));
  EXPECT_TRUE(refuses(with([](Type type) { type.count = 2; }), "exactly one of"));
  const auto hold_itself = [](Type type) {
    type = {SYMSHAPE_VALUE_LIST, 0, 0, nullptr, nullptr, 1, nullptr, nullptr, &type};
  };
  EXPECT_TRUE(refuses(with(hold_itself), "nesting", SYMSHAPE_OVER_LIMIT));
}

TEST(Builder, RefusesMalformedAttributesAndDeepRegions) {
  Builder builder;
  builder.add_op("sample.Call", 1, {}, {});
  const auto with = [&](int64_t kind, int64_t count) {
    return [=, &builder] { builder.add_attribute("a", {kind, count, nullptr, nullptr, nullptr, nullptr}); };
  };
  EXPECT_TRUE(refuses(with(SYMSHAPE_ATTRIBUTE_VALUE, 1), "kind"));
  EXPECT_TRUE(refuses(with(SYMSHAPE_ATTRIBUTE_REAL, 0), "count must be 1"));
  EXPECT_TRUE(refuses(with(SYMSHAPE_ATTRIBUTE_TEXTS, -1), "must not be -1"));
  EXPECT_TRUE(refuses(with(SYMSHAPE_ATTRIBUTE_TEXTS, 2), "'texts' must not be null"));

  for (int depth = 0; depth < 64; ++depth) builder.begin_region({}).add_op("sample.Call", 1, {}, {});
  EXPECT_TRUE(refuses([&] { builder.begin_region({}); }, "more than 64 deep", SYMSHAPE_OVER_LIMIT));
}

}  // namespace
}  // namespace symshape::api_tests
