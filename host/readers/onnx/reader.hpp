// Reads ONNX's wire format.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/graph/graph.hpp"

namespace symshape::host {

// For each GraphProto outside functions, by the address of its bytes: its inputs and its nodes' results, under the
// names that they have there. Those are views of the file.
using OnnxListing = std::unordered_map<const char*, std::vector<core::Port>>;

// Never touches the bytes of large weights, so `bytes` may be a mapped file. Small constants in external data are read
// from beside `path`, the model's file; with an empty one, from nowhere. Throws core::Error. The graph does not refer
// to `bytes`. For a listing, the model must have been through merge_parts.
std::unique_ptr<core::Graph> read_onnx(std::string_view bytes, const std::string& path, OnnxListing* listing = nullptr);

}  // namespace symshape::host
