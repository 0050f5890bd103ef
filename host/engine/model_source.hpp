// Reads a model of any format, from a path or from memory. All of these throw core::Error.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/graph/graph.hpp"

namespace symshape::host {

// The path itself, or the one model in the folder that it names.
std::string find_model_file(const std::string& path);

// The bytes alone tell the format. For any other, the error says what it is where that can be told.
std::unique_ptr<core::Graph> read_model_file(const std::string& file_or_folder);
std::unique_ptr<core::Graph> read_model_bytes(std::string_view bytes);

}  // namespace symshape::host
