// Which values may be the same memory, so that an op which overwrites one changes the elements of the others.
#pragma once

#include <cstdint>
#include <vector>

#include "core/graph/graph.hpp"

namespace symshape::core {

// It does nothing in a graph where no op overwrites a value.
class Aliases {
 public:
  explicit Aliases(const Graph& graph);

  void join(ValueId a, ValueId b);
  void note_definition(ValueId id) {
    if (!members_.empty()) members_[id].defined_at = writes_;
  }
  // Of all that the op overwrites.
  void note_writes(const Node& node);
  // Whether its memory may have been written since it was defined. A write through its own variable does not count,
  // since later reads of that variable get a later version.
  bool is_stale(ValueId id);
  // How often a value has turned out to be memory that was already written. Earlier reads of it were then too trusting.
  [[nodiscard]] uint64_t late_joins() const { return late_joins_; }

 private:
  // The count of writes serves as a clock.
  struct Write {
    uint64_t time = 0;
    ValueId variable = kNoValue;  // by its first version; none if the write made no new version
  };
  // Of disjoint sets.
  struct Member {
    ValueId parent;
    uint64_t defined_at = 0;
    Write latest{};             // of a root
    uint64_t latest_other = 0;  // likewise, the time of the latest through another variable
  };

  Member& root(ValueId id);
  static void add(Member& root, Write write);

  const Graph& graph_;
  std::vector<Member> members_;  // by ValueId
  uint64_t writes_ = 0;
  uint64_t late_joins_ = 0;
};

}  // namespace symshape::core
