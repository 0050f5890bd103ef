// Turns the types that a file declares into values.
#pragma once

#include <functional>

#include "core/infer/context.hpp"

namespace symshape::core {

// A whole number becomes an integer.
Element real_element(Algebra& algebra, double number);
Element float_element(Algebra& algebra, Expr number);

// Gives the size of a dynamic dimension.
using DynamicDim = std::function<Expr(const DeclaredDim& dim, size_t axis)>;

// Without `dynamic_dim`, each dynamic dimension is a new open symbol of `origin`.
const Value* declared_value(ShapeContext& context, const DeclaredType* type, NodeId origin,
                            const DynamicDim& dynamic_dim = {});

}  // namespace symshape::core
