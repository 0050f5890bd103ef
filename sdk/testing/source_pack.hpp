// A linked-in pack with an op whose result is whatever its attribute "type" spells out. That is how a rule under test
// gets operands that no model's input can be, such as 2*N + 1 or a vector of formulas.
#pragma once

#include "symshape/pack.h"

namespace symshape::testing {

// Its operand has one dimension for each name in its attribute "symbols".
inline constexpr const char* kSourceOp = "testing.operand";
// Its result has its operand's extremes as elements, which the embedding API shows.
inline constexpr const char* kExtremesOp = "testing.extremes";

const symshape_pack& source_pack();

}  // namespace symshape::testing
