#include "host/rewrite/editor.hpp"

#include <sys/mman.h>

#include "host/engine/mapped_file.hpp"
#include "host/rewrite/data_copies.hpp"
#include "host/rewrite/outline.hpp"
#include "host/rewrite/output_file.hpp"

namespace symshape::host::onnx {
namespace {

// Passes on the outline and the edited model's pieces.
template <class Take>
void with_edited(std::string_view model, const Edit& edit, Take take) try {
  const Outline outline(model);
  const std::string edited = edit(outline.bytes());
  const Pieces pieces = outline.restore(edited);
  if (model.size() <= INT32_MAX && pieces.size() > INT32_MAX) {
    past_limit("with its shapes the model would have", INT32_MAX, "bytes, which protobuf cannot load");
  }
  take(outline, pieces);
} catch (const protozero::exception& error) {
  corrupt(error);
}

void stream(const Pieces& pieces, const MappedFile& model, OutputFile& output) {
  std::string chunk;
  for (std::string_view piece : pieces.views()) {
    while (!piece.empty()) {
      const std::string_view part = piece.substr(0, OutputFile::kChunk - chunk.size());
      chunk += part;
      piece.remove_prefix(part.size());
      if (chunk.size() < OutputFile::kChunk) break;
      output.write(chunk);
      chunk.clear();
      // Otherwise all the weights that were copied would count as this process's memory.
      madvise(const_cast<char*>(model.bytes().data()), model.bytes().size(), MADV_DONTNEED);
    }
  }
  output.write(chunk);
}

}  // namespace

std::string edit_bytes(std::string_view model, const Edit& edit) {
  std::string bytes;
  with_edited(model, edit, [&](const Outline& /*outline*/, const Pieces& pieces) { bytes = pieces.joined(); });
  return bytes;
}

void edit_file(const std::string& model_path, const std::string& output_path, const Edit& edit) {
  const MappedFile model(model_path);
  with_edited(model.bytes(), edit, [&](const Outline& outline, const Pieces& pieces) {
    // It holds back signals, so it must outlive the copies, which are removed unless they are kept.
    OutputFile output(output_path);
    DataCopies copies(model_path, output_path, outline.locations());
    stream(pieces, model, output);
    copies.write(output);
    output.commit();
    copies.keep();
  });
}

}  // namespace symshape::host::onnx
