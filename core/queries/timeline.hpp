// When each activation is live. An activation is an input, or a tensor that is computed from one.
//
// A view is its operand's bytes, and nothing else works in place: an op that overwrites an operand has a result of its
// own, and a region's arguments and yields are copied in and out.
#pragma once

#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

// Of a value, or of an item of a list, which gets an id after those of the graph's values.
struct Life {
  enum class Role : uint8_t { weight, input, computed, view };

  Role role = Role::weight;
  bool is_read = false;
  bool exists = true;              // not if it is absent, or in a region that cannot run
  bool is_only_from_zero = false;  // it exists only where some input is empty
  bool is_list = false;            // of known length, so that it has no bytes but its items'
  // An op writes to it, or to what may be the same memory, and another name for that memory is read later. Whether that
  // read sees the write is for the runtime to say.
  bool is_written_elsewhere = false;
  ValueId owner = kNoValue;  // of its bytes: itself, unless it is a view
  uint32_t first = 0;        // step
  uint32_t last = 0;         // the last step that needs it or a view of it
  bool is_returned = false;  // an output needs it
  ValueId list = kNoValue;   // of an item, with its position there
  uint32_t position = 0;
  std::vector<ValueId> items{};
};

// A stretch of steps in which some bytes are live. The result of a branching op has one for each branch, in a row.
struct Activation {
  ValueId value;        // of the graph
  ValueId owner;        // that value, or the item of it that has the bytes
  const Value* tensor;  // null if its rank or element size is not known
  uint32_t first;       // inclusive
  uint32_t last;
};

struct Timeline {
  // In execution order. An op comes after its regions, which are there once each. One that takes a branch also comes
  // after each other branch, where it takes that one's yields.
  std::vector<NodeId> steps;
  std::vector<Life> lives;  // by ValueId
  std::vector<Activation> activations;
  std::vector<bool> is_activation;  // by ValueId
  bool has_regions = false;
};

// With what infer_from_zero gives, it also has the values that only an empty input leads to, with that one's tensors.
Timeline timeline_of(const Analysis& analysis, const Analysis* from_zero = nullptr);

// What an analysis of the same graph says of one of the timeline's lives. Null unless that gives its bytes.
const Value* sized_tensor(const Analysis& analysis, const Timeline& timeline, ValueId id);

}  // namespace symshape::core
