// What each id in the file stands for at the op being read.
//
// Paddle runs an in-place op on its operand's own storage: from then on the operand's id and the result's both mean
// the new contents. So an id names a variable, and a variable holds whichever graph value was written to it last.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "core/graph/graph.hpp"
#include "host/readers/paddle/shared_memory.hpp"

namespace symshape::host::pir {

using Variable = uint32_t;

class Variables {
 public:
  Variable add(int64_t id, core::ValueId value);
  core::ValueId operator[](Variable variable) const { return slots_[variable].value; }
  void set(Variable variable, core::ValueId value);

  SharedMemory& memory() { return memory_; }
  // Whether its memory may have been written, through another variable, since it was set.
  bool is_stale(Variable variable) { return memory_.is_written_since(slots_[variable].id, slots_[variable].set_at); }
  // Whether it belongs to the innermost region that is open, and so may be set to any value made there.
  [[nodiscard]] bool is_local(Variable variable) const { return slots_[variable].depth == depth(); }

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

  struct Slot {
    core::ValueId value;
    uint32_t depth;
    int64_t id;  // its first
    uint64_t set_at;
  };

  std::unordered_map<int64_t, Variable> by_id_;
  std::vector<Slot> slots_;
  SharedMemory memory_;
  std::vector<int64_t> region_ids_;    // defined in the nested regions that are open
  std::vector<size_t> region_starts_;  // positions in region_ids_
};

}  // namespace symshape::host::pir
