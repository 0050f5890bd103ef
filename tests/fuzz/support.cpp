#include "tests/fuzz/support.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace symshape::fuzz {
namespace {

void expect_printable(const std::string& text) {
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\n') || c == 127; };
  expect(std::none_of(text.begin(), text.end(), is_control), "a control character is in: " + text);
}

// The host cannot tell an op with too few or too many results from a rule that miscounts them, and names the rule.
bool is_about_output_count(std::string_view message) {
  return message.find(" set output ") != std::string_view::npos ||
         message.find(" left output ") != std::string_view::npos;
}

}  // namespace

const Engine& engine() {
  static const Engine loaded(SYMSHAPE_PACKS_BUILT_IN);
  return loaded;
}

void attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    expect(error.status() != SYMSHAPE_INTERNAL_ERROR && error.status() != SYMSHAPE_OUT_OF_MEMORY, error.what());
    expect(error.status() != SYMSHAPE_BAD_PACK || is_about_output_count(error.what()), error.what());
    expect_printable(error.what());
  }
}

void attempt_report(const Options& options, const std::function<void(const Writer&, const Options&)>& report) {
  attempt([&] {
    std::string text;
    report(append_to(text), options);
    expect_printable(text);

    std::string json;
    Options as_json = options;
    as_json.add({"format", "json"});
    report(append_to(json), as_json);
    expect(nlohmann::json::accept(json), "this is not JSON: " + json);
  });
}

}  // namespace symshape::fuzz

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  symshape::fuzz::engine();
  return 0;
}
