// Adds the nodes and constants that one op of the file becomes.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "host/readers/pdmodel/variables.hpp"

namespace symshape::host::pdmodel {

using Values = std::vector<core::ValueId>;

// An op of the file, and where its nodes go. All of them bear its name and number.
struct Site {
  const OpDesc& op;
  core::RegionId region;
  uint32_t number;
  std::string_view scope{};
};

class Emitter {
 public:
  Emitter(core::Graph& graph, Variables& variables) : graph_(graph), variables_(variables) {}

  void add(const Site& site, std::string_view rule, const Values& operands, const Values& results,
           std::span<const core::Attribute> attributes = {}, std::span<const core::RegionId> regions = {});
  // Likewise, with one new result that has no name.
  core::ValueId compute(const Site& site, std::string_view rule, const Values& operands);

  // A variable that nothing has written gives an open value.
  core::ValueId read(const Site& site, std::string_view variable);
  Values read(const Site& site, std::span<const std::string_view> variables);
  core::ValueId read_list(const Site& site, std::span<const std::string_view> variables);

  // A vector of an attribute's numbers.
  core::ValueId constant(const core::Attribute& numbers);

 private:
  core::OpTypeId op_type(std::string_view rule, std::string_view written);

  core::Graph& graph_;
  Variables& variables_;
  std::map<std::pair<std::string_view, std::string_view>, core::OpTypeId> op_types_;
};

}  // namespace symshape::host::pdmodel
