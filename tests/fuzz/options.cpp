// The arguments of --dim, --assume, --value, --input and --budget, given as lines of NAME=ARGUMENT.
#include <sstream>

#include "tests/fuzz/models.hpp"
#include "tests/fuzz/support.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace symshape;
  static const Model model = Model::from_bytes(onnx_writer::pyramid_model());

  // Without a limit on the sizes, the search of `ranges` would take seconds on every input. A later --dim lifts it.
  Options inference{{"dim", "*=1..16"}};
  Options check;
  Options ranges{{"trtexec"}};
  std::istringstream lines{std::string(fuzz::as_text(data, size))};
  for (std::string name, argument; std::getline(lines, name, '=') && std::getline(lines, argument);) {
    (name == "input" ? check : name == "budget" ? ranges : inference).add({name, argument});
  }
  fuzz::attempt([&] {
    const Analysis analysis = fuzz::engine().infer(model, inference);
    fuzz::attempt_report({}, [&](const Writer& out, const Options& given) { analysis.report_infer(out, given); });
    fuzz::attempt_report(check,
                         [&](const Writer& out, const Options& given) { analysis.report_check({}, out, given); });
    fuzz::attempt_report(ranges, [&](const Writer& out, const Options& given) { analysis.report_ranges(out, given); });
  });
  return 0;
}
