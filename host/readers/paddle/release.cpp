#include "host/readers/paddle/release.hpp"

#include <string>

namespace symshape::host::paddle {

void record_release(core::Graph& graph, Release release) {
  core::Attribute attribute;
  attribute.name = "paddle_release";
  attribute.kind = SYMSHAPE_ATTRIBUTE_INTEGER;
  attribute.count = 1;
  attribute.integers = graph.arena.make<int64_t>(release.major * 1'000'000 + release.minor * 1'000);
  const std::string assumption =
      "the model runs as on Paddle " + std::to_string(release.major) + "." + std::to_string(release.minor) +
      (release.is_stated ? ", the release that wrote the file" : ", since the file names no release");
  graph.file_attributes.push_back({attribute, graph.arena.copy(std::string_view(assumption))});
}

}  // namespace symshape::host::paddle
