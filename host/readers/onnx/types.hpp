// Reads TypeProto.
#pragma once

#include <string_view>
#include <vector>

#include "core/base/intern_table.hpp"
#include "core/graph/graph.hpp"

namespace symshape::host::onnx {

// A number that dtype.h lacks is SYMSHAPE_DTYPE_UNKNOWN.
symshape_dtype known_dtype(int64_t number);

class TypeReader {
 public:
  explicit TypeReader(core::Arena& arena) : arena_(arena) {}

  // Never null. An optional has the type of its contents, and a map's type is unknown. `bytes` must outlive the reader.
  const core::DeclaredType* read(std::string_view bytes);

 private:
  struct Seen {
    std::string_view bytes;
    const core::DeclaredType* type;
  };

  core::DeclaredType read_nested(std::string_view bytes, size_t depth);
  core::DeclaredType read_tensor_type(std::string_view bytes);
  core::DeclaredDim read_dim(std::string_view bytes);

  core::Arena& arena_;
  // A model repeats a few types many times.
  core::InternTable table_;
  std::vector<Seen> seen_;
  std::vector<core::DeclaredDim> dims_;
};

}  // namespace symshape::host::onnx
