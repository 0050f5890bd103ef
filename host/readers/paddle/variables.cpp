#include "host/readers/paddle/variables.hpp"

#include <algorithm>
#include <string>

#include "host/readers/paddle/json.hpp"

namespace symshape::host::pir {
namespace {

std::string id_name(int64_t id) { return "%" + std::to_string(id); }

}  // namespace

Variable Variables::add(core::ValueId value) {
  values_.push_back(value);
  return static_cast<Variable>(values_.size() - 1);
}

void Variables::set(Variable variable, core::ValueId value) {
  if (values_[variable] != core::kNoValue && value != core::kNoValue) {
    graph_.values[value].first_version = core::first_version(graph_, values_[variable]);
  }
  values_[variable] = value;
}

void Variables::define(int64_t id, Variable variable) {
  if (!by_id_.emplace(id, variable).second) malformed(id_name(id) + " is defined twice");
  if (depth() > 0) region_ids_.push_back(id);
}

Variable Variables::lookup(int64_t id) const {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) malformed("operand " + id_name(id) + " is not defined by any earlier op");
  if (found->second == kEnded) malformed("operand " + id_name(id) + " is used outside the block that defines it");
  return found->second;
}

void Variables::leave_region() {
  for (; region_ids_.size() > region_starts_.back(); region_ids_.pop_back()) by_id_[region_ids_.back()] = kEnded;
  region_starts_.pop_back();
}

std::vector<Variable> Variables::among(std::span<const int64_t> ids) const {
  std::vector<Variable> found;
  for (const int64_t id : ids) {
    const auto entry = by_id_.find(id);
    if (entry != by_id_.end() && entry->second != kEnded) found.push_back(entry->second);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace symshape::host::pir
