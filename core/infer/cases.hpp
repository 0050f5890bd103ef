// Tensors whose rank depends on the sizes, as after a squeeze of an axis that may be 1. Such a tensor keeps both cases
// until a later op rules one out or brings them to one rank. Rules never see that: the walk applies them case by case.
#pragma once

#include "core/infer/context.hpp"

namespace symshape::core {

// The value that is `if_true` where the condition holds, and `if_false` elsewhere. Throws Unrepresentable.
const Value* either(ShapeContext& context, Cond condition, const Value* if_true, const Value* if_false);

}  // namespace symshape::core
