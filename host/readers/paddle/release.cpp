#include "host/readers/paddle/release.hpp"

#include <algorithm>
#include <string>

namespace symshape::host::paddle {
namespace {

// These pass an empty tensor on, or only measure it, in every release.
constexpr std::string_view kTakeEmptyTensors[] = {"pd_op.array_length",
                                                  "pd_op.array_read",
                                                  "pd_op.array_write_",
                                                  "pd_op.assign",
                                                  "pd_op.cast",
                                                  "pd_op.concat",
                                                  "pd_op.fetch",
                                                  "pd_op.full",
                                                  "pd_op.full_batch_size_like",
                                                  "pd_op.full_int_array",
                                                  "pd_op.full_with_tensor",
                                                  "pd_op.if",
                                                  "pd_op.is_empty",
                                                  "pd_op.matrix_nms",
                                                  "pd_op.multiclass_nms3",
                                                  "pd_op.nonzero",
                                                  "pd_op.numel",
                                                  "pd_op.scale",
                                                  "pd_op.select_input",
                                                  "pd_op.shape",
                                                  "pd_op.shape64",
                                                  "pd_op.while",
                                                  "pd_legacy.conditional_block"};

void add_file_attribute(core::Graph& graph, std::string_view name, int64_t number, std::string_view assumption) {
  core::Attribute attribute;
  attribute.name = name;
  attribute.kind = SYMSHAPE_ATTRIBUTE_INTEGER;
  attribute.count = 1;
  attribute.integers = graph.arena.make(number);
  graph.file_attributes.push_back({attribute, graph.arena.copy(assumption)});
}

}  // namespace

void record_release(core::Graph& graph, Release release) {
  constexpr int64_t kFirstToTakeEmptyTensors = 3'002'000;
  const int64_t number = release.major * 1'000'000 + release.minor * 1'000;
  const std::string assumption =
      "the model runs as on Paddle " + std::to_string(release.major) + "." + std::to_string(release.minor) +
      (release.is_stated ? ", the release that wrote the file" : ", since the file names no release");
  add_file_attribute(graph, "paddle_release", number, assumption);
  if (release.major < 3) add_file_attribute(graph, "paddle_before_3", 1, assumption);
  if (number >= kFirstToTakeEmptyTensors) return;
  for (core::OpType& type : graph.op_types) {
    type.mishandles_empty =
        type.name.starts_with("pd_") && std::ranges::find(kTakeEmptyTensors, type.name) == std::end(kTakeEmptyTensors);
  }
}

}  // namespace symshape::host::paddle
