// How to read one legacy op as an op that has a rule: a row of the table in op_table.cpp, taken apart.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "host/readers/pdmodel/op_table.hpp"

namespace symshape::host::pdmodel {

// One alternative for an operand, a result or an attribute. op_table.cpp explains each.
struct Source {
  enum class Kind : uint8_t { tensor, list, array, each, attribute, literal, nothing };

  Kind kind;
  std::string_view name;
  bool may_be_scalar = false;
};

struct PassedAttribute {
  enum class Treatment : uint8_t { none, per_axis, aligns };

  std::string_view name;
  std::vector<Source> sources;
  Treatment treatment;
};

struct Guard {
  std::string_view attribute;
  std::string_view literal;
  bool must_equal;
};

struct Recipe {
  std::string rule;  // "pd_op.add"
  std::vector<std::vector<Source>> operands{};
  std::vector<Source> results{};
  std::vector<PassedAttribute> attributes{};
  std::vector<Guard> guards{};
  std::vector<std::string_view> ignored{};
  std::unordered_set<std::string_view> known{};  // each attribute that it reads or names as ignored
  bool refuses_lod = false;
  int64_t before_version = 0;  // 0 if it serves all

  [[nodiscard]] bool ignores(std::string_view name) const;
  [[nodiscard]] bool knows_attribute(std::string_view name) const { return known.contains(name) || ignores(name); }
};

class Recipes {
 public:
  // All that the table has, sorted.
  static std::vector<std::string_view> op_types();

  // To be tried in order. There are none for an op that the table lacks.
  const std::vector<Recipe>& of(std::string_view op_type);
  // Its guards and ignored names apply to every op.
  static const Recipe& common();

 private:
  std::unordered_map<std::string_view, std::vector<Recipe>> by_op_;
};

}  // namespace symshape::host::pdmodel
