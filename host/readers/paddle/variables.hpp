// What each id in the file stands for at the op being read.
//
// Paddle runs an in-place op on its operand's own storage: from then on the operand's id and the result's both mean
// the new contents. So an id names a variable, and a variable holds whichever graph value was written to it last.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "core/graph/graph.hpp"

namespace symshape::host::pir {

using Variable = uint32_t;

class Variables {
 public:
  // It records in the graph which values are versions of one variable.
  explicit Variables(core::Graph& graph) : graph_(graph) {}

  Variable add(core::ValueId value);
  core::ValueId operator[](Variable variable) const { return values_[variable]; }
  void set(Variable variable, core::ValueId value);

  // Refuses an id that the file has defined before.
  void define(int64_t id, Variable variable);
  // Refuses an id that is not defined here.
  [[nodiscard]] Variable lookup(int64_t id) const;

  // The ids defined between the two are not defined afterwards.
  void enter_region() { region_starts_.push_back(region_ids_.size()); }
  void leave_region();
  [[nodiscard]] size_t depth() const { return region_starts_.size(); }

  // The variables of those ids that are defined here, each once.
  [[nodiscard]] std::vector<Variable> among(std::span<const int64_t> ids) const;

 private:
  static constexpr Variable kEnded = UINT32_MAX;

  core::Graph& graph_;
  std::unordered_map<int64_t, Variable> by_id_;
  std::vector<core::ValueId> values_;  // by Variable
  std::vector<int64_t> region_ids_;    // defined in the nested regions that are open
  std::vector<size_t> region_starts_;  // positions in region_ids_
};

}  // namespace symshape::host::pir
