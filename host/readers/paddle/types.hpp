// Reads PIR's types.
#pragma once

#include <string>
#include <unordered_map>

#include "core/graph/graph.hpp"
#include "host/readers/paddle/json.hpp"

namespace symshape::host::pir {

class TypeReader {
 public:
  explicit TypeReader(core::Arena& arena) : arena_(arena) {}

  // Never null. A type that says nothing of shapes, such as a stack's, is of unknown kind.
  const core::DeclaredType* read(const Json& type, size_t depth = 0);

 private:
  const core::DeclaredType* read_tensor(const Json& data);
  const core::DeclaredType* read_list(const Json& items, size_t depth);
  const core::DeclaredType* read_tensor_array(const Json& data);

  core::Arena& arena_;
  // A model has few distinct tensor types, so its values share them. The key is the dtype and the sizes, as bytes.
  std::unordered_map<std::string, const core::DeclaredType*> tensors_;
  std::string key_;
};

}  // namespace symshape::host::pir
