#include "host/readers/paddle/release.hpp"

#include <string>

namespace symshape::host::paddle {

void record_release(core::Graph& graph, Release release) {
  core::Attribute attribute{.name = "paddle_release", .kind = SYMSHAPE_ATTRIBUTE_INTEGER, .count = 1};
  attribute.integers = graph.arena.make<int64_t>(release.major * 1'000'000 + release.minor * 1'000);
  const std::string assumption = "the model runs as on Paddle " + std::to_string(release.major) + "." +
                                 std::to_string(release.minor) + ", the release that wrote the file";
  graph.file_attributes.push_back({attribute, graph.arena.copy(std::string_view(assumption))});
}

}  // namespace symshape::host::paddle
