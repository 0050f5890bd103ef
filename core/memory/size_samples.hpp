// The blocks' sizes at requests such as a model may get. They only steer a search, so none needs to be valid.
#pragma once

#include <vector>

#include "core/memory/blocks.hpp"

namespace symshape::core {

// For each of some distinct requests, at least one, the room that each formula takes. The result is repeatable.
std::vector<std::vector<int64_t>> sampled_room(const Analysis& analysis, const BlockSizes& sizes, int64_t alignment);

}  // namespace symshape::core
