#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

using namespace onnx_writer;

TEST(Analysis, OutlivesItsEngineAndModelAndDescribesValues) {
  const Analysis analysis = analyse(halving_bytes(), {{"dim", "N=3"}});
  EXPECT_EQ(analysis.info().input_count, 1U);
  EXPECT_EQ(analysis.info().output_count, 2U);
  EXPECT_EQ(analysis.info().value_count, 3U);
  EXPECT_STREQ(analysis.input(0).type->text, "float32[N, C]");

  const symshape_value_info& y = analysis.output(0);
  EXPECT_STREQ(y.name, "y");
  EXPECT_EQ(y.type->dtype, SYMSHAPE_FLOAT32);
  ASSERT_EQ(y.type->rank, 2);
  EXPECT_EQ(y.type->sizes[0], 3);
  EXPECT_EQ(y.type->sizes[1], -1);
  EXPECT_STREQ(y.type->dims[1], "C // 2");
  EXPECT_EQ(analysis.find_value("y").type, y.type);
  EXPECT_EQ(&analysis.output(0), &y);
}

TEST(Analysis, GivesConditionsWithTheirOpsAndSymbolsWithTheirBounds) {
  const Analysis analysis = analyse(halving_bytes(), {{"dim", "N=2..8"}});
  ASSERT_EQ(analysis.info().condition_count, 1U);
  const symshape_condition_info& even = analysis.condition(0);
  EXPECT_STREQ(even.holds, "C % 2 == 0");
  EXPECT_STREQ(even.message, "the width must be even");
  ASSERT_EQ(even.op_count, 1U);
  EXPECT_STREQ(even.ops[0], "Halve #0");
  EXPECT_FALSE(even.on_data);

  EXPECT_STREQ(analysis.symbol(0).name, "N");
  EXPECT_STREQ(analysis.symbol(0).lower, "2");
  EXPECT_STREQ(analysis.symbol(0).upper, "8");
  const symshape_symbol_info& count = analysis.symbol(2);
  EXPECT_STREQ(count.name, analysis.output(1).type->dims[0]);
  EXPECT_EQ(count.kind, SYMSHAPE_SYMBOL_OPEN);
  EXPECT_STREQ(count.upper, "N*(C // 2)");
  EXPECT_STREQ(count.op, "Nonzero #1");
}

TEST(Analysis, MarksConditionsOnData) {
  const Analysis analysis =
      analyse(sample_bytes(input("x", tensor_type({"N"})) + sample_node("Nonzero", {"x"}, "a") +
                           sample_node("Nonzero", {"x"}, "b") + sample_node("PairUp", {"a", "b"}, "y")));
  ASSERT_EQ(analysis.info().condition_count, 1U);
  EXPECT_TRUE(analysis.condition(0).on_data);
}

TEST(Analysis, LogsAnOpWithoutARuleAndPrintsNothing) {
  std::string log;
  const Engine engine = sample_engine(
      [](void* context, int32_t level, const char* message) {
        EXPECT_EQ(level, SYMSHAPE_LOG_WARNING);
        *static_cast<std::string*>(context) += message;
      },
      &log);
  const Model mystery =
      Model::from_bytes(sample_bytes(sample_node("Mystery", {}, "y") + output("y", tensor_type({"2"}))));
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  const Analysis analysis = engine.infer(mystery);
  EXPECT_EQ(::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr(), "");

  EXPECT_TRUE(contains(log, "sample.Mystery")) << log;
  EXPECT_TRUE(analysis.output(0).assumed);
  const symshape_note_info& last = analysis.note(analysis.info().note_count - 1);
  EXPECT_EQ(last.kind, SYMSHAPE_NOTE_MISSING_RULE);
  EXPECT_STREQ(last.text, "sample.Mystery");
  EXPECT_EQ(engine.infer(mystery, {{"ignore-declared"}}).output(0).type->kind, SYMSHAPE_VALUE_UNKNOWN);
}

TEST(Analysis, RefusesBadOptionsAndNames) {
  const std::string bytes = halving_bytes();
  EXPECT_TRUE(refuses([&] { analyse(bytes, {{"dims", "N=1"}}); }, "did you mean 'dim'"));
  EXPECT_TRUE(refuses([&] { analyse(bytes, {{"dim"}}); }, "needs a value"));
  EXPECT_TRUE(refuses([&] { analyse(bytes, {{"ignore-declared", "no"}}); }, "takes no value"));
  EXPECT_TRUE(refuses([&] { analyse(bytes, {{"dim", "C=3"}}); }, "Halve #0", SYMSHAPE_CANNOT_RUN));
  EXPECT_TRUE(refuses([&] { (void)analyse(bytes).find_value("fuond"); }, "'found'"));
  EXPECT_TRUE(refuses([&] { analyse(bytes).report_infer({}, {{"format", "xml"}}); }, "unknown format 'xml'"));
}

TEST(Analysis, ExplainsARequestThatAPlanRefuses) {
  std::string text;
  EXPECT_EQ(analyse(halving_bytes()).report_check({request_of({1, 7})}, append_to(text)), SYMSHAPE_VERDICT_INVALID);
  EXPECT_TRUE(contains(text, "the width must be even")) << text;
}

TEST(Analysis, PassesOnWhatAWriterThrows) {
  EXPECT_THROW(analyse(halving_bytes()).report_infer([](std::string_view) { throw std::length_error("full"); }),
               std::length_error);
}

TEST(Analysis, StreamsALongReportInBoundedPieces) {
  std::string graph = input("v0", tensor_type({"N"}));
  for (int i = 0; i < 5000; ++i) graph += sample_node("Copy", {"v" + std::to_string(i)}, "v" + std::to_string(i + 1));
  size_t total = 0;
  const auto take = [&](std::string_view piece) {
    EXPECT_LE(piece.size(), 65536U);
    total += piece.size();
  };
  analyse(sample_bytes(graph)).report_infer(take, {{"format", "json"}});
  EXPECT_GT(total, 200'000U);
}

TEST(Analysis, AnnotatesAModelInMemory) {
  const std::string bytes = halving_bytes();
  std::string annotated;
  analyse(bytes).annotate_bytes(bytes, append_to(annotated));
  EXPECT_TRUE(contains(annotated, "C // 2"));
  EXPECT_STREQ(analyse(annotated).output(0).type->text, "float32[N, C // 2]");
}

}  // namespace
}  // namespace symshape::api_tests
