// How built-in rules state their multiply-accumulates. docs/cost.md says what counts. No formula is built unless costs
// are being counted.
#pragma once

#include <initializer_list>

#include "symshape/rules/matmul.hpp"
#include "symshape/rules/window.hpp"

namespace symshape::cost {

// For ops that have products. One whose rule does not get to state them is listed as uncounted.
inline Registry stated(const Registry& registry) { return registry.with(DefaultCost::uncounted); }

// The op's cost is the product of all these sizes.
inline void count(Op& op, const Shape& sizes, std::initializer_list<Dim> more_sizes) {
  if (op.wants_cost()) op.set_cost(product(more_sizes) * product(sizes));
}

// The shape of a @ b, for an op that has no other products.
inline Shape matmul(Op& op, Shape a, const Shape& b) {
  const Dim depth = a.empty() ? 1 : a[-1];
  Shape result = matmul_shape(op, std::move(a), b);
  count(op, result, {depth});
  return result;
}

// Each weight is used once at each position: of a convolution's result, or of a transposed one's input.
inline void convolution(Op& op, const Image& positions, const Image& filter) {
  if (op.wants_cost()) op.set_cost(product(filter.shape()) * positions.batch * product(positions.spatial));
}

}  // namespace symshape::cost
