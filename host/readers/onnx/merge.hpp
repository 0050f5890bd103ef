// Protobuf lets a field that holds one message be written several times, and merges the parts.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace symshape::host::onnx {

// The model with each such message in one piece, or nothing if all are already. Throws protozero::exception.
std::optional<std::string> merge_parts(std::string_view model);

}  // namespace symshape::host::onnx
