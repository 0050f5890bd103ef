// A model of either format, through its reader, inference, a plan and every report.
#include <vector>

#include "tests/fuzz/support.hpp"

namespace symshape::fuzz {
namespace {

// Runs a plan and `check` with each dynamic input size at `size`.
void try_request(const Analysis& analysis, int64_t size) {
  std::vector<std::vector<int64_t>> shapes(analysis.info().input_count);
  std::vector<symshape_input> inputs;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const symshape_type_info& type = *analysis.input(i).type;
    for (int64_t axis = 0; axis < type.rank; ++axis)
      shapes[i].push_back(type.sizes[axis] < 0 ? size : type.sizes[axis]);
    inputs.push_back({shapes[i].data(), shapes[i].size(), nullptr, 0});
  }
  attempt([&] {
    const Plan plan(analysis);
    Plan::Scratch scratch(plan);
    plan.run(inputs.data(), inputs.size(), scratch);
  });
  attempt_report({}, [&](const Writer& out, const Options& options) { analysis.report_check(inputs, out, options); });
}

void try_model(std::string_view bytes) {
  const Analysis analysis = engine().infer(Model::from_bytes(bytes));
  attempt_report({{"all"}}, [&](const Writer& out, const Options& options) { analysis.report_infer(out, options); });
  analysis.report_infer([](std::string_view /*piece*/) {}, {{"format", "html"}});
  attempt_report({}, [&](const Writer& out, const Options& options) { analysis.report_ranges(out, options); });
  if (const size_t count = analysis.info().value_count; count > 0) {
    const std::string name = analysis.value(count - 1).name;
    attempt_report({}, [&](const Writer& out, const Options& options) { analysis.report_explain(name, out, options); });
  }
  for (const int64_t size : {int64_t{3}, int64_t{1} << 40}) try_request(analysis, size);
}

}  // namespace
}  // namespace symshape::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace symshape::fuzz;
  attempt([&] { try_model(as_text(data, size)); });
  return 0;
}
