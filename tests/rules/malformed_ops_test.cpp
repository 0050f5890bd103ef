// Every built-in rule meets seeded, malformed ops: missing operands, wrong ranks, axes out of range, zero strides, and
// huge or wrongly typed attributes. None may crash or hang, and each error must name the op.
// SYMSHAPE_TEST_ROUNDS sets how many cases each rule gets.
#include <gtest/gtest.h>

#include <cstdlib>

#include "sdk/testing/source_pack.hpp"
#include "tests/rules/op_explorer.hpp"
#include "tests/rules/spy_pack.hpp"

extern "C" const char symshape_pack_under_test[];

namespace symshape::rule_tests {
namespace {

TEST(OpExplorer, ReachesAMistakeBehindSeveralChecks) {
  Engine engine(0);
  engine.add_pack(testing::source_pack());
  add_spied_pack(engine, symshape_pack_under_test);
  EXPECT_NE(OpExplorer(engine, "faulty.Deep", 1).explore(1000).find("a stride of 0"), std::string::npos);
}

class MalformedOps : public ::testing::TestWithParam<std::string> {};

TEST_P(MalformedOps, AreAnsweredOrRejectedByName) {
  const char* chosen = std::getenv("SYMSHAPE_TEST_ROUNDS");
  const int rounds = chosen == nullptr ? 200 : std::stoi(chosen);
  Engine engine(0);
  engine.add_pack(testing::source_pack());
  const std::vector<SpiedOp> ops = add_spied_pack(engine, BUILT_IN_PACKS "/" + GetParam() + ".so");

  uint32_t seed = 0;
  size_t answered = 0;
  for (const SpiedOp& op : ops) {
    OpExplorer explorer(engine, op.name, ++seed);
    const std::string fault = explorer.explore(op.shares_rule ? rounds / 5 : rounds);
    if (!fault.empty()) ADD_FAILURE() << fault;
    if (explorer.was_answered()) ++answered;
  }
  // Cases that all stop at a rule's first check would prove little.
  EXPECT_GT(answered, ops.size() / 2);
  RecordProperty("answered", std::to_string(answered) + " of " + std::to_string(ops.size()));
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, MalformedOps,
                         ::testing::Values("unary", "binary", "multiary", "nullary", "rnn_loss", "control_flow",
                                           "legacy", "onnx", "stock"),
                         [](const auto& pack) { return pack.param; });

}  // namespace
}  // namespace symshape::rule_tests
