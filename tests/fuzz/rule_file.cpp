// A rule file. One that loads is applied to a.Op, with several kinds of operand.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>

#include "host/tests/onnx_writer.hpp"
#include "symshape/symshape.hpp"
#include "tests/fuzz/target.hpp"

namespace {

using namespace symshape;

std::vector<Model> models_of_the_op() {
  using namespace onnx_writer;
  const Bytes inputs = input("x", tensor_type({"N", "T"})) + input("vector", tensor_type({"M"})) +
                       input("fixed", tensor_type({"0", "6"})) + input("unranked", unranked_type(SYMSHAPE_INT8)) +
                       input("sequence", sequence_type(tensor_type({"2"})));
  const auto attributes = [](int64_t number) {
    const auto real = static_cast<float>(number) / 3;
    return domain("a") + int_attribute("n", number) + ints_attribute("list", {number, 2}) +
           attribute("real", 1, float_field(2, real)) +
           attribute("reals", 6, float_field(7, 1) + float_field(7, real)) + attribute("text", 3, field(4, "avg"));
  };
  std::vector<Model> models;
  for (const Names& operands :
       std::vector<Names>{{}, {"x"}, {"x", "vector"}, {"fixed", "unranked"}, {"unranked"}, {"sequence"}}) {
    for (const int64_t number : {int64_t{0}, int64_t{4}, INT64_MIN}) {
      models.push_back(Model::from_bytes(model(inputs + node("Op", operands, {"y"}, attributes(number)) + output("y")) +
                                         opset("a", 1)));
    }
  }
  return models;
}

// Whether the step succeeds.
bool attempt_with_rules(const std::function<void()>& step) try {
  step();
  return true;
} catch (const Error& error) {
  static const std::regex kPlace(R"(\.rules:\d+:\d+: )");
  const std::string message = error.what();
  fuzz::expect(error.status() == SYMSHAPE_CANNOT_RUN || error.status() == SYMSHAPE_OVER_LIMIT ||
                   (error.status() == SYMSHAPE_BAD_PACK && std::regex_search(message, kPlace)),
               message);
  fuzz::expect(std::ranges::none_of(message, [](unsigned char c) { return c < ' ' || c == 127; }),
               "a control character is in: " + message);
  return false;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<Model> models = models_of_the_op();
  static const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("symshape-fuzz-" + std::to_string(getpid()) + ".rules");
  std::ofstream(path) << fuzz::as_text(data, size);
  Engine engine(0);
  const bool is_loaded = attempt_with_rules([&] { engine.load_packs(path); });
  std::filesystem::remove(path);
  if (!is_loaded) return 0;
  for (const Model& model : models) attempt_with_rules([&] { (void)engine.infer(model); });
  return 0;
}
