// An annotated model can be read and inferred, and annotating it again changes nothing. Likewise for simplifying.
#include "tests/fuzz/support.hpp"

namespace symshape::fuzz {
namespace {

std::string annotated(std::string_view bytes) {
  std::string result;
  engine().infer(Model::from_bytes(bytes)).annotate_bytes(bytes, append_to(result));
  return result;
}

std::string simplified(std::string_view bytes) {
  std::string result;
  engine().simplify_bytes(bytes, append_to(result));
  return result;
}

}  // namespace
}  // namespace symshape::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace symshape::fuzz;
  for (const auto rewritten : {annotated, simplified}) {
    std::string once;
    attempt([&] { once = rewritten(as_text(data, size)); });
    // Here a refusal is a fault too, so nothing catches it.
    if (!once.empty()) expect(rewritten(once) == once, "a second pass changed the model");
  }
  return 0;
}
