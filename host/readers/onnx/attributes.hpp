// Reads AttributeProto.
#pragma once

#include <string_view>
#include <vector>

#include "core/graph/graph.hpp"
#include "host/readers/onnx/tensors.hpp"
#include "host/readers/onnx/types.hpp"

namespace symshape::host::onnx {

struct RawAttribute {
  core::Attribute value;                 // for graphs and references, all but the contents
  std::string_view reference;            // the attribute of the enclosing function that stands here
  std::vector<std::string_view> graphs;  // GraphProtos
};

class AttributeReader {
 public:
  AttributeReader(core::Arena& arena, TensorReader& tensors, TypeReader& types)
      : arena_(arena), tensors_(tensors), types_(types) {}

  RawAttribute read(std::string_view bytes);

 private:
  // Gives the attribute what was collected, as the kind that this field of AttributeProto holds.
  void fill(RawAttribute& attribute, uint32_t field);

  core::Arena& arena_;
  TensorReader& tensors_;
  TypeReader& types_;
  std::vector<int64_t> integers_;
  std::vector<double> reals_;
  std::vector<symshape_text> texts_;
  std::vector<const core::DeclaredType*> values_;
};

}  // namespace symshape::host::onnx
