// For rules that go on without knowing their axes.
#pragma once

#include "symshape/rules/axes.hpp"

namespace symshape {

// Whether the axes suit the operands is then in doubt. It is asked as an index that no bound proves, so that the data
// is blamed only if the axes come from it.
inline void doubt_axes(Op& op, const Value& axes) {
  op.require_indices(Value::tensor({}, DType::int64).derived(By::bounds, {axes}, {0, 1}), 0, 0);
}

}  // namespace symshape
