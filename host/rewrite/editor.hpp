// The one way in which an ONNX file is changed: an edit is made to its outline, and the weights are streamed through.
// Both functions throw core::Error.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace symshape::host::onnx {

// From an Outline's bytes to the new ones.
using Edit = std::function<std::string(std::string_view)>;

std::string edit_bytes(std::string_view model, const Edit& edit);

// `output_path` may be `model_path`; a failure or an interrupt leaves the old file there whole. External data is copied
// to beside an output in another folder.
void edit_file(const std::string& model_path, const std::string& output_path, const Edit& edit);

}  // namespace symshape::host::onnx
