// What the packs for Paddle's ops share.
#pragma once

#include <initializer_list>
#include <string>

#include "symshape/pack.hpp"

namespace symshape::paddle {

// Registers ops by their names in the pd_op dialect.
inline void add(Registry& registry, std::initializer_list<const char*> ops, Rule rule) {
  for (const char* op : ops) registry.add((std::string("pd_op.") + op).c_str(), rule);
}

// Likewise, with each op's in-place twin: `relu` and `relu_`.
inline void add_with_twins(Registry& registry, std::initializer_list<const char*> ops, Rule rule) {
  add(registry, ops, rule);
  for (const char* op : ops) registry.add((std::string("pd_op.") + op + "_").c_str(), rule);
}

// Whether the file was written by a release before this one. Asking lists that release as assumed, so ask only where
// the answer changes a result.
inline bool written_before(Op& op, int64_t major, int64_t minor) {
  return op.attr("paddle_release").integer(INT64_MAX) < major * 1'000'000 + minor * 1'000;
}

// Likewise for 3.0, but it lists nothing for a later file, so a rule may always ask.
inline bool written_before_3(Op& op) { return op.attr("paddle_before_3").flag(false); }

}  // namespace symshape::paddle
