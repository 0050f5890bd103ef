// Reads TensorProto and SparseTensorProto: the type of each, and the elements of small ones.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/graph/graph.hpp"
#include "host/readers/onnx/external_data.hpp"

namespace symshape::host::onnx {

struct Tensor {
  std::string_view name;  // a view of the file
  const core::DeclaredType* type;
};

class TensorReader {
 public:
  TensorReader(core::Graph& graph, const std::string& path) : arena_(graph.arena), external_(path, graph.warnings) {}

  Tensor read(std::string_view bytes);
  // Gives the dense tensor that it stands for.
  Tensor read_sparse(std::string_view bytes);

 private:
  void add_dim(int64_t size);
  // The type with the dimensions that were added.
  core::DeclaredType* make_type(std::string_view name, symshape_dtype dtype);

  core::Arena& arena_;
  ExternalData external_;
  std::vector<core::DeclaredDim> dims_;
  std::string raw_;
};

}  // namespace symshape::host::onnx
