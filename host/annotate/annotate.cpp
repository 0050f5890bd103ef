#include "host/annotate/annotate.hpp"

#include <sys/mman.h>

#include "host/annotate/output_file.hpp"
#include "host/annotate/rewriter.hpp"
#include "host/engine/mapped_file.hpp"
#include "host/readers/onnx/merge.hpp"

namespace symshape::host {

std::string annotate_bytes(std::string_view model, const core::Analysis& analysis) {
  const std::optional<std::string> merged = onnx::merge_parts(model);
  const onnx::Pieces pieces = onnx::rewrite_model(merged ? *merged : model, analysis);
  std::string bytes;
  bytes.reserve(pieces.size());
  for (const std::string_view piece : pieces.views()) bytes += piece;
  return bytes;
}

void annotate_file(const std::string& model_path, const core::Analysis& analysis, const std::string& output_path) {
  constexpr size_t kChunk = size_t{4} << 20;
  const MappedFile model(model_path);
  const std::optional<std::string> merged = onnx::merge_parts(model.bytes());
  const onnx::Pieces pieces = onnx::rewrite_model(merged ? *merged : model.bytes(), analysis);
  OutputFile output(output_path);
  std::string chunk;
  for (std::string_view piece : pieces.views()) {
    while (!piece.empty()) {
      const std::string_view part = piece.substr(0, kChunk - chunk.size());
      chunk += part;
      piece.remove_prefix(part.size());
      if (chunk.size() < kChunk) break;
      output.write(chunk);
      chunk.clear();
      // Otherwise all the weights that were copied would count as this process's memory.
      madvise(const_cast<char*>(model.bytes().data()), model.bytes().size(), MADV_DONTNEED);
    }
  }
  output.write(chunk);
  output.commit();
}

}  // namespace symshape::host
