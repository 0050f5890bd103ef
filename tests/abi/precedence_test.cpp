// Which of two rules for one op is used.
#include "symshape/pack.hpp"
#include "tests/api/fixtures.hpp"

namespace symshape::precedence_test {
namespace {

void make_scalar(Op& op) { op.set_output(0, Shape{}, DType::float32); }
void add_relu(Registry& registry) { registry.add("ai.onnx.Relu", make_scalar); }
void replace_relu(Registry& registry) { registry.replace("ai.onnx.Relu", make_scalar); }

constexpr symshape_pack kMine{1, sizeof(symshape_pack), "mine", detail::register_rules<add_relu>};
constexpr symshape_pack kAlsoMine{1, sizeof(symshape_pack), "also_mine", detail::register_rules<add_relu>};
constexpr symshape_pack kReplacing{1, sizeof(symshape_pack), "replacing", detail::register_rules<replace_relu>};

bool has_rule_from(const Engine& engine, const std::string& op, const std::string& pack) {
  std::string ops;
  engine.report_ops(append_to(ops), {{"format", "json"}});
  return api_tests::contains(ops, R"("op":")" + op + R"(","pack":")" + pack + '"');
}
bool has_relu_from(const Engine& engine, const std::string& pack) {
  return has_rule_from(engine, "ai.onnx.Relu", pack);
}

TEST(Precedence, AUsersRuleWinsOverABuiltInOneInEitherOrder) {
  Engine after(SYMSHAPE_PACKS_BUILT_IN);
  EXPECT_TRUE(has_relu_from(after, "onnx"));
  after.add_pack(kMine);
  EXPECT_TRUE(has_relu_from(after, "mine"));

  Engine before(0);
  before.add_pack(kMine);
  before.load_packs(BUILT_IN_PACKS);
  EXPECT_TRUE(has_relu_from(before, "mine"));
}

void add_suppression(Registry& registry) { registry.add("TRT.EfficientNMS_TRT", make_scalar); }

TEST(Precedence, AUsersRuleWinsOverAStockRuleFile) {
  static constexpr symshape_pack kPack{1, sizeof(symshape_pack), "mine", detail::register_rules<add_suppression>};
  Engine engine(SYMSHAPE_PACKS_BUILT_IN);
  EXPECT_TRUE(has_rule_from(engine, "TRT.EfficientNMS_TRT", "tensorrt"));
  engine.add_pack(kPack);
  EXPECT_TRUE(has_rule_from(engine, "TRT.EfficientNMS_TRT", "mine"));
}

TEST(Precedence, TwoOfTheUsersRulesClashUnlessOneReplaces) {
  Engine engine(SYMSHAPE_PACKS_BUILT_IN);
  engine.add_pack(kMine);
  EXPECT_TRUE(api_tests::refuses([&] { engine.add_pack(kAlsoMine); }, "in pack 'mine'", SYMSHAPE_BAD_PACK));
  engine.add_pack(kReplacing);
  EXPECT_TRUE(has_relu_from(engine, "replacing"));
}

}  // namespace
}  // namespace symshape::precedence_test
