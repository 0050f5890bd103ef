// What it takes for a tensor's elements to be valid indices.
#pragma once

#include "core/infer/context.hpp"

namespace symshape::core {

// As pack.h's require_indices. Throws Refusal if some index is sure to lie outside.
void require_indices(ShapeContext& context, const Site& site, DerivationId indices, Expr least, Expr greatest,
                     Cond unchecked);

}  // namespace symshape::core
