// Null pointers, wrong counts and bad indices each give an error, and leave the outputs untouched.
#include <tuple>

#include "tests/api/fixtures.hpp"

namespace symshape::api_tests {
namespace {

// Calls the function once for each of its pointers, with that one null and the others sound.
template <class... Parameters, class... Arguments>
void expect_nulls_refused(int line, symshape_status (*function)(Parameters...), Arguments... arguments) {
  constexpr bool is_pointer[] = {std::is_pointer_v<Arguments>...};
  for (size_t nulled = 0; nulled < sizeof...(Arguments); ++nulled) {
    if (!is_pointer[nulled]) continue;
    auto is_nulled = [nulled, position = size_t{0}]() mutable { return position++ == nulled; };
    const std::tuple<Parameters...> changed{(is_nulled() ? Parameters{} : Parameters(arguments))...};
    EXPECT_EQ(std::apply(function, changed), SYMSHAPE_BAD_ARGUMENT) << "line " << line << ", argument " << nulled;
  }
}

class Misuse : public ::testing::Test {
 protected:
  // What each output starts as, and must still be.
  template <class T>
  T** out() {
    return static_cast<T**>(static_cast<void*>(&output_));
  }
  void TearDown() override {
    EXPECT_EQ(output_, this);
    EXPECT_EQ(verdict, kUnset);
    EXPECT_EQ(buffers[0].bytes, kUnset);
  }

  static constexpr int kUnset = 77;
  const std::string bytes = halving_bytes();
  const Engine engine = sample_engine();
  const Model model = Model::from_bytes(bytes);
  const Analysis analysis = engine.infer(model);
  const Plan plan{analysis};
  const int64_t shape[2] = {2, 4};
  const symshape_input request{shape, 2, nullptr, 0};
  const symshape_option format{"format", "json"};
  const symshape_writer discard = [](void*, const char*, size_t) { return 0; };
  int64_t scratch[256] = {};
  symshape_buffer buffers[2] = {{0, 0, 0, nullptr, kUnset}};
  symshape_verdict verdict = kUnset;

 private:
  void* output_ = this;
};

TEST_F(Misuse, NullsInEnginesModelsAndInference) {
  const symshape_option flag{"ignore-declared", nullptr};
  const symshape_option nameless{nullptr, "1"};
  expect_nulls_refused(__LINE__, symshape_engine_create, 0U, nullptr, nullptr, out<symshape_engine>());
  expect_nulls_refused(__LINE__, symshape_engine_load_packs, engine.raw(), "pack.so");
  expect_nulls_refused(__LINE__, symshape_engine_add_pack, engine.raw(), &symshape_pack_descriptor);
  expect_nulls_refused(__LINE__, symshape_model_from_path, "model.onnx", out<symshape_model>());
  expect_nulls_refused(__LINE__, symshape_model_from_bytes, bytes.data(), bytes.size(), out<symshape_model>());
  expect_nulls_refused(__LINE__, symshape_infer, engine.raw(), model.raw(), &flag, 1, out<symshape_analysis>());
  EXPECT_EQ(symshape_infer(engine.raw(), model.raw(), &nameless, 1, out<symshape_analysis>()), SYMSHAPE_BAD_ARGUMENT);
  EXPECT_EQ(symshape_engine_create(4, nullptr, nullptr, out<symshape_engine>()), SYMSHAPE_BAD_ARGUMENT);
  EXPECT_EQ(symshape_model_from_bytes(nullptr, 0, out<symshape_model>()), SYMSHAPE_BAD_MODEL);
  EXPECT_STREQ(symshape_last_error(), "cannot read the model: it is empty");

  symshape_engine_free(nullptr);
  symshape_model_free(nullptr);
  symshape_builder_free(nullptr);
  symshape_analysis_free(nullptr);
  symshape_plan_free(nullptr);
}

TEST_F(Misuse, NullsInBuilders) {
  const Builder builder;
  const symshape_declaration type{SYMSHAPE_VALUE_UNKNOWN, 0, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr};
  const symshape_attribute attribute{SYMSHAPE_ATTRIBUTE_INTEGER, 1, shape, nullptr, nullptr, nullptr};
  const char* const names[] = {""};
  ASSERT_EQ(symshape_builder_add_op(builder.raw(), "op", 1, nullptr, nullptr, 0, nullptr, 0), SYMSHAPE_OK);
  expect_nulls_refused(__LINE__, symshape_builder_create, out<symshape_builder>());
  expect_nulls_refused(__LINE__, symshape_builder_add_input, builder.raw(), "x", &type);
  expect_nulls_refused(__LINE__, symshape_builder_add_constant, builder.raw(), "x", &type);
  expect_nulls_refused(__LINE__, symshape_builder_add_op, builder.raw(), "op", 1, nullptr, names, 1, names, 1);
  expect_nulls_refused(__LINE__, symshape_builder_add_attribute, builder.raw(), "a", &attribute);
  expect_nulls_refused(__LINE__, symshape_builder_add_value_attribute, builder.raw(), "a", &type);
  expect_nulls_refused(__LINE__, symshape_builder_add_output, builder.raw(), "x");
  expect_nulls_refused(__LINE__, symshape_builder_finish, builder.raw(), out<symshape_model>());
  expect_nulls_refused(__LINE__, symshape_builder_begin_region, builder.raw(), names, 1);
  ASSERT_EQ(symshape_builder_begin_region(builder.raw(), nullptr, 0), SYMSHAPE_OK);
  expect_nulls_refused(__LINE__, symshape_builder_end_region, builder.raw(), names, 1);
}

TEST_F(Misuse, NullsAndBadIndicesInQueries) {
  const symshape_analysis_info& counts = analysis.info();
  const auto try_query = [&]<class Record>(symshape_status (*query)(const symshape_analysis*, size_t, const Record**),
                                           size_t count) {
    expect_nulls_refused(__LINE__, query, analysis.raw(), 0, out<const Record>());
    EXPECT_EQ(query(analysis.raw(), count, out<const Record>()), SYMSHAPE_BAD_ARGUMENT);
    EXPECT_EQ(query(analysis.raw(), SIZE_MAX, out<const Record>()), SYMSHAPE_BAD_ARGUMENT);
  };
  try_query(symshape_analysis_input, counts.input_count);
  try_query(symshape_analysis_output, counts.output_count);
  try_query(symshape_analysis_value, counts.value_count);
  try_query(symshape_analysis_symbol, counts.symbol_count);
  try_query(symshape_analysis_condition, counts.condition_count);
  try_query(symshape_analysis_note, counts.note_count);
  expect_nulls_refused(__LINE__, symshape_analysis_describe, analysis.raw(), out<const symshape_analysis_info>());
  expect_nulls_refused(__LINE__, symshape_analysis_find_value, analysis.raw(), "y", out<const symshape_value_info>());
}

TEST_F(Misuse, NullsInReports) {
  expect_nulls_refused(__LINE__, symshape_report_ops, engine.raw(), &format, 1, discard, nullptr);
  expect_nulls_refused(__LINE__, symshape_report_infer, analysis.raw(), &format, 1, discard, nullptr);
  expect_nulls_refused(__LINE__, symshape_report_check, analysis.raw(), &request, 1, &format, 1, discard, nullptr,
                       &verdict);
  expect_nulls_refused(__LINE__, symshape_report_explain, analysis.raw(), "y", &format, 1, discard, nullptr);
  expect_nulls_refused(__LINE__, symshape_report_ranges, analysis.raw(), &format, 1, discard, nullptr);
  symshape_node_counts counts{};
  const symshape_setting setting{"equal-names", nullptr, 0, nullptr, nullptr};
  expect_nulls_refused(__LINE__, symshape_simplify_file, engine.raw(), "in.onnx", "out.onnx", &setting, size_t{1},
                       &counts);
  expect_nulls_refused(__LINE__, symshape_annotate_file, analysis.raw(), "in.onnx", "out.onnx");
  expect_nulls_refused(__LINE__, symshape_annotate_bytes, analysis.raw(), bytes.data(), bytes.size(), discard, nullptr);

  const symshape_writer full = [](void*, const char*, size_t) { return 1; };
  EXPECT_EQ(symshape_report_check(analysis.raw(), &request, 1, nullptr, 0, full, nullptr, &verdict), SYMSHAPE_IO_ERROR);
}

TEST_F(Misuse, NullsAndWrongCountsInPlans) {
  const char* const names[] = {"y"};
  expect_nulls_refused(__LINE__, symshape_plan_create, analysis.raw(), names, 1, out<symshape_plan>());
  expect_nulls_refused(__LINE__, symshape_plan_describe, plan.raw(), out<const symshape_plan_info>());
  expect_nulls_refused(__LINE__, symshape_plan_run, plan.raw(), &request, 1, scratch, sizeof scratch, buffers, 2,
                       &verdict);

  const size_t needed = plan.info().scratch_bytes;
  const auto run = [&](const symshape_input& given, size_t inputs, void* room, size_t room_bytes, size_t outputs) {
    return symshape_plan_run(plan.raw(), &given, inputs, room, room_bytes, buffers, outputs, &verdict);
  };
  EXPECT_EQ(run(request, 2, scratch, needed, 2), SYMSHAPE_BAD_ARGUMENT);
  EXPECT_EQ(run(request, 1, scratch, needed, 1), SYMSHAPE_BAD_ARGUMENT);
  EXPECT_EQ(run(request, 1, scratch, needed - 1, 2), SYMSHAPE_BAD_ARGUMENT);
  EXPECT_EQ(run(request, 1, reinterpret_cast<char*>(scratch) + 1, needed, 2), SYMSHAPE_BAD_ARGUMENT);
  EXPECT_EQ(run({nullptr, 2, nullptr, 0}, 1, scratch, needed, 2), SYMSHAPE_BAD_ARGUMENT);
  EXPECT_EQ(run({shape, 2, nullptr, 8}, 1, scratch, needed, 2), SYMSHAPE_BAD_ARGUMENT);
}

}  // namespace
}  // namespace symshape::api_tests
