// An annotated model can be read and inferred, and annotating it again changes nothing.
#include "tests/fuzz/support.hpp"

namespace symshape::fuzz {
namespace {

std::string annotated(std::string_view bytes) {
  std::string result;
  engine().infer(Model::from_bytes(bytes)).annotate_bytes(bytes, append_to(result));
  return result;
}

}  // namespace
}  // namespace symshape::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace symshape::fuzz;
  std::string once;
  attempt([&] { once = annotated(as_text(data, size)); });
  // Here a refusal is a fault too, so nothing catches it.
  if (!once.empty()) expect(annotated(once) == once, "a second annotation changed the model");
  return 0;
}
