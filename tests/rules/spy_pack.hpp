// Stands between the host and a real pack, to see which attributes its rules ask for and how far they get.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "symshape/symshape.hpp"

namespace symshape::rule_tests {

struct Trace {
  std::set<std::string> attributes;
  std::set<std::string> requirements;  // their messages
  bool infers_regions = false;
};

// Grows as rules run.
Trace& trace();

struct SpiedOp {
  std::string name;
  bool shares_rule;  // with an op before it
};

// Adds the pack in this file to the engine, and gives its ops.
std::vector<SpiedOp> add_spied_pack(Engine& engine, const std::string& file);

}  // namespace symshape::rule_tests
