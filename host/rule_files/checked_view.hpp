// A view, as a rule file or a Python rule states it.
#pragma once

#include "symshape/pack.hpp"

namespace symshape::host {

// A view gets no memory, so one that is larger than its operand would lie over another value in an arena.
// It may raise a doubt, and so comes after all that the rule requires.
inline void set_checked_view(Op& op, int64_t output, const Value& result, int64_t input) {
  op.set_view(output, input);
  const Value operand = op.input(input);
  if (!result.has_rank() || !operand.has_rank()) return;
  const auto bits = [](const Value& value) -> int64_t {
    return symshape_dtype_describe(static_cast<symshape_dtype>(value.dtype())).bits;
  };
  const Dim used = product(result.shape()), held = product(operand.shape());
  const Cond fits = result.dtype() == operand.dtype()
                        ? used <= held
                        : Cond(bits(result) > 0) && used * bits(result) <= held * bits(operand);
  op.doubt_unless(fits, "may give a view that is larger than its operand");
}

}  // namespace symshape::host
