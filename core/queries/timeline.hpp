// When each activation is live. An activation is an input, or a tensor that is computed from one.
#pragma once

#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

struct Activation {
  ValueId value;
  const Value* tensor;  // the value or one of its items; null if its rank or element size is not known
  uint32_t first;       // the steps at which it is live, inclusive
  uint32_t last;
};

struct Timeline {
  // In execution order. An op's regions come before it, each once and one after another.
  std::vector<NodeId> steps;
  std::vector<Activation> activations;
  std::vector<bool> is_activation;  // by ValueId
  bool has_regions = false;
};

Timeline timeline_of(const Analysis& analysis);

}  // namespace symshape::core
