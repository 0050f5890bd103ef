// The ops that ONNX Runtime defines itself. It runs its own even where a model has a function of that name.
#pragma once

#include <cstdint>
#include <string_view>

namespace symshape::host::onnx {

bool is_runtime_op(std::string_view domain, std::string_view op, int64_t version);

}  // namespace symshape::host::onnx
