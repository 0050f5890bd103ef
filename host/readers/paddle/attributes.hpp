// Reads an op's attributes.
#pragma once

#include <vector>

#include "core/graph/graph.hpp"
#include "host/readers/paddle/types.hpp"

namespace symshape::host::pir {

class AttributeReader {
 public:
  AttributeReader(core::Arena& arena, TypeReader& types) : arena_(arena), types_(types) {}

  // Sets the node's attributes and its scope.
  void read(const Json& op, core::Node& node);

 private:
  void read_value(const Json& json, core::Attribute& attribute);
  void read_array(const Json& items, core::Attribute& attribute);
  std::string_view read_scope(std::string_view path);
  symshape_text copy_text(const Json& json);

  core::Arena& arena_;
  TypeReader& types_;
  std::vector<core::Attribute> attributes_;
  std::string_view last_scope_;
};

}  // namespace symshape::host::pir
