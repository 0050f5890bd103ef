#include "host/readers/onnx/reader.hpp"
#include "host/readers/onnx/blocked_layout.hpp"

#include "core/base/limits.hpp"
#include "host/readers/onnx/linker.hpp"
#include "host/readers/onnx/merge.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host {
namespace onnx {
namespace {

struct ModelFields {
  int64_t ir_version = 0;
  std::vector<std::string_view> graphs;
  std::vector<std::string_view> functions;
};

// Only at this level can a field run past the end of the file, and not merely past that of its message.
ModelFields split_model(std::string_view bytes) {
  ModelFields model;
  try {
    for (Message message(bytes); message.next();) {
      switch (message.tag_and_type()) {
        case ModelProto::ir_version: model.ir_version = message.get_int64(); break;
        case ModelProto::graph: model.graphs.push_back(get_bytes(message)); break;
        case ModelProto::function: model.functions.push_back(get_bytes(message)); break;
        default: message.skip();
      }
    }
  } catch (const protozero::exception& error) {
    if (model.ir_version == 0) malformed("the file is not an ONNX model: it does not begin as one");
    if (dynamic_cast<const protozero::end_of_buffer_exception*>(&error) == nullptr) throw;
    malformed("the file is truncated: it ends after " + std::to_string(bytes.size()) + " bytes, inside a field");
  }
  if (model.graphs.empty()) malformed("the file holds no graph: it is truncated, or not an ONNX model");
  if (model.graphs.size() > 1) throw InParts();
  return model;
}

std::unique_ptr<core::Graph> read_model(std::string_view bytes, const std::string& path, OnnxListing* listing) {
  auto graph = std::make_unique<core::Graph>();
  graph->format = core::Format::onnx;
  const ModelFields model = split_model(bytes);
  Callees callees(*graph, read_opsets(bytes, ModelProto::opset_import));
  for (const std::string_view function : model.functions) callees.add_function(function);
  Parser parser(*graph, callees, path);
  const SourceGraph& main = parser.parse_main(model.graphs[0]);
  Linker(*graph, parser, callees, model.ir_version, listing).link_main(main);
  note_padded_channels(*graph);
  return graph;
}

}  // namespace
}  // namespace onnx

std::unique_ptr<core::Graph> read_onnx(std::string_view bytes, const std::string& path, OnnxListing* listing) try {
  if (bytes.size() > core::kMaxFileBytes) {
    onnx::past_limit("the file has", core::kMaxFileBytes, "bytes; keep weights in external data");
  }
  try {
    return onnx::read_model(bytes, path, listing);
  } catch (const onnx::InParts&) {
    return onnx::read_model(onnx::merge_parts(bytes).value_or(""), path, listing);
  }
} catch (const protozero::exception& error) {
  onnx::corrupt(error);
}

}  // namespace symshape::host
