// Rule files as packs.
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/rule_files/rule_file_fixture.hpp"

namespace symshape::rule_file_tests {
namespace {

std::string first_size_of_y(const Analysis& analysis) { return analysis.find_value("y").type->dims[0]; }

TEST_F(RuleFile, AFolderLoadsItsFilesInOrderButNoHiddenOne) {
  write("a.First(x[N, T]) -> [2*T]", "1.rules");
  write("a.Op = a.First", "2.RULES");
  write("# Nothing yet.", "3.rules");
  write("not rules", "._1.rules");
  Engine engine(0);
  engine.load_packs(folder);
  EXPECT_EQ(first_size_of_y(engine.infer(model_of_one_op())), "2*T");
}

TEST_F(RuleFile, WinsOverABuiltInRuleAndClashesWithAnothers) {
  EXPECT_EQ(test_report("ai.onnx.Relu(x[N]) -> [2*N]\ntest ai.onnx.Relu(int8[N]) -> int8[2*N]"),
            "1 passed, 0 failed\n");
  Engine engine = engine_with("a.Op(x[N, T]) -> [T]");
  engine.load_packs(folder / "my.rules");
  const std::string error = error_of([&] { engine.load_packs(write("\na.Op(x) -> []", "other.rules")); });
  EXPECT_PRED2(contains, error, "other.rules:2:1: 'a.Op' already has a rule in pack 'my'");
  EXPECT_PRED2(contains, error_of([&] { engine.load_packs(write("a.Op(x[N, T]) -> [N]")); }), "already has a rule");
}

TEST_F(RuleFile, ABuiltInOneLeavesOpenAnOpThatItMisses) {
  EXPECT_EQ(test_report("test ai.onnx.EfficientNMS_TRT(float32[N, 9, 4]) -> unknown in doubt"), "1 passed, 0 failed\n");
}

TEST_F(RuleFile, OneThatFailsRegistersNothing) {
  Engine engine(0);
  EXPECT_PRED2(contains, error_of([&] { engine.load_packs(write("a.Op(x[N, T]) -> [N]\nwrong")); }), ":2:1: ");
  engine.load_packs(write("a.Op(x[N, T]) -> [T]"));
  EXPECT_EQ(first_size_of_y(engine.infer(model_of_one_op())), "T");
}

TEST_F(RuleFile, AFileOfAnotherKindIsToldHowToLoad) {
  EXPECT_PRED2(contains, error_of([&] { Engine(0).load_packs(write("a.Op(x) -> []", "my.txt")); }),
               "must end in .rules");
  EXPECT_PRED2(contains, error_of([&] { Engine(0).load_packs(write("", "my.py")); }), "packs= in Python");
}

TEST_F(RuleFile, AnAnalysisKeepsItsRulesWithoutTheEngine) {
  const Analysis analysis = [&] {
    Engine engine = engine_with("a.First(x[N, T]) -> [N*T] if T % 4 == 0");
    engine.load_packs(write("a.Op = a.First", "other.rules"));
    return engine.infer(model_of_one_op());
  }();
  std::string report;
  analysis.report_explain("y", append_to(report));
  EXPECT_PRED2(contains, report, "N*T");
  EXPECT_EQ(analysis.check({{"input", "x=1,0", 0, nullptr, nullptr}}).info().verdict, SYMSHAPE_VERDICT_VALID);
}

TEST_F(RuleFile, StatesViewsAndCosts) {
  const auto cost_report = [&](const std::string& rule) {
    std::string report;
    engine_with(rule)
        .infer(model_of_one_op())
        .cost({{"input", "x=16,64", 0, nullptr, nullptr}})
        .report(append_to(report), {{"format", "json"}});
    return nlohmann::json::parse(report);
  };
  const nlohmann::json stated = cost_report("a.Op(x[N, T]) -> [N*T] views x cost 3*N*T");
  const nlohmann::json unstated = cost_report("a.Op(x[N, T]) -> [N*T]");
  EXPECT_EQ(stated["macs"], 3 * 16 * 64);
  EXPECT_EQ(stated["uncounted"].size(), 0);
  EXPECT_EQ(unstated["uncounted"].size(), 1);
  EXPECT_EQ(cost_report("a.Op(x[N, T]; n=0) -> [N] cost N // n")["uncounted"].size(), 1);
  EXPECT_EQ(cost_report("a.Op = ai.onnx.Relu")["uncounted"].size(), 0);
  EXPECT_EQ(unstated["arena"]["live_bytes"].get<int>() - stated["arena"]["live_bytes"].get<int>(), 4 * 16 * 64);
}

TEST_F(RuleFile, ServesSeveralThreadsFromItsFirstUse) {
  const Engine engine = engine_with("a.Op(x[N, T]) -> [N*T]");
  const Model model = model_of_one_op();
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads)
    thread = std::thread([&] { EXPECT_EQ(first_size_of_y(engine.infer(model)), "N*T"); });
  for (std::thread& thread : threads) thread.join();
}

TEST_F(RuleFile, AnOpIsTestedFromSettings) {
  Engine engine = engine_with("a.Op(x[N]; n) -> [N - n], [K] for K in 0..N");
  const auto fault = [&](std::initializer_list<std::pair<const char*, const char*>> more) {
    Settings settings{{"operand", "int8[N]", 0, nullptr, nullptr}, {"attr", "n=3", 0, nullptr, nullptr}};
    for (const auto& [name, text] : more) settings.push_back({name, text, 0, nullptr, nullptr});
    return engine.test_op("a.Op", settings);
  };
  EXPECT_EQ(fault({{"gives", "int8[N - 3]"},
                   {"gives", "int8[K]"},
                   {"bounds", "K in 0..N"},
                   {"needs", "N > 1"},
                   {"cross-check", nullptr}}),
            "");
  EXPECT_EQ(fault({{"dim", "N=3.."}, {"needs-only", "True"}}), "");
  EXPECT_PRED2(contains, fault({{"needs-only", "N > 1"}}), "it also refuses");
  EXPECT_PRED2(contains, fault({{"outputs", "3"}, {"needs", "N > 1"}}), "the op has 3 results");
  EXPECT_PRED2(contains,
               error_of(
                   [&] {
                     fault({{"attr", "n=[1, \"a\"]"}});
                   },
                   SYMSHAPE_BAD_ARGUMENT),
               "only numbers or only texts");
}

}  // namespace
}  // namespace symshape::rule_file_tests
